import { DAY_MS, MAIN_LINE } from '#contracts';
import type { Database } from '../database/database.ts';

const IDLE_MS = 30 * DAY_MS;

/** The main line, the branches of schedules, and those that have lately had a build, a batch or a task. */
export async function liveBranches(db: Database, projectId: string): Promise<string[]> {
  const since = new Date(Date.now() - IDLE_MS);
  const rows = await db.$queryRaw<{ branch: string | null }[]>`
    SELECT plan ->> 'branch' AS branch FROM "Schedule" WHERE "projectId" = ${projectId}::uuid
    UNION SELECT branch FROM "Task" WHERE "projectId" = ${projectId}::uuid AND "createdAt" > ${since}
    UNION SELECT branch FROM "Batch" WHERE "projectId" = ${projectId}::uuid AND "createdAt" > ${since}
    UNION SELECT l.branch FROM "BuildLabel" l JOIN "Build" b ON b.id = l."buildId"
      WHERE b."projectId" = ${projectId}::uuid AND l."createdAt" > ${since}`;
  return [MAIN_LINE, ...rows.flatMap(({ branch }) => branch ?? [])];
}
