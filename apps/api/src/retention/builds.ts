import { createWriteStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { blobsAreHeld } from '../backup/hold.ts';
import type { BlobStore } from '../blobs/blob-store.ts';
import { apkKey } from '../builds/builds.service.ts';
import { type Database, type Transaction, transition } from '../database/database.ts';

// The builds that retention can delete.

export interface OldBuild {
  kind: 'build';
  id: string;
  /** When it was last given or used. */
  at: Date;
  /** Its APKs that no build that is newer, or that stays, has too. */
  apks: string[];
}

/**
 * For each app and live branch: the newest build, the newest on which a case passed, and the newest on which all did.
 * A build that ran on a branch without being given for it is as new as its first upload.
 */
async function keptBuilds(db: Database, projectId: string, live: string[]): Promise<string[]> {
  const rows = await db.$queryRaw<{ id: string }[]>`
    WITH outcomes AS (
      SELECT b.id, b.app, branch, bool_or(failed) AS failed,
        coalesce((SELECT max(l."createdAt") FROM "BuildLabel" l WHERE l."buildId" = b.id AND l.branch = o.branch), b."createdAt") AS at
      FROM (
        SELECT "buildId", branch, bool_or(verdict = 'passed') AS passed, bool_or(verdict <> 'passed') AS failed
        FROM "TaskFact" WHERE "projectId" = ${projectId}::uuid AND counted GROUP BY 1, 2
        UNION ALL SELECT "buildId", branch, passed, failed FROM "BuildRecord"
      ) o JOIN "Build" b ON b.id = o."buildId" WHERE b."projectId" = ${projectId}::uuid AND branch = ANY(${live}::text[])
      GROUP BY b.id, branch HAVING bool_or(passed))
    (SELECT DISTINCT ON (app, branch) id FROM outcomes ORDER BY app, branch, at DESC, id DESC)
    UNION (SELECT DISTINCT ON (app, branch) id FROM outcomes WHERE NOT failed ORDER BY app, branch, at DESC, id DESC)
    UNION (
      SELECT DISTINCT ON (b.app, l.branch) b.id FROM "BuildLabel" l JOIN "Build" b ON b.id = l."buildId"
      WHERE b."projectId" = ${projectId}::uuid AND l.branch = ANY(${live}::text[])
      ORDER BY b.app, l.branch, l.number DESC)`;
  return rows.map(({ id }) => id);
}

/** Those that a schedule or a favourite names. */
async function pinnedBuilds(tx: Transaction, projectId: string): Promise<string[]> {
  const rows = await tx.$queryRaw<{ id: string }[]>`
    SELECT DISTINCT plan ->> 'build_id' AS id FROM (
      SELECT plan, "projectId" FROM "Schedule" UNION ALL SELECT plan, "projectId" FROM "Favourite") plans
    WHERE "projectId" = ${projectId}::uuid AND plan ->> 'build_id' IS NOT NULL`;
  return rows.map(({ id }) => id);
}

/** Those that nothing needs once the runs up to their time have gone, oldest first. */
export async function oldBuilds(
  db: Database,
  projectId: string,
  live: string[],
  held: string[],
): Promise<OldBuild[]> {
  const kept = [...(await keptBuilds(db, projectId, live)), ...(await pinnedBuilds(db, projectId))];
  return db.$queryRaw`
    WITH uses AS (
      SELECT "buildId", id, "finishedAt" AS at FROM "Batch" WHERE "projectId" = ${projectId}::uuid
      UNION ALL SELECT DISTINCT t."buildId", coalesce(b.id, t.id), CASE WHEN b.id IS NULL THEN t."finishedAt" ELSE b."finishedAt" END
        FROM "Task" t LEFT JOIN "Batch" b ON b.id = t."batchId" WHERE t."projectId" = ${projectId}::uuid AND t."buildId" IS NOT NULL
      UNION ALL SELECT "buildId", "buildId", "createdAt" FROM "BuildLabel"
      UNION ALL SELECT "buildId", id, "endedAt" FROM "Exploration" WHERE "projectId" = ${projectId}::uuid
    ), builds AS (
      SELECT b.id, max(CASE WHEN u.at IS NULL OR u.id = ANY(${[...held, ...kept]}::uuid[]) THEN 'infinity' ELSE u.at END) AS at
      FROM "Build" b JOIN uses u ON u."buildId" = b.id WHERE b."projectId" = ${projectId}::uuid GROUP BY b.id
    ), last AS (
      SELECT DISTINCT ON (a.sha256) a.sha256, b.id FROM "BuildApk" a JOIN builds b ON b.id = a."buildId"
      ORDER BY a.sha256, b.at DESC, b.id DESC)
    SELECT 'build' AS kind, b.id, b.at, array_remove(array_agg(last.sha256), NULL) AS apks
    FROM builds b LEFT JOIN last ON last.id = b.id WHERE b.at < 'infinity' GROUP BY b.id, b.at ORDER BY b.at, b.id`;
}

/** Gives false if it has been given or used since it was chosen. */
export function removeBuild(db: Database, projectId: string, { id, at }: OldBuild): Promise<boolean> {
  return transition(db, async (tx) => {
    if ((await pinnedBuilds(tx, projectId)).includes(id)) return false;
    if ((await tx.batch.count({ where: { buildId: id } })) > 0) return false;
    const explorations = { none: { OR: [{ endedAt: null }, { endedAt: { gt: at } }] } };
    const unused = { id, explorations, tasks: { none: {} }, labels: { none: { createdAt: { gt: at } } } };
    return (await tx.build.deleteMany({ where: unused })).count > 0;
  });
}

export async function apkIsUsed(tx: Transaction, projectId: string, sha256: string): Promise<boolean> {
  return (await tx.buildApk.count({ where: { sha256, build: { projectId } } })) > 0;
}

/**
 * An upload puts its APKs again after it has stored its rows, and this looks for rows again after it has removed
 * the APK. One of the two must see the other, and puts it back.
 */
export async function removeApk(
  db: Database,
  blobs: BlobStore,
  projectId: string,
  sha256: string,
): Promise<void> {
  const key = apkKey(projectId, sha256);
  const folder = await mkdtemp(join(tmpdir(), 'tapfarm-retention-'));
  try {
    const stored = await blobs.read(key);
    if (!stored) return;
    const copy = join(folder, 'apk');
    await pipeline(stored, createWriteStream(copy));
    if ((await apkIsUsed(db, projectId, sha256)) || (await blobsAreHeld(db))) return;
    await blobs.remove(key);
    if (await apkIsUsed(db, projectId, sha256).catch(() => true)) await blobs.put(key, copy);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
