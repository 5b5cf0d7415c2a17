import type { z } from 'zod';
import { describeProblem, problemsOf, VariableName, type Variables, PluginGrants } from '#contracts';
import { Failure } from './failure.ts';

/** Settings from `NAME=VALUE` words, over a base. A name may be a path, as in `roles.checker.model`. */
export function settingsOf<Settings>(
  option: string,
  schema: z.ZodType<Settings>,
  pairs: string[],
  base: object = {},
): Settings {
  return read(option, schema, pairs, structuredClone(base) as Record<string, unknown>);
}

/** The same words as changes, where `NAME=` gives null. */
export function changesOf<Changes>(option: string, schema: z.ZodType<Changes>, pairs: string[]): Changes {
  return read(option, schema, pairs, {}, null);
}

function read<Settings>(
  option: string,
  schema: z.ZodType<Settings>,
  pairs: string[],
  settings: Record<string, unknown>,
  removed?: null,
): Settings {
  const typed = new Map<string, string>();
  for (const pair of pairs) {
    const [, name, text = ''] = /^([a-z]\w*(?:\.[a-z]\w*)*)=(.*)$/s.exec(pair) ?? [];
    if (name === undefined) throw new Failure('usage', `${option} takes NAME=VALUE`);
    typed.set(name, text);
    put(settings, name, text === '' ? removed : valueOf(name, text));
  }
  // A serial or a model's name may look like a number.
  for (const issue of schema.safeParse(settings).error?.issues ?? []) {
    const name = issue.path.join('.');
    if (issue.code === 'invalid_type' && issue.expected === 'string' && typed.get(name))
      put(settings, name, typed.get(name));
  }
  const { data, error } = schema.safeParse(settings);
  if (error)
    throw new Failure('usage', `${option}: ${problemsOf(error.issues).map(describeProblem).join('. ')}`);
  return data;
}

function valueOf(name: string, text: string): unknown {
  if (/^(?:\d+(?:\.\d+)?|true|false)$|^[[{].*[\]}]$/.test(text)) return parsed(text);
  return /(?:^|\.)apps$/.test(name) ? text.split(',') : text;
}

function put(settings: Record<string, unknown>, name: string, value: unknown): void {
  const path = name.split('.');
  const key = path.pop() ?? '';
  const holder = path.reduce((outer, each) => (outer[each] = { ...(outer[each] as object) }), settings);
  if (value === undefined) delete holder[key];
  else holder[key] = value;
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return json;
  }
}

export function variablesOf(pairs: string[]): Variables {
  return Object.fromEntries(
    pairs.map((pair) => {
      const name = pair.slice(0, Math.max(0, pair.indexOf('=')));
      if (!VariableName.safeParse(name).success)
        throw new Failure('usage', `--var takes NAME=VALUE, not "${pair}"`);
      return [name, pair.slice(name.length + 1)];
    }),
  );
}

/** From `NAME` or `NAME={"parameter":"value"}` words. */
export function grantsOf(words: string[]): PluginGrants {
  const given = words.map((word) => {
    const [, name = '', json = '{}'] = /^([^=]*)(?:=(.*))?$/s.exec(word) ?? [];
    return [name, parsed(json)] as const;
  });
  const { data, error } = PluginGrants.safeParse(Object.fromEntries(given));
  if (error) {
    const why = problemsOf(error.issues).map(describeProblem).join('. ');
    throw new Failure('usage', `--grant takes a plugin's name, or NAME={"parameter":"value"}. ${why}`);
  }
  return data;
}
