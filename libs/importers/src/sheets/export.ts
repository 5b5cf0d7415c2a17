import {
  canonical,
  type Case,
  keptIn,
  type SheetCase,
  type SheetStyle,
  type Step,
  withoutKept,
} from '#contracts';
import type { Column } from './columns.ts';
import { Budget, MAX_CELL, tidy } from './files/grid.ts';
import { Findings } from './findings.ts';
import { FIELD_MARK, sensesOf } from './headers.ts';
import { LAID_OUT, type LaidOut, LAYOUT, writeTable } from './layout.ts';
import { casesIn } from './read.ts';
import { present } from './settings.ts';
import { resolveDittos, Table } from './table.ts';

type Exported = Omit<SheetCase, 'place'>;

type Cells = Partial<Record<LaidOut, string>>;

/** Part of a case as cells, and what else of that part has to go among the further settings. */
interface Spelling {
  cells: Cells;
  more?: object;
}

const MAX_FIELD_COLUMNS = 200;
const COLUMNS = LAID_OUT.map((role, index): Column => ({ role, index, header: LAYOUT[role].en }));

/** A sheet that imports as these very cases. */
export function writeSheet(cases: Exported[], style: SheetStyle = {}): Uint8Array {
  const all = new Set(cases.flatMap(({ case: { fields = {} } }) => Object.keys(fields)));
  const names = [...all].filter(survives).slice(0, MAX_FIELD_COLUMNS);
  const mark = style.language === 'zh' ? '字段：' : 'Field: ';
  const headers = names.map((name) =>
    sensesOf(name).length > 0 || FIELD_MARK.test(name) ? mark + name : name,
  );
  return writeTable(
    headers,
    cases.flatMap((each) => rowsOf(each, names)),
    style,
  );
}

/** Whether a text comes back from a cell as it went in. */
function survives(text: string): boolean {
  return text !== '' && text.length < MAX_CELL && tidy(text) === text;
}

/** Takes the most readable spelling that the importer reads back as the same case. */
function rowsOf(exported: Exported, fieldNames: string[]): string[][] {
  const { number, folder, case: whole } = exported;
  const fields = new Map(Object.entries(whole.fields ?? {}));
  const fieldCells = fieldNames.map((name) => {
    const text = fields.get(name) ?? '';
    return survives(text) && fields.delete(name) ? text : '';
  });
  const inColumns = fieldCells.some(Boolean) && fields.size === 0;
  const source: Case = {
    ...whole,
    fields: inColumns ? undefined : whole.fields && Object.fromEntries(fields),
  };
  const wanted = canonical({ number, folder, case: source });

  const kept = keptIn(source);
  const { steps, variables, data, ...rest } = kept.length > 0 ? withoutKept(source) : source;
  const keeping = { kept: kept.length > 0 ? kept : undefined };
  const scripts = [
    () => ({
      cells: { ...stepCells(steps, true), data: dataCell(data ?? [variables ?? {}]) },
      more: { ...keeping, variables: data && variables },
    }),
    () => ({ cells: stepCells(steps, true), more: { ...keeping, variables, data } }),
    () => ({ cells: stepCells(steps, false), more: { ...keeping, variables, data } }),
  ];
  const opaque = {
    cells: {},
    more: {
      variables,
      data,
      steps: source.steps,
      teardown: source.teardown,
      interruptions: source.interruptions,
    },
  };
  const spell = (settings: Spelling, script: Spelling): string[][] =>
    spread({ number, module: '/', ...settings.cells, ...script.cells }, { ...settings.more, ...script.more });
  const plain = { cells: {}, more: { folder, ...rest } };
  let rows: string[][] | undefined;
  for (const settings of [settingCells(folder, rest), plain])
    for (const script of [...scripts, () => opaque]) {
      const tried = rows ? undefined : spell(settings, script());
      if (tried && readBack(tried) === wanted) rows = tried;
    }
  return (rows ?? spell(plain, opaque)).map((cells, at) => [
    ...cells,
    ...(at === 0 ? fieldCells : fieldCells.map(() => '')),
  ]);
}

function settingCells(folder: string, source: Omit<Case, 'steps'>): Spelling {
  const {
    name,
    priority,
    tags,
    app,
    setup,
    autopilot: { mode, model, ...autopilot } = {},
    ...others
  } = source;
  const { limits: { task_ms: ms, ...limits } = {}, device: { pool, ...device } = {}, ...more } = others;
  const timeout = ms === undefined ? undefined : String(ms / 1000);
  return {
    cells: {
      module: folder || '/',
      name,
      priority,
      tags: tags?.join(', '),
      app,
      setup,
      mode,
      model,
      timeout,
      pool,
    },
    more: { ...more, autopilot: present(autopilot), limits: present(limits), device: present(device) },
  };
}

function stepCells(steps: Step[], inWords: boolean): Cells {
  const wordsOf = (step: Step, ...keys: (keyof Step)[]): string | undefined => {
    const own = Object.keys(step);
    const fits = inWords && own.length === keys.length && keys.every((key) => step[key]);
    return fits ? (step.do ?? step.check) : undefined;
  };
  const lists = { precondition: [] as string[], steps: [] as string[], expected: [] as string[] };
  for (const step of steps) {
    const count = lists.steps.length;
    const condition = count === 0 && wordsOf(step, 'check', 'precondition');
    const result = count > 0 && wordsOf(step, 'check');
    if (condition) lists.precondition.push(`${lists.precondition.length + 1}. ${condition}`);
    else if (result) lists.expected.push(`${count}. ${result}`);
    else lists.steps.push(`${count + 1}. ${wordsOf(step, 'do') ?? json(step)}`);
  }
  // An empty last result shows that the numbers are the steps', and no count of their own.
  const last = `${lists.steps.length}.`;
  if (lists.expected.at(-1)?.startsWith(last) === false) lists.expected.push(last);
  return Object.fromEntries(Object.entries(lists).map(([role, lines]) => [role, lines.join('\n')]));
}

function dataCell(sets: Record<string, string>[]): string {
  const lines = (set: object): string[] => Object.entries(set).map((pair) => pair.join('='));
  return sets.map((set) => lines(set).join('\n')).join('\n\n');
}

/** JSON leaves these bare. Not every program keeps a line separator, and a no-break space is read as a plain one. */
function json(value: unknown): string {
  return JSON.stringify(value).replace(/[\u0085\u00A0\u2028\u2029]/g, escaped);
}

function escaped(char: string): string {
  return `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Settings too long for one cell go on in further rows. A cell is trimmed, so those hold no bare space. */
function spread(cells: Cells, more: object): string[][] {
  const text = present(more) ? json(more) : '';
  const pieces =
    text.length < MAX_CELL ? [text] : (text.replace(/\s/g, escaped).match(/.{1,16000}/gsu) ?? []);
  return pieces.map((piece, at) =>
    LAID_OUT.map((role) => (role === 'more' ? piece : at === 0 ? (cells[role] ?? '') : '')),
  );
}

function readBack(rows: string[][]): string | undefined {
  if (rows.flat().some(({ length }) => length >= MAX_CELL)) return undefined;
  const lines = rows.map((cells, index) => ({ index, cells: cells.map((cell) => tidy(cell) || undefined) }));
  const table = new Table({ rows: lines, merges: [] }, -1, COLUMNS, lines);
  const findings = new Findings();
  resolveDittos(table, new Budget(), findings);
  const [read] = casesIn([table], {}, findings).cases;
  return findings.problems.length === 0 ? canonical({ ...read, place: undefined }) : undefined;
}
