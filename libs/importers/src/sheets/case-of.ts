import { z } from 'zod';
import {
  actions,
  asLiteral,
  Case,
  clip,
  type ColumnRole,
  describeProblem,
  describeStep,
  Folder,
  isMapping,
  Kept,
  MAX_CASE_BYTES,
  MAX_STEPS,
  type Path,
  problemsOf,
  referencesIn,
  type SheetPlace,
  withKept,
} from '#contracts';
import type { Entry } from './entries.ts';
import { CaseScript, type Context, stepOf, type Written } from './script.ts';
import { fieldName, fieldsOf, folderOf, lineWith, moreOf, present, settingsOf } from './settings.ts';
import { cellOf } from './table.ts';

/** A case before it has its number. */
export interface Found {
  folder: string;
  name: string;
  /** Nothing, if it has a problem. */
  case?: Case;
}

const Filing = z.object({ folder: Folder, kept: z.array(Kept).optional() });

/** The column that gives each key of a case. */
// oxfmt-ignore
const SOURCES: Record<string, ColumnRole> = {
  name: 'name', app: 'app', tags: 'tags', priority: 'priority', setup: 'setup', variables: 'data', data: 'data',
  folder: 'module', steps: 'steps', 'autopilot.mode': 'mode', 'autopilot.model': 'model', 'device.pool': 'pool',
};

/** Nothing, if the rows have no steps yet. */
export function caseOf(context: Context, entry: Entry): Found | undefined {
  const { table, options, findings } = context;
  const before = findings.problems.length;
  const title = table.text(entry[0], 'name').replace(/\s+/g, ' ');
  const stepsPlace = table.place(entry[0], table.column('steps'));
  reportFaults(context, entry);
  if (isOversized(entry)) {
    findings.problem(stepsPlace, 'A case can have at most 2,000 steps, and 1.9 MB in all. Split it');
    return { folder: '', name: title };
  }
  const script = new CaseScript(context, entry);
  const { folder: filed = '', kept, ...more } = moreOf(context, entry);
  const acts = script.steps.some(({ kind }) => kind === 'do') || script.sources[0] !== undefined;
  const stated = script.steps.filter(({ kind }) => kind !== 'precondition');
  const unwritten = stated.length === 0 || (!acts && options.skip_unfinished);
  if (unwritten && more.steps === undefined && findings.problems.length === before) {
    const known = title || table.text(entry[0], 'number');
    if (known) findings.note(stepsPlace, `"${clip(known, 60)}" has no steps, and is left out`);
    return undefined;
  }
  if (!acts && stated.length > 0)
    findings.problem(
      stepsPlace,
      'This case has an expected result and no steps. Say what to do, or leave out such cases (--skip-unfinished)',
    );

  const steps = script.steps.map(stepOf);
  const first = stated[0];
  const fallback = first && (first.exact ? describeStep(first.exact) : first.words.replace(/\s+/g, ' '));
  const columns = table.all('field').filter((column) => !script.sources.includes(column));
  if (title.length > 200)
    findings.note(table.place(entry[0], table.column('name')), 'The name is cut to 200 characters');
  const written = merged(more, {
    name: title ? clip(title, 200) : more.name === undefined ? clip(fallback || '?', 200) : undefined,
    ...settingsOf(context, entry),
    fields: fieldsOf(columns, entry),
    variables: present(script.variables),
    data: script.data,
    steps: steps.length > 0 ? steps : undefined,
    teardown: script.teardown.length > 0 ? script.teardown.map(stepOf) : undefined,
  });
  if (options.app !== undefined) written.app ??= options.app;

  const filing = Filing.safeParse({ folder: folderOf(context, entry) || filed, kept });
  // The schema of a step takes most of an import's time, and of a step in words it asks only this.
  const inWords =
    steps.length > 0 &&
    steps.length + script.teardown.length <= MAX_STEPS &&
    steps.every(
      (step, at) => !script.steps[at]?.exact && actions.do.safeParse(step.do ?? step.check).success,
    );
  const parsed = Case.safeParse(inWords ? { ...written, steps: steps.slice(0, 1) } : written);
  if (inWords && parsed.data) parsed.data.steps = steps;
  const issues = [...(filing.error?.issues ?? []), ...(parsed.error?.issues ?? [])];
  for (const { path, message } of findings.problems.length > before && !written.steps
    ? []
    : problemsOf(issues)) {
    const { place, plain } = locate(context, entry, script, path);
    findings.problem(place, plain ? message : describeProblem({ path, message }));
  }
  const found = { folder: filing.data?.folder ?? '', name: String(written.name) };
  if (!parsed.data || findings.problems.length > before) return found;
  const source = withLiterals(context, parsed.data, script, table.place(entry[0], table.column('data')));
  return { ...found, case: filing.data?.kept ? withKept(source, filing.data.kept) : source };
}

