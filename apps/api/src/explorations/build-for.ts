import { appOf, whyNotOfBuild } from '#contracts';
import { contentOf } from '../cases/line.ts';
import type { Database } from '../database/database.ts';
import type { ExplorationRow, SaveRow } from '../exploration-state/exploration-view.ts';

/** The build that was asked for. With no wish, the one that was explored, if all of these saves can run on it. */
export async function buildFor(
  db: Database,
  { buildId }: ExplorationRow,
  saves: SaveRow[],
  wish: string | null | undefined,
): Promise<string | undefined> {
  if (wish !== undefined || buildId === null) return wish ?? undefined;
  const build = await db.build.findUnique({ where: { id: buildId } });
  for (const { caseId, version } of saves) {
    const content = await contentOf(db, caseId, version);
    // One with no app would begin by launching the build's, and not on the screen where it was recorded.
    if (appOf(content) === undefined || whyNotOfBuild(content, [], build?.app, content.variables ?? {}))
      return undefined;
  }
  return build?.id;
}
