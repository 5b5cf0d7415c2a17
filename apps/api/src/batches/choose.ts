import {
  BATCH_TOO_LARGE,
  type BatchCase,
  type BatchCases,
  type Case,
  Id,
  MAIN_LINE,
  MAX_BATCH_ITEMS,
  type Problem,
  type StoredSheet,
  whyNoRow,
  type BatchPreview,
  PREVIEWED_CASES,
} from '#contracts';
import { casesWhere } from '../cases/cases.service.ts';
import { missingVersion } from '../cases/line.ts';
import { whyOtherApp } from '../cases/other-app.ts';
import { type Author, pinCase } from '../cases/save.ts';
import { type Database, transition } from '../database/database.ts';
import type { Prisma } from '../database/generated/client.ts';
import { slices } from '../database/slices.ts';
import { ApiError, invalid } from '../http/api-error.ts';
import type { Chosen, Filed } from './plan.ts';

// Finds a batch's cases in the library, a slice at a time.

const FILED = { id: true, number: true, identity: true, folder: true, quarantine: true } as const;

export function tooLarge(): ApiError {
  return new ApiError(413, 'too_large', BATCH_TOO_LARGE);
}

/** The ids of the cases that a selection means. */
export async function selected(
  db: Database,
  projectId: string,
  branch: string,
  { folders = [''], tags, without_tags: without = [] }: NonNullable<BatchCases['select']>,
  sheet: StoredSheet | undefined,
): Promise<string[]> {
  const where = {
    projectId,
    OR: folders.map((folder) => casesWhere({ folder })),
    AND: await tagged(db, projectId, branch, tags, without),
    lines: { some: { branch: { in: [branch, MAIN_LINE] } } },
  };
  const query = { select: { id: true }, orderBy: { serial: 'asc' }, take: MAX_BATCH_ITEMS + 1 } as const;
  const ids: string[] = [];
  if (!sheet) ids.push(...(await db.savedCase.findMany({ where, ...query })).map(({ id }) => id));
  for (const slice of slices(sheet?.cases.map(({ id }) => id) ?? [])) {
    const found = await db.savedCase.findMany({ where: { ...where, id: { in: slice } }, ...query });
    const fit = new Set(found.map(({ id }) => id));
    ids.push(...slice.filter((id) => fit.has(id)));
  }
  if (ids.length > MAX_BATCH_ITEMS) throw tooLarge();
  return ids;
}

/** The cases that are given and then those that were selected, each once. An id that is not the project's is left out. */
export async function previewOf(
  db: Database,
  projectId: string,
  given: string[],
  chosen: string[],
): Promise<BatchPreview> {
  const known = new Set<string>();
  for (const slice of slices(given))
    for (const { id } of await db.savedCase.findMany({
      where: { projectId, id: { in: slice } },
      select: { id: true },
    }))
      known.add(id);
  const ids = [...new Set([...given.filter((id) => known.has(id)), ...chosen])];
  const first = ids.slice(0, PREVIEWED_CASES);
  const cases = await db.savedCase.findMany({
    where: { id: { in: first } },
    select: { id: true, number: true, name: true },
  });
  return { count: ids.length, cases: cases.sort((a, b) => first.indexOf(a.id) - first.indexOf(b.id)) };
}

/** A case's row has the main line's tags. A branch that has been written on has those of its own head. */
async function tagged(
  db: Database,
  projectId: string,
  branch: string,
  tags: string[] | undefined,
  without: string[],
): Promise<Prisma.SavedCaseWhereInput> {
  const onMain = {
    tags: tags && { hasSome: tags },
    NOT: without.length > 0 ? { tags: { hasSome: without } } : undefined,
  };
  if (branch === MAIN_LINE || (!tags && without.length === 0)) return onMain;
  const own = await db.$queryRaw<{ id: string; has: string[] | null }[]>`
    SELECT c.id, v.content -> 'tags' AS has FROM "CaseLine" l JOIN "SavedCase" c ON c.id = l."caseId"
    JOIN "CaseVersion" v ON v."caseId" = c.id AND v.number = l.head
    WHERE c."projectId" = ${projectId}::uuid AND l.branch = ${branch} AND l.follows IS NULL`;
  const fit = own.filter(({ has }) => {
    const any = (of: string[]): boolean => of.some((tag) => has?.includes(tag));
    return (!tags || any(tags)) && !any(without);
  });
  return {
    OR: [{ ...onMain, lines: { none: { branch, follows: null } } }, { id: { in: fit.map(({ id }) => id) } }],
  };
}

