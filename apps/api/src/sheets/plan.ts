import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import {
  type Case,
  type CaseChange,
  canonical,
  keptIn,
  MAIN_LINE,
  type SheetCase,
  withKept,
} from '#contracts';
import { sameContent, withHeld } from '../cases/kept.ts';
import type { Database } from '../database/database.ts';
import { slices } from '../database/slices.ts';

// What an import would do to the library, worked out before any of it is done.

/** A saved case as it stood when the plan was made. */
interface Standing {
  id: string;
  number: string;
  identity: string | null;
  folder: string;
  archived: boolean;
  lastVersion: number;
  /** Null, like `content`, if it has only other branches. */
  head: number | null;
  content: Case | null;
  /** Whether the farm holds more for it than its words: kept steps, patches, or the file that it came from. */
  learnt: boolean;
}

export interface Planned extends SheetCase {
  id: string;
  change: CaseChange;
  saved?: Standing;
  /** Its content is that of the head, so that at most its filing changes. */
  same?: boolean;
}

export async function plan(
  db: Database,
  projectId: string,
  cases: SheetCase[],
  branch: string,
): Promise<Planned[]> {
  const planned: Planned[] = [];
  for (const slice of slices(cases)) {
    const rows = await standingsOf(
      db,
      projectId,
      slice.map(({ number }) => number),
      branch,
    );
    const byNumber = new Map(rows.map((row) => [row.number, row]));
    for (const each of slice) {
      const saved = byNumber.get(each.number);
      planned.push(planFor(each, saved, branch));
      // Comparing kept steps takes long enough to hold up other callers.
      if (saved?.learnt) await setImmediate();
    }
  }
  return planned;
}

/**
 * The subqueries hold the planner to the indexes, which it would pass over on tables that it has not yet measured.
 * The project is in one too, so that the planner reckons with an average project. One whose cases are newer than the
 * statistics would seem to have none, and be read whole for each number, through any index that begins with the project.
 */
export function standingsOf(
  db: Database,
  projectId: string,
  numbers: string[],
  branch: string = MAIN_LINE,
): Promise<Standing[]> {
  return db.$queryRaw<Standing[]>`
    SELECT c.id, c.number, c.identity, c.folder, c.archived, c."lastVersion", l.head,
      (SELECT content FROM "CaseVersion" WHERE "caseId" = c.id AND number = l.head) AS content,
      c.identity IS NOT NULL OR l.head IS NULL OR l.kept > 0
        OR c.id IN (SELECT "caseId" FROM "Patch" WHERE "projectId" = ${projectId}::uuid) AS learnt
    FROM unnest(${numbers}::text[]) WITH ORDINALITY AS wanted (number, place)
    JOIN LATERAL (
      SELECT * FROM "SavedCase" WHERE "projectId" = (SELECT ${projectId}::uuid) AND number = wanted.number LIMIT 1
    ) c ON true
    LEFT JOIN LATERAL (
      SELECT head, kept FROM "CaseLine" WHERE "caseId" = c.id AND branch IN (${branch}, ${MAIN_LINE})
      ORDER BY branch = ${MAIN_LINE} LIMIT 1
    ) l ON true
    ORDER BY wanted.place`;
}

function planFor(read: SheetCase, saved: Standing | undefined, branch: string): Planned {
  if (!saved) return { ...read, id: randomUUID(), change: 'created' };
  const { id, content, identity, folder, archived } = saved;
  // It is only on branches, so it is new to the main line.
  if (!content) return { ...read, id, saved, change: 'created' };
  // A sheet has no column for the interruptions that healing adds, and often none for the app.
  const { app = content.app, interruptions = content.interruptions, id: own, ...rest } = read.case;
  const source: Case = {
    ...rest,
    ...(own !== undefined && own !== identity && { id: own }),
    ...(app !== undefined && { app }),
    ...(interruptions && { interruptions }),
  };
  const whole = { id: identity ?? undefined, ...source };
  const held = keptIn(content);
  // What the farm has kept, and healed since, outranks what an old export holds.
  const next = held.length > 0 && keptIn(source).length > 0 ? withKept(source, held) : source;
  const same =
    canonical(whole) === canonical(content) ||
    (held.length > 0 && sameContent(withHeld({ ...whole, ...next }, held), content));
  // A branch has no say in how a case is filed.
  const refiled = branch === MAIN_LINE && (folder !== read.folder || archived);
  const change = same && !refiled ? 'unchanged' : 'updated';
  return { ...read, case: next, id, saved, change, same };
}
