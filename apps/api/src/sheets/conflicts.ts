import { canonical, type Case, clip, Id, MAIN_LINE, type SheetProblem, type SheetReading } from '#contracts';
import { blobKey, type BlobStore } from '../blobs/blob-store.ts';
import { reviseKept, wordsIn } from '../cases/kept.ts';
import type { Database } from '../database/database.ts';
import { slices } from '../database/slices.ts';
import type { Planned } from './plan.ts';

// What is wrong with a sheet only in view of what the farm holds.

/** Every team's first case is number 1 or TC-001, so another file's case must not be taken for an edit. */
export async function strangers(db: Database, planned: Planned[], note: string): Promise<SheetProblem[]> {
  const problems: SheetProblem[] = [];
  for (const slice of slices(planned.filter(({ change }) => change === 'updated'))) {
    const suspects = slice.filter(({ case: source, saved }) => {
      if (!saved?.content || saved.content.name === source.name) return false;
      const known = new Set(wordsIn(saved.content).map(({ words }) => words));
      const own = wordsIn(source);
      // Unrelated cases share a step or two, such as opening the app.
      return (
        own.filter(({ words }) => known.has(words)).length * 2 < Math.max(1, Math.min(own.length, known.size))
      );
    });
    const fromHere = await db.caseVersion.findMany({
      where: { caseId: { in: suspects.map(({ id }) => id) }, note },
      select: { caseId: true },
    });
    const own = new Set(fromHere.map(({ caseId }) => caseId));
    for (const { number, place, saved } of suspects.filter(({ id }) => !own.has(id))) {
      const message = `The farm's case ${number} is another one: "${clip(saved?.content?.name ?? '', 60)}". Give a prefix (--prefix) to keep both, or choose to overwrite it (--replace)`;
      problems.push({ ...place, message });
    }
  }
  return problems;
}

/** A file with Tapfarm's own columns is a picture of an earlier day, and must not undo what was edited since. */
export async function reversals(
  db: Database,
  planned: Planned[],
  { columns }: SheetReading,
  branch: string,
): Promise<SheetProblem[]> {
  const ours = columns.some(
    ({ role, header }) => role === 'more' || (role === 'ignore' && header.startsWith('Tapfarm ')),
  );
  if (!ours) return [];
  const key = (source: Case, app?: string): string =>
    canonical(reviseKept({ ...source, id: undefined, interruptions: undefined, app }, () => undefined));
  const problems: SheetProblem[] = [];
  const withHistory = planned.filter(({ saved, same }) => !same && (saved?.lastVersion ?? 0) > 1);
  for (const slice of slices(withHistory)) {
    const rows = await db.caseVersion.findMany({
      where: { caseId: { in: slice.map(({ id }) => id) }, branch: { in: [branch, MAIN_LINE] } },
      select: { caseId: true, number: true, branch: true, content: true },
      orderBy: { number: 'desc' },
    });
    const versions = Map.groupBy(rows, ({ caseId }) => caseId);
    for (const { id, number, place, case: source, saved } of slice) {
      if (!saved?.content) continue;
      // The app may have been filled in from the head, so it counts only where nothing else differs.
      const bare = key(source);
      const byApp = bare === key(saved.content);
      if (byApp && source.app === saved.content.app) continue;
      const wanted = byApp ? key(source, source.app) : bare;
      const history = versions.get(id) ?? [];
      const old = history.find(({ number: version, content }) => {
        const earlier = content as Case;
        return version < (saved.head ?? 0) && key(earlier, byApp ? earlier.app : undefined) === wanted;
      });
      // A branch may always go back to what the main line has now.
      if (!old || (branch !== MAIN_LINE && old === history.find((each) => each.branch === MAIN_LINE)))
        continue;
      const message = `This is version ${old.number} of case ${number}, which has changed since, to version ${saved.head}. Export it afresh, or choose to overwrite it (--replace) to put the older one back`;
      problems.push({ ...place, message });
    }
  }
  return problems;
}

/** Ids that are other cases', and set-up cases and files that the farm lacks. */
export async function brokenLinks(
  db: Database,
  blobs: BlobStore,
  projectId: string,
  planned: Planned[],
  faulty: string[] = [],
): Promise<SheetProblem[]> {
  const problems: SheetProblem[] = [];
  // A set-up case that has a problem of its own is not missing.
  const numbers = new Set([...planned.map(({ number }) => number), ...faulty]);
  const owners = new Map<string, string>();
  const linked = planned.filter(({ case: { id, setup, files } }) => id ?? setup ?? files);
  for (const { number, case: source } of linked)
    if (source.id && !owners.has(source.id)) owners.set(source.id, number);
  for (const slice of slices(linked)) {
    const names = slice.flatMap(({ case: { id, setup } }) => [id ?? [], setup ?? []].flat());
    const ids = names.filter((name) => Id.safeParse(name).success);
    const rows = await db.savedCase.findMany({
      where: { projectId, OR: [{ number: { in: names } }, { identity: { in: names } }, { id: { in: ids } }] },
      select: { id: true, number: true, identity: true },
    });
    for (const { number, identity } of rows) if (identity !== null) owners.set(identity, number);
    const saved = new Set(rows.flatMap((row) => [row.id, row.number]));
    for (const {
      number,
      place,
      case: { id, setup, files = {} },
    } of slice) {
      const tell = (message: string): void => void problems.push({ ...place, message });
      if (id !== undefined && owners.get(id) !== number)
        tell(`The id "${id}" is that of case ${owners.get(id)}`);
      if (setup !== undefined && ![numbers, saved, owners].some((known) => known.has(setup)))
        tell(`The set-up case "${setup}" is neither in this file nor on the farm`);
      for (const [name, sha256] of Object.entries(files))
        if (!(await blobs.has(blobKey(projectId, `${sha256}.bin`))))
          tell(`The file ${name} is not on this farm. Send it to POST /api/v1/files first`);
    }
  }
  return problems;
}
