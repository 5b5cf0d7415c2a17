import {
  appOf,
  canonical,
  Case,
  clip,
  describeProblem,
  describeStep,
  type Kept,
  keptIn,
  MAIN_LINE,
  MAX_CASE_BYTES,
  type Origin,
  problemsOf,
  stepsIn,
} from '#contracts';
import type { Transaction } from '../database/database.ts';
import { Prisma, type SavedCase } from '../database/generated/client.ts';
import { ApiError, notFound } from '../http/api-error.ts';
import { type Revise, reviseKept, sameContent, stepsKey, wordsIn } from './kept.ts';
import { restatePatches } from './patch-standing.ts';

const SHELF_SIZE = 200;
const SEARCHED_CHARACTERS = 8000;
/** A branch that has one of these no longer follows the main line. */
const AUTHORED: Origin[] = ['written', 'recorded', 'restored'];

/** Where a line of a case stands. The schema says what each part is. */
export interface Line {
  caseId: string;
  branch: string;
  head: number;
  content: Case;
  shelf: Kept[];
  file: Case | null;
  follows: number | null;
}

/** How a version came about. */
export interface Mark {
  origin: Origin;
  by: string;
  note?: string;
  taskId?: string;
}

/** Names a version that a case lacks, and those that it has. They count from 1, and none is ever deleted. */
export async function missingVersion(tx: Transaction, caseId: string, number: number): Promise<string> {
  const count = await tx.caseVersion.count({ where: { caseId } });
  return `version ${number} of this case. It has ${count === 1 ? 'only version 1' : `versions 1 to ${count}`}`;
}

export async function contentOf(tx: Transaction, caseId: string, number: number): Promise<Case> {
  const version = await tx.caseVersion.findUnique({ where: { caseId_number: { caseId, number } } });
  if (!version) throw notFound(await missingVersion(tx, caseId, number));
  return version.content as Case;
}

/** A branch with nothing of its own stands where the main line does. */
export async function readLine(tx: Transaction, caseId: string, branch: string): Promise<Line | undefined> {
  const rows = await tx.caseLine.findMany({ where: { caseId, branch: { in: [branch, MAIN_LINE] } } });
  const own = rows.find((each) => each.branch === branch);
  const row = own ?? rows[0];
  if (!row) return undefined;
  return {
    caseId,
    branch,
    head: row.head,
    content: await contentOf(tx, caseId, row.head),
    shelf: row.shelf as Kept[],
    file: row.file as Case | null,
    follows: own ? own.follows : row.head,
  };
}

export async function requireLine(
  tx: Transaction,
  caseId: string,
  branch: string = MAIN_LINE,
): Promise<Line> {
  const line = await readLine(tx, caseId, branch);
  if (line) return line;
  const others = await tx.caseLine.findMany({ where: { caseId }, select: { branch: true }, take: 20 });
  const names = others.map((each) => each.branch).join(', ');
  throw notFound(`version of this case on ${branch}. Name one of its branches: ${names}`);
}

/** Why the farm cannot hold a case that it has added to. */
export function whyUnfit(content: Case): string | undefined {
  if (Buffer.byteLength(JSON.stringify(content)) > MAX_CASE_BYTES)
    return 'With its kept steps, a case can be at most 1.9 MB. Split it, or forget some of them, on its page or by "tapfarm cases forget"';
  const [problem] = problemsOf(Case.safeParse(content).error?.issues ?? []);
  return problem && describeProblem(problem);
}

/** What lists show of a case, and search. */
export function summaryOf(content: Case): Pick<SavedCase, 'name' | 'app' | 'tags' | 'text'> {
  const steps = [...stepsIn(content)].map(({ step }) => describeStep(step));
  const text = clip([content.name, ...steps].join('\n').toLowerCase(), SEARCHED_CHARACTERS);
  return { name: content.name, app: appOf(content) ?? null, tags: content.tags ?? [], text };
}

/** Gives a branch a row of its own, if it has none. */
export async function storeLine(tx: Transaction, line: Line): Promise<void> {
  const { caseId, branch, head, content, shelf, file, follows } = line;
  const kept = keptIn(content);
  const data = {
    head,
    kept: kept.length,
    unreviewed: kept.filter(({ reviewed }) => !reviewed).length,
    shelf,
    file: file ?? Prisma.DbNull,
    follows,
  };
  await tx.caseLine.upsert({
    where: { caseId_branch: { caseId, branch } },
    create: { caseId, branch, ...data },
    update: data,
    select: { head: true },
  });
}

/**
 * The one way that a line changes. Other content makes a version, and the same makes none. Call it within a
 * transition. `earlier` is only a case and a branch if this is the first version that they have.
 */
export async function advance(
  tx: Transaction,
  earlier: Pick<Line, 'caseId' | 'branch'> & Partial<Line>,
  next: Pick<Line, 'content'> & Partial<Pick<Line, 'shelf' | 'file' | 'follows'>>,
  mark: Mark,
): Promise<Line> {
  const start = { head: 0, shelf: [], file: null, follows: null, ...earlier };
  const line = { ...start, ...next };
  const displaced = earlier.content ? keptIn(earlier.content) : [];
  line.shelf = shelve([...displaced, ...line.shelf], line.content);

  if (earlier.content && sameContent(earlier.content, next.content)) {
    line.content = earlier.content;
    const rest = ({ shelf, file, follows }: typeof start): string => canonical([shelf, file, follows]);
    if (rest(line) === rest(start)) return line;
  } else {
    line.head = await addVersion(tx, line, mark);
    if (AUTHORED.includes(mark.origin)) line.follows = null;
  }
  await storeLine(tx, line);
  await restatePatches(tx, line);
  return line;
}

/** Changes kept steps wherever the line holds them. */
export function reviseLine(tx: Transaction, line: Line, revise: Revise, mark: Mark): Promise<Line> {
  const shelf = line.shelf.flatMap((kept) => revise(kept) ?? []);
  return advance(tx, line, { content: reviseKept(line.content, revise), shelf }, mark);
}

/** The newest come first. */
function shelve(candidates: Kept[], content: Case): Kept[] {
  const inHead = new Set(wordsIn(content).map(({ key }) => key));
  const seen = new Set<string>();
  return candidates
    .filter((kept) => !inHead.has(kept.for) && !seen.has(stepsKey(kept)) && seen.add(stepsKey(kept)))
    .slice(0, SHELF_SIZE);
}

async function addVersion(
  tx: Transaction,
  { caseId, branch, head, content }: Line,
  mark: Mark,
): Promise<number> {
  const unfit = whyUnfit(content);
  if (unfit !== undefined) throw new ApiError(409, 'case_too_large', unfit);
  const { lastVersion: number } = await tx.savedCase.update({
    where: { id: caseId },
    data: {
      lastVersion: { increment: 1 },
      ...(branch === MAIN_LINE && { ...summaryOf(content), updatedAt: new Date() }),
    },
    select: { lastVersion: true },
  });
  await tx.caseVersion.createMany({
    data: { caseId, number, branch, parent: head || null, content, ...mark },
  });
  return number;
}