/** Checked first, since the work on a case grows faster than its size. */
function isOversized(entry: Entry): boolean {
  const texts = entry.flatMap(({ cells }) => cells.filter((cell) => cell !== undefined));
  const size = texts.reduce((sum, { length }) => sum + length, 0);
  const hasManyLines = (text: string): boolean => text.split('\n', 2 * MAX_STEPS).length === 2 * MAX_STEPS;
  if (size < 2 * MAX_STEPS && entry.length <= MAX_STEPS) return false;
  return (
    entry.length > MAX_STEPS ||
    Buffer.byteLength(JSON.stringify(texts)) > MAX_CASE_BYTES ||
    texts.some(hasManyLines)
  );
}

function reportFaults({ table, findings }: Context, entry: Entry): void {
  const read = table.columns.filter(({ role }) => role !== 'field' && role !== 'ignore');
  for (const line of entry) {
    for (const column of read) {
      // A CSV file has only the text of a formula's error.
      const shown = /^#(?:NAME\?|REF!|VALUE!|DIV\/0!)$/.exec(cellOf(line, column));
      const fault = line.faults?.get(column.index) ?? (shown && `This formula gives ${shown[0]}`);
      if (fault) findings.problem(table.place(line, column), fault);
    }
  }
}

/** A column outranks the same key among the further settings. */
function merged(more: Record<string, unknown>, own: Partial<Case>): Record<string, unknown> {
  const whole = { ...more };
  for (const [key, value] of Object.entries<unknown>(own)) {
    const other = whole[key];
    if (value !== undefined)
      whole[key] = isMapping(value) && isMapping(other) ? { ...other, ...value } : value;
  }
  return whole;
}

/** `plain` says that the cell holds the very value, so that the path would tell the user nothing more. */
function locate(
  { table }: Context,
  entry: Entry,
  script: CaseScript,
  path: Path,
): { place: SheetPlace; plain: boolean } {
  const [key = '', inner] = path;
  const step = key === 'steps' || key === 'teardown' ? script[key][Number(inner)] : undefined;
  if (step) return { place: step.place, plain: !step.exact };
  const role = SOURCES[`${key}.${inner}`] ?? SOURCES[key];
  const own =
    key === 'fields'
      ? table.all('field').find((each) => fieldName(each) === inner)
      : role && table.column(role);
  const filled = own !== undefined && entry.some((line) => cellOf(line, own));
  const column = filled ? own : table.column('more');
  return { place: table.place(lineWith(entry, column), column), plain: filled };
}

/** `${X}` is a variable if the case gives X a value, and otherwise the text that it looks like. */
function withLiterals({ findings }: Context, source: Case, script: CaseScript, dataPlace: SheetPlace): Case {
  const inWords = [...script.steps, ...script.teardown];
  const values = [script.variables, ...(script.data ?? [])].flatMap((set) => Object.values(set));
  const texts = [...inWords.flatMap(({ words, data }) => [words, ...data]), ...values];
  if (!texts.some((text) => text.includes('${'))) return source;

  const given = new Set([source.variables ?? {}, ...(source.data ?? [])].flatMap((set) => Object.keys(set)));
  const unset = new Set(referencesIn(source).map(({ name }) => name));
  const literal = (text: string, place: SheetPlace, inStep: boolean): string =>
    text.replace(/\$?\$\{([A-Za-z_]\w*)\}/g, (whole, name: string) => {
      if (whole.startsWith('$$') || given.has(name) || (inStep && !unset.has(name))) return whole;
      findings.note(place, `${whole} stays as text, since the case's test data gives ${name} no value`);
      return asLiteral(whole);
    });
  const revise = (steps: Case['steps'] | undefined, written: Written[]): void => {
    for (const [at, { exact, kind, place }] of written.entries()) {
      const [step, key] = [steps?.[at], kind === 'do' ? 'do' : 'check'] as const;
      if (!exact && step?.[key]) step[key] = literal(step[key], place, true);
    }
  };
  revise(source.steps, script.steps);
  revise(source.teardown, script.teardown);
  const sets = [source.variables, ...(script.data ? (source.data ?? []) : [])];
  for (const [at, own] of [script.variables, ...(script.data ?? [])].entries()) {
    const set = sets[at] ?? {};
    for (const [name, value] of Object.entries(own)) set[name] = literal(value, dataPlace, false);
  }
  return source;
}
