import { type Case, type ColumnRole, isMapping, MAX_TASK_MS } from '#contracts';
import type { Column } from './columns.ts';
import type { Entry } from './entries.ts';
import { letterOf } from './files/grid.ts';
import { FIELD_MARK } from './headers.ts';
import { isNothing } from './markup.ts';
import { type Context, valueOf } from './script.ts';
import { cellOf, type Line } from './table.ts';

// What a case's rows say besides its steps.

const UNITS: [RegExp, number][] = [
  [/^(?:ms|millis(?:econds?)?|毫秒)$/, 1],
  [/^(?:s|secs?|seconds?|秒钟?)$/, 1000],
  [/^(?:m|mins?|minutes?|分钟?)$/, 60_000],
  [/^(?:h|hours?|小时)$/, 3_600_000],
];

/** The first row of a case that has something in a column. */
export function lineWith(entry: Entry, column: Column | undefined): Line {
  return entry.find((line) => cellOf(line, column) !== '') ?? entry[0];
}

/** Not yet checked against the schema of a case. */
export function settingsOf(context: Context, entry: Entry): Partial<Case> {
  const { table } = context;
  const value = (role: ColumnRole): string | undefined => {
    const text = table.text(lineWith(entry, table.column(role)), role);
    return isNothing(text) ? undefined : text;
  };
  const tags = table
    .all('tags')
    .flatMap((column) => entry.flatMap((line) => cellOf(line, column).split(/[,;，；、\n]/)));
  const named = [...new Set(tags.map((tag) => tag.trim()))].filter((tag) => !isNothing(tag));
  const timeout = value('timeout');
  return {
    app: value('app'),
    priority: value('priority'),
    setup: value('setup'),
    tags: named.length > 0 ? named : undefined,
    autopilot: present({ mode: value('mode') as 'flash' | undefined, model: value('model') }),
    device: present({ pool: value('pool') }),
    limits: present({ task_ms: timeout === undefined ? undefined : millisecondsOf(timeout, context, entry) }),
  };
}

/** Nothing, if no key has a value. */
export function present<Whole extends object>(whole: Whole): Whole | undefined {
  const given = Object.entries(whole).filter(([, value]) => value !== undefined);
  return given.length > 0 ? (Object.fromEntries(given) as Whole) : undefined;
}

function millisecondsOf(text: string, { table, findings }: Context, entry: Entry): number | undefined {
  const column = table.column('timeout');
  const place = table.place(lineWith(entry, column), column);
  const [, amount, own] =
    /^(\d+(?:\.\d+)?(?:e\+?\d+)?) ?(\D*)$/.exec(text.normalize('NFKC').toLowerCase()) ?? [];
  const unit = own || /[(（] ?([^()（） ]+)/.exec(column?.header.toLowerCase() ?? '')?.[1];
  if (amount && !unit) findings.noteOnce(place, 'A time-out with no unit is read as seconds');
  const ms = Math.round(Number(amount) * (UNITS.find(([name]) => name.test(unit ?? 's'))?.[1] ?? NaN));
  if (ms >= 1000 && ms <= MAX_TASK_MS) return ms;
  findings.problem(place, 'Give a time-out from 1 s to 4 h, such as 90 s or 5 min');
  return undefined;
}

export function fieldName({ header, index }: Column): string {
  return header.replace(FIELD_MARK, '') || `Column ${letterOf(index)}`;
}

/** The columns that mean nothing to the farm. What several rows, or columns of one name, say is kept line by line. */
export function fieldsOf(columns: Column[], entry: Entry): Case['fields'] {
  const fields = [...Map.groupBy(columns, fieldName)].map(([name, alike]): [string, string | undefined] => {
    const texts = new Set(alike.flatMap((column) => entry.map((line) => cellOf(line, column))));
    texts.delete('');
    return [name, [...texts].join('\n') || undefined];
  });
  return present(Object.fromEntries(fields)) as Case['fields'];
}

export function folderOf({ table }: Context, [first]: Entry): string {
  const paths = [...table.all('module'), ...table.all('submodule')].map((column) => cellOf(first, column));
  return (
    paths
      .flatMap((path) => path.split(/[/\\]| > /))
      // ZenTao adds the module's id.
      .map((name) =>
        name
          .replace(/[(（]#\d+[)）]$/, '')
          .replace(/\s+/g, ' ')
          .trim(),
      )
      .filter(Boolean)
      .join('/')
  );
}

/** A case's keys that have no column, in YAML. A long text goes on in the rows below. */
export function moreOf({ table, findings }: Context, entry: Entry): Record<string, unknown> {
  const column = table.column('more');
  const text = entry.map((line) => cellOf(line, column)).join('');
  if (text === '') return {};
  let why = 'Write keys of a flow file, such as "start: clear"';
  try {
    const more = valueOf(text);
    if (isMapping(more)) return more;
  } catch (error) {
    why = `This is not valid YAML: ${(error as Error).message}`;
  }
  findings.problem(table.place(lineWith(entry, column), column), why);
  return {};
}
