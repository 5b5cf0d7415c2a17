import { keptIn, MAIN_LINE } from '#contracts';
import { summaryOf } from '../cases/line.ts';
import { type Author, saveCase } from '../cases/save.ts';
import { type Database, type Transaction, transition } from '../database/database.ts';
import { slices } from '../database/slices.ts';
import type { Planned } from './plan.ts';

/** How long one turn at the database goes on taking further cases. */
const TURN_MS = 40;

interface Destination {
  note: string;
  branch: string;
}

/** Saves in short turns, so that tasks are served in between. Each case is saved whole or not at all. */
export async function apply(
  db: Database,
  author: Author,
  planned: Planned[],
  { note, branch }: Destination,
): Promise<void> {
  // The sheet is what the branch runs, even where it says nothing new and the main line has moved on.
  for (const slice of branch === MAIN_LINE ? [] : slices(planned)) {
    const where = { branch, caseId: { in: slice.map(({ id }) => id) }, follows: { not: null } };
    await transition(db, (tx) => tx.caseLine.updateMany({ where, data: { follows: null } }));
  }
  for (const slice of slices(planned.filter(({ change }) => change !== 'unchanged'))) {
    const plain = branch === MAIN_LINE ? slice.filter(isPlain) : [];
    const done =
      plain.length > 0 ? await transition(db, (tx) => saveInBulk(tx, author, plain, note)) : new Set();
    const rest = slice.filter(({ id }) => !done.has(id));
    while (rest.length > 0) {
      await transition(db, async (tx) => {
        const end = performance.now() + TURN_MS;
        do {
          const [each] = rest.splice(0, 1) as [Planned];
          const { number, folder, case: source } = each;
          const { row, changed, version } = await saveCase(tx, author, {
            number,
            folder,
            branch,
            case: source,
            note,
          });
          if (!each.saved) each.change = !changed ? 'unchanged' : version > 1 ? 'updated' : 'created';
          each.id = row.id;
        } while (rest.length > 0 && performance.now() < end);
      });
    }
  }
}

/** Whether `saveCase` would do no more for it than add a version, and move the head there. */
function isPlain({ case: source, saved, same }: Planned): boolean {
  return (
    !saved?.learnt &&
    !same &&
    source.id === undefined &&
    keptIn(source).length === 0 &&
    JSON.stringify(source).length < 8000
  );
}

/** One statement in the place of a dozen for each case. It passes over any that has changed since the plan. */
async function saveInBulk(
  tx: Transaction,
  { project, name: by }: Author,
  planned: Planned[],
  note: string,
): Promise<Set<string>> {
  const given = planned.map(({ id, number, folder, case: content, saved }) => ({
    id,
    number,
    folder,
    ...summaryOf(content),
    content,
    version: (saved?.lastVersion ?? 0) + 1,
    parent: saved?.head,
  }));
  const rows = await tx.$queryRaw<{ id: string }[]>`
    WITH given AS (
      SELECT * FROM json_to_recordset(${JSON.stringify(given)}::json) AS given (
        id uuid, number text, folder text, name text, app text, tags text[], text text, content json,
        version int, parent int
      )
    ), saved AS (
      INSERT INTO "SavedCase" AS c (id, "projectId", number, folder, name, app, tags, text, "lastVersion")
      SELECT id, ${project.id}::uuid, number, folder, name, app, tags, text, version FROM given
      ON CONFLICT ("projectId", number) DO UPDATE
      SET folder = excluded.folder, name = excluded.name, app = excluded.app, tags = excluded.tags,
        text = excluded.text, "lastVersion" = excluded."lastVersion", archived = false, "updatedAt" = now()
      WHERE c.id = excluded.id AND c."lastVersion" = excluded."lastVersion" - 1
      RETURNING id
    ), versions AS (
      INSERT INTO "CaseVersion" ("caseId", number, branch, parent, origin, note, by, content)
      SELECT id, version, ${MAIN_LINE}, parent, 'written', ${note}, ${by}, content FROM given JOIN saved USING (id)
    )
    INSERT INTO "CaseLine" ("caseId", branch, head, kept, unreviewed, shelf, "updatedAt")
    SELECT id, ${MAIN_LINE}, version, 0, 0, '[]', now() FROM given JOIN saved USING (id)
    ON CONFLICT ("caseId", branch) DO UPDATE SET head = excluded.head, "updatedAt" = now()
    RETURNING "caseId" AS id`;
  return new Set(rows.map(({ id }) => id));
}
