import type { Database, Transaction } from '../database/database.ts';
import { Prisma } from '../database/generated/client.ts';
import { blobsOf, usedOf } from '../deletion/blob-uses.ts';

// The tasks and batches that retention can delete.

const { sql } = Prisma;

const RUNS_AT_ONCE = 200;

/** A final batch, or an ended task that is in none. */
export interface Run {
  kind: 'batch' | 'task';
  id: string;
  at: Date;
}

/** Those that ended before a time, oldest first. */
export async function* runsBefore(db: Database, projectId: string, end: Date): AsyncGenerator<Run> {
  for (let last: Run | undefined; ;) {
    const due = sql`"projectId" = ${projectId}::uuid AND "finishedAt" < ${end}
      ${last ? sql`AND "finishedAt" >= ${last.at} AND ("finishedAt", id) > (${last.at}, ${last.id}::uuid)` : Prisma.empty}`;
    const page: Run[] = await db.$queryRaw`
      SELECT 'batch' AS kind, id, "finishedAt" AS at FROM "Batch" WHERE ${due} AND "purgeAt" IS NULL
      UNION ALL (
        SELECT 'task', id, "finishedAt" FROM "Task" WHERE ${due} AND "batchId" IS NULL
        ORDER BY "batchId", "finishedAt", id LIMIT ${RUNS_AT_ONCE})
      ORDER BY at, id LIMIT ${RUNS_AT_ONCE}`;
    yield* page;
    if (page.length < RUNS_AT_ONCE) return;
    last = page.at(-1);
  }
}

/** The ids of those that must stay: for a live branch's open patch, a proof that is under way, or an open exploration. */
export async function heldRuns(tx: Transaction, projectId: string, live: string[]): Promise<string[]> {
  const rows = await tx.$queryRaw<{ id: string }[]>`
    WITH open AS (
      SELECT id, "proofId" FROM "Patch"
      WHERE "projectId" = ${projectId}::uuid AND state = 'open' AND branch = ANY(${live}::text[]))
    SELECT DISTINCT coalesce("batchId", id) AS id FROM "Task" WHERE id = ANY(ARRAY(
      SELECT "proofId" FROM open
      UNION SELECT "taskId" FROM "Healing" WHERE "patchId" IN (SELECT id FROM open)
      UNION SELECT "proofOfId" FROM "Task"
        WHERE "projectId" = ${projectId}::uuid AND status IN ('queued', 'running', 'pausing', 'paused')
      UNION SELECT t.id FROM "Exploration" e JOIN "Task" t ON t."explorationId" = e.id
        WHERE e."projectId" = ${projectId}::uuid AND e."endedAt" IS NULL))`;
  return rows.map(({ id }) => id);
}

function tasksOf({ kind, id }: Run): Prisma.Sql {
  return kind === 'batch' ? sql`t."batchId" = ${id}::uuid` : sql`t.id = ${id}::uuid`;
}

/** How many tasks it has, and the blobs that go with it once all that are older have gone. */
export async function weigh(
  db: Database,
  projectId: string,
  run: Run,
  held: string[],
): Promise<{ tasks: number; blobs: string[] }> {
  const tasks = await db.$queryRaw<{ id: string }[]>`SELECT id FROM "Task" t WHERE ${tasksOf(run)}`;
  const names = await blobsOf(
    db,
    tasks.map(({ id }) => id),
  );
  const own = sql`coalesce(t."batchId", t.id)`;
  const ended = sql`CASE WHEN t."batchId" IS NULL THEN t."finishedAt" ELSE (SELECT "finishedAt" FROM "Batch" WHERE id = t."batchId") END`;
  const stays = sql`(${own} = ANY(${held}::uuid[]) OR coalesce((${ended}, ${own}) > (${run.at}, ${run.id}::uuid), true))`;
  const used = await usedOf(db, projectId, names, stays);
  return { tasks: tasks.length, blobs: names.filter((name) => !used.has(name)) };
}

/** Notes how its builds did, so that a last good build is still known when its tasks have gone. */
export async function recordBuilds(db: Database, run: Run): Promise<void> {
  await db.$executeRaw`
    INSERT INTO "BuildRecord" ("buildId", branch, passed, failed)
    SELECT f."buildId", f.branch, bool_or(f.verdict = 'passed'), bool_or(f.verdict <> 'passed')
    FROM "Task" t JOIN "TaskFact" f ON f.number = t.number
    WHERE ${tasksOf(run)} AND f.counted AND f."buildId" IS NOT NULL GROUP BY 1, 2
    ON CONFLICT ("buildId", branch) DO UPDATE
    SET passed = "BuildRecord".passed OR EXCLUDED.passed, failed = "BuildRecord".failed OR EXCLUDED.failed`;
}
