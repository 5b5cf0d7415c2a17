import type { Transaction } from '../database/database.ts';
import { Prisma } from '../database/generated/client.ts';
import { slices } from '../database/slices.ts';

// Who uses which blobs, for deletion and retention alike.
// Whatever comes to name evidence or a task's file needs a line in each of these queries.

const TASKS_AT_ONCE = 50;

/** The names of the blobs that these tasks use. A UI tree's lacks the .gz that it is stored under. */
export async function blobsOf(tx: Transaction, taskIds: string[]): Promise<string[]> {
  const names = new Set<string>();
  for (const some of slices(taskIds, TASKS_AT_ONCE))
    for (const { name } of await blobsOfSome(tx, some)) names.add(name);
  return [...names];
}

function blobsOfSome(tx: Transaction, taskIds: string[]): Promise<{ name: string }[]> {
  return tx.$queryRaw`
    WITH attempts AS (SELECT id FROM "Attempt" WHERE "taskId" = ANY(${taskIds}::uuid[])),
    steps AS (SELECT tree, screenshot, files FROM "StepRecord" WHERE "attemptId" IN (SELECT id FROM attempts))
    SELECT name FROM (
      SELECT unnest(ARRAY[tree, screenshot]) AS name FROM steps
      UNION SELECT unnest(files) || '.bin' FROM steps
      UNION SELECT blob FROM "Recording" WHERE "attemptId" IN (SELECT id FROM attempts)
      UNION SELECT unnest(images) FROM "ModelCall" WHERE "taskId" = ANY(${taskIds}::uuid[])
    ) names WHERE name IS NOT NULL`;
}

/** Only these are named for their content. A log or a video is one attempt's alone. */
export function mayBeShared(name: string): boolean {
  return /\.(?:jpg|xml|bin)$/.test(name);
}

export function isFile(name: string): boolean {
  return name.endsWith('.bin');
}

/** Those of the names that something uses. `counts` is a condition on a task t, which leaves some tasks out. */
export async function usedOf(
  tx: Transaction,
  projectId: string,
  names: string[],
  counts: Prisma.Sql = Prisma.sql`true`,
): Promise<Set<string>> {
  const used = new Set<string>();
  for (const some of slices(names.filter(mayBeShared)))
    for (const { name } of await usedOfSome(tx, projectId, some, counts)) used.add(name);
  return used;
}

function usedOfSome(
  tx: Transaction,
  projectId: string,
  names: string[],
  counts: Prisma.Sql,
): Promise<{ name: string }[]> {
  const ours = Prisma.sql`t."projectId" = ${projectId}::uuid AND ${counts}`;
  const inStep = (has: Prisma.Sql): Prisma.Sql => Prisma.sql`EXISTS (
    SELECT 1 FROM "StepRecord" s JOIN "Attempt" a ON a.id = s."attemptId" JOIN "Task" t ON t.id = a."taskId"
    WHERE ${has} AND ${ours})`;
  // One statement, so that a patch that is made from a step cannot be missed along with that step.
  return tx.$queryRaw`
    WITH patched AS (
      SELECT (regexp_matches(screens::text, '[0-9a-f]{64}[.](?:jpg|xml)', 'g'))[1] AS name
      FROM "Patch" WHERE "projectId" = ${projectId}::uuid),
    given AS (
      SELECT value || '.bin' AS name FROM (
        SELECT v.content FROM "CaseVersion" v JOIN "SavedCase" c ON c.id = v."caseId" WHERE c."projectId" = ${projectId}::uuid
        UNION ALL SELECT e.content FROM "BatchEntry" e JOIN "Batch" b ON b.id = e."batchId"
          WHERE b."projectId" = ${projectId}::uuid AND b."purgeAt" IS NULL
        UNION ALL SELECT entry -> 'case' FROM (
          SELECT plan, "projectId" FROM "Favourite" UNION ALL SELECT plan, "projectId" FROM "Schedule"
        ) kept, json_array_elements(coalesce(plan -> 'cases', json_build_array(plan))) entry WHERE "projectId" = ${projectId}::uuid
        UNION ALL SELECT e.given FROM "Entry" e JOIN "Exploration" x ON x.id = e."explorationId" WHERE x."projectId" = ${projectId}::uuid
        UNION ALL SELECT t."case" FROM "Task" t WHERE t.verdict IS NULL AND ${ours}
      ) cases, json_each_text(content -> 'files')
      UNION ALL SELECT unnest(f.files) || '.bin' FROM "TaskFact" f JOIN "Task" t ON t.number = f.number
        WHERE f."projectId" = ${projectId}::uuid AND f.files <> '{}' AND ${ours}
      UNION ALL SELECT sha256 || '.bin' FROM "SheetFile" WHERE "projectId" = ${projectId}::uuid)
    SELECT n.name FROM unnest(${names}::text[]) n(name)
    WHERE CASE right(n.name, 3)
      WHEN 'bin' THEN ${inStep(Prisma.sql`s.files @> ARRAY[left(n.name, 64)]`)} OR n.name IN (SELECT name FROM given)
      WHEN 'xml' THEN ${inStep(Prisma.sql`s.tree = n.name`)} OR n.name IN (SELECT name FROM patched)
      ELSE ${inStep(Prisma.sql`s.screenshot = n.name`)} OR n.name IN (SELECT name FROM patched) OR EXISTS (
        SELECT 1 FROM "ModelCall" c JOIN "Task" t ON t.id = c."taskId" WHERE c.images @> ARRAY[n.name] AND ${ours})
    END`;
}

/** A step uploads its file before its record, so while one may be between the two, no file is known to be unused. */
export async function filesInFlight(tx: Transaction, projectId: string): Promise<boolean> {
  const rows = await tx.$queryRaw<unknown[]>`
    SELECT 1 FROM "Lease" l JOIN "Attempt" a ON a.id = l."attemptId" JOIN "Task" t ON t.id = a."taskId"
    WHERE l."projectId" = ${projectId}::uuid AND t."case"::text ~ '"(pull|push|screenshot|read_file|write_file|plugins)":' LIMIT 1`;
  return rows.length > 0;
}