/** Gives one for each, in order, or refuses them all. */
export async function* choose(
  db: Database,
  author: Author,
  branch: string,
  cases: BatchCase[],
): AsyncGenerator<Chosen> {
  const problems: Problem[] = [];
  let at = 0;
  for (const slice of slices(cases)) {
    for (const found of await lookUp(db, author, branch, slice)) {
      const path = ['cases', at++];
      const why =
        typeof found === 'string'
          ? found
          : found.rows?.map((row) => whyNoRow(found.content, row)).find(Boolean);
      if (why !== undefined) problems.push({ path, message: why });
      else yield found as Chosen;
    }
  }
  if (problems.length > 0) throw invalid(problems);
}

/** For each, the case or why there is none. */
export async function lookUp(
  db: Database,
  author: Author,
  branch: string,
  cases: BatchCase[],
): Promise<(Chosen | string)[]> {
  const names = cases.flatMap((each) => each.saved_case ?? each.case?.id ?? []);
  const ids = names.filter((name) => Id.safeParse(name).success);
  const rows = await db.savedCase.findMany({
    where: {
      projectId: author.project.id,
      OR: [{ id: { in: ids } }, { number: { in: names } }, { identity: { in: names } }],
    },
    select: {
      ...FILED,
      app: true,
      archived: true,
      lines: {
        where: { branch: { in: [branch, MAIN_LINE] } },
        select: { branch: true, head: true, follows: true },
      },
    },
  });
  const byIdentity = new Map(rows.map((row) => [row.identity, row]));
  const byName = new Map([
    ...byIdentity,
    ...rows.flatMap((row) => [[row.number, row] as const, [row.id, row] as const]),
  ]);

  const wanted: (Omit<Chosen, 'content'> & { content?: Case; why?: string })[] = [];
  for (const { saved_case: name, case: content, version, ...rest } of cases) {
    if (name === undefined) {
      const same = content?.id === undefined ? undefined : byIdentity.get(content.id);
      const why = same && content && (await whyOtherApp(db, same, content, branch));
      wanted.push(why === undefined ? { ...rest, content, saved: same } : { why });
      continue;
    }
    const saved = byName.get(Id.safeParse(name).data ?? name) ?? byName.get(name);
    const [own, main] = [branch, MAIN_LINE].map((line) => saved?.lines.find((each) => each.branch === line));
    let head = (own ?? main)?.head;
    if (!saved) wanted.push({ why: `There is no case ${name}. "tapfarm cases" lists them` });
    else if (saved.archived) wanted.push({ why: `Case ${saved.number} is archived` });
    else if (head === undefined) wanted.push({ why: `Case ${saved.number} has no version on ${branch}` });
    else {
      if (own?.follows && main && own.follows !== main.head)
        head = (await transition(db, (tx) => pinCase(tx, author, saved.id, { branch }))).version;
      wanted.push({ ...rest, saved, version: version ?? head, pinned: version !== undefined });
    }
  }

  const known = await readKnown(db, wanted);
  const found: (Chosen | string)[] = [];
  for (const [at, { why, ...each }] of wanted.entries()) {
    const content = each.content ?? known[at]?.content;
    if (content) found.push({ ...each, content, pastMs: known[at]?.ms ?? undefined });
    else
      found.push(why ?? `There is no ${await missingVersion(db, each.saved?.id ?? '', each.version ?? 0)}`);
  }
  return found;
}

/** For each, its content in the library, and the median time of its last three runs. */
function readKnown(
  db: Database,
  wanted: { saved?: Filed; version?: number }[],
): Promise<{ content: Case | null; ms: number | null }[]> {
  const ids = wanted.map(({ saved }) => saved?.id ?? null);
  const versions = wanted.map(({ version }) => version ?? 0);
  return db.$queryRaw`
    SELECT v.content, (
      SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY ms) FROM (
        SELECT extract(epoch FROM a."finishedAt" - a."begunAt")::float8 * 1000 AS ms
        FROM "Task" t JOIN "Attempt" a ON a."taskId" = t.id
        WHERE t."caseId" = c.id AND a.verdict IN ('passed', 'failed') ORDER BY t.number DESC LIMIT 3) last) AS ms
    FROM unnest(${ids}::uuid[], ${versions}::int[]) WITH ORDINALITY c(id, version, place)
    LEFT JOIN "CaseVersion" v ON v."caseId" = c.id AND v.number = c.version
    ORDER BY c.place`;
}
