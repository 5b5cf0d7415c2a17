import { z } from 'zod';
import { fill, Pattern, type Query, type Spot, strict } from '#contracts';
import { COMMON, defined, Flag, NO_DIFFERENCE, Text } from './command.ts';
import { judgeAsJava } from './java-pattern.ts';
import type { Site } from './site.ts';
import { DOLLAR } from './variables.ts';

/** How long Maestro looks for an element, and for an optional one or a condition. */
export const LOOKUP_MS = 17_000;
export const OPTIONAL_LOOKUP_MS = 7000;

export function lookupMs(optional: boolean | undefined): number {
  return optional ? OPTIONAL_LOOKUP_MS : LOOKUP_MS;
}

// oxfmt-ignore
const RELATIONS = {
  below: 'below', above: 'above', leftOf: 'left_of', rightOf: 'right_of', childOf: 'inside', containsChild: 'has_child',
} as const;
const NO_EQUIVALENT = ['width', 'height', 'traits', 'css'] as const;

// oxfmt-ignore
const FINDING = z
  .object({
    text: Text, id: Text, index: Text, enabled: Flag, selected: Flag, checked: Flag, focused: Flag,
    width: Text, height: Text, traits: Text, css: Text,
  })
  .partial().shape;

/** Maestro takes these in any selector, and reads them in a few. */
// oxfmt-ignore
const EXTRAS = z
  .object({
    ...COMMON,
    point: Text, repeat: Text, delay: Text, retryTapIfNoChange: Flag, waitUntilVisible: Flag,
    waitToSettleTimeoutMs: Text, tolerance: Text, start: Text, end: Text,
  })
  .partial().shape;
export type Extra = keyof typeof EXTRAS;

type Relatives = { [Name in keyof typeof RELATIONS]?: Selector } & { containsDescendants?: Selector[] };
export type Selector = z.infer<z.ZodObject<typeof FINDING & typeof EXTRAS>> & Relatives;

const Relative: z.ZodType<Selector> = z.lazy(() => Selector);
// oxfmt-ignore
const RELATIVES = z
  .object({
    below: Relative, above: Relative, leftOf: Relative, rightOf: Relative,
    childOf: Relative, containsChild: Relative, containsDescendants: z.array(Relative),
  })
  .partial().shape;

export const SELECTOR_OPTIONS = { ...FINDING, ...RELATIVES, ...EXTRAS };
export const Selector: z.ZodType<Selector> = z.union(
  [Text.transform((text) => ({ text })), strict(SELECTOR_OPTIONS)],
  'Use text, or options such as id',
);

export function findsAnything(selector: Selector): boolean {
  return Object.keys(selector).some((key) => !Object.hasOwn(EXTRAS, key));
}

/** `read` names the extras that the command deals with. */
export function queryOf(selector: Selector, site: Site, read: readonly Extra[] = []): Query {
  for (const key of NO_EQUIVALENT)
    if (selector[key] !== undefined)
      site.at(key).problem('This has no equivalent. Select by text, id or a relation');
  noteExtras(selector, site, read);
  const { text, id, enabled, selected, checked, focused, containsDescendants: parts } = selector;
  const query: Query = {
    matches: text === undefined ? undefined : patternOf(text, site.at('text')),
    id_matches: id === undefined ? undefined : patternOf(id, site.at('id')),
    index: site.at('index').number(selector.index, -1000, 1000),
    enabled,
    selected,
    checked,
    focused,
    has: parts?.length
      ? parts.map((part, at) => queryOf(part, site.at('containsDescendants', at)))
      : undefined,
    rules: 'maestro',
  };
  for (const key of Object.keys(RELATIONS) as (keyof typeof RELATIONS)[]) {
    const anchor = selector[key];
    if (anchor) query[RELATIONS[key]] = queryOf(anchor, site.at(key));
  }
  return defined(query);
}

export function noteExtras(selector: Selector, site: Site, read: readonly Extra[]): void {
  for (const key of Object.keys(EXTRAS) as Extra[]) {
    if (selector[key] !== undefined && selector[key] !== false && !read.includes(key))
      site.at(key).note(NO_DIFFERENCE);
  }
}

function patternOf(source: string, site: Site): string {
  // The backslash of `\$` would escape the reference that stands for the sign.
  const pattern = site.text(source).replaceAll(`\\\${${DOLLAR}}`, '[$]');
  if (pattern.trim() === '') return `(?:${pattern})`;
  const sample = fill(pattern, ({ name }) => (name === DOLLAR ? '$' : '1'));
  const verdict = pattern.length > 1000 ? 'valid' : judgeAsJava(sample);
  if (verdict === 'invalid') return `\\Q${pattern.replaceAll('\\E', '\\E\\\\E\\Q')}\\E`;
  const refusal = Pattern.safeParse(sample).error?.issues[0]?.message;
  if (refusal === undefined && verdict === 'valid') return pattern;
  const reason =
    refusal ?? 'RE2 reads nested classes, &&, \\v, octal codes, some counts and flags in another way';
  site.problem(`This Java pattern cannot be run: ${reason}. If it is plain text, put it between \\Q and \\E`);
  return pattern;
}

/** `50%,8%` or `540, 200`. One percent sign makes both of them shares. */
export function spotOf(source: string, site: Site): Spot | undefined {
  const text = site.fixed(source);
  if (text === undefined) return undefined;
  const [, x, y] = (/^(\d+),(\d+)$/.exec(text.replace(/[%\s]/g, '')) ?? []).map(Number);
  if (x === undefined || y === undefined)
    return site.problem('Use two whole numbers, such as 50%,8% or 540,200');
  return text.includes('%') ? [`${x}%`, `${y}%`] : [x, y];
}
