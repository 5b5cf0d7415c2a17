import { closest, distance } from 'fastest-levenshtein';
import { z } from 'zod';

/** An object that refuses unknown keys, and names the valid key that was probably meant. */
export function strict<Shape extends z.core.$ZodLooseShape>(
  shape: Shape,
  ifNoObject?: string,
): z.ZodObject<z.core.util.Writeable<Shape>, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? unknownKey(issue.keys[0] ?? '', Object.keys(shape))
        : issue.code === 'invalid_type' && issue.input !== undefined
          ? ifNoObject
          : undefined,
  });
}

/** What other tools call our keys. */
const SYNONYMS = new Map(
  Object.entries({
    click: 'tap',
    tapon: 'tap',
    assert: 'expect',
    assertvisible: 'expect',
    verify: 'expect',
    type: 'input',
    inputtext: 'input',
    fill: 'input',
    press: 'key',
    timeout: 'timeout_ms',
  }),
);

function unknownKey(key: string, valid: string[]): string {
  const shown = key.slice(0, 60);
  if (valid.length === 0) return `Unknown key "${shown}". None is expected here`;
  const typed = shown.toLowerCase();
  const synonym = SYNONYMS.get(typed);
  if (synonym && valid.includes(synonym)) return `Unknown key "${shown}". Did you mean "${synonym}"?`;
  if (['overwrite', 'optional', 'timeout_ms'].includes(typed) && !valid.includes('steps'))
    return `"${shown}" belongs to the step, beside its action`;
  const nearest = valid.find((name) => name.startsWith(typed)) ?? closest(typed, valid);
  return nearest.startsWith(typed) || distance(typed, nearest) <= Math.max(2, typed.length / 3)
    ? `Unknown key "${shown}". Did you mean "${nearest}"?`
    : `Unknown key "${shown}". The nearest is "${nearest}"; the valid keys are ${valid.join(', ')}`;
}

/** Text that PostgreSQL can store. */
export function text(max: number): z.ZodString {
  return z
    .string()
    .max(max, `Use at most ${max} characters`)
    .refine(
      (value) => value.isWellFormed() && !value.includes('\0'),
      'Text cannot hold NUL or half a character',
    );
}

/** Text with something to read in it. */
export function label(max: number): z.ZodString {
  return text(max).regex(/\S/, 'This cannot be empty');
}

/** One of a few words, in any letter case. */
export function word<const Words extends readonly [string, ...string[]]>(
  words: Words,
): z.ZodType<Words[number], Words[number]> {
  const choice = z.enum(words, `Use one of: ${words.join(', ')}`);
  const lower = (value: unknown): unknown => (typeof value === 'string' ? value.toLowerCase() : value);
  return z.preprocess(lower, choice) as z.ZodType<Words[number], Words[number]>;
}

/** In lower case, as the database gives it, so that ids can be compared as text. */
export const Id = z.uuid().toLowerCase();
export const Time = z.iso.datetime();

/** A name that is safe in a URL, a header and a command line. */
export const Slug = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,63}$/, 'Use up to 64 letters, digits, dots, dashes and underscores');

const pixel = z.int().min(0).max(20_000);
export const Point = z.tuple([pixel, pixel], 'A point is [x, y], in pixels');
export type Point = z.infer<typeof Point>;

const SHARE = 'Use pixels, or a share such as 50%';
const Coordinate = z.union([pixel, z.string().regex(/^(?:100|\d{1,2}(?:\.\d{1,4})?)%$/, SHARE)], SHARE);
/** A point as a case gives it. */
export const Spot = z.tuple([Coordinate, Coordinate], 'A point is [x, y], in pixels or shares such as 50%');
export type Spot = z.infer<typeof Spot>;
export const Stroke = z.tuple(
  [Coordinate, Coordinate, Coordinate, Coordinate],
  'A stroke is [x1, y1, x2, y2]',
);

export const MAX_WAIT_MS = 600_000;
export const Milliseconds = z.int().min(0).max(MAX_WAIT_MS);

export const VariableName = z
  .string()
  .regex(/^[A-Za-z_]\w{0,63}$/, 'A name has up to 64 letters, digits and underscores, and no digit first');

export const Variables = z.record(VariableName, text(10_000));
export type Variables = z.infer<typeof Variables>;

export const Bounds = z.tuple([z.int(), z.int(), z.int(), z.int()]).describe('Left, top, right, bottom');
export type Bounds = z.infer<typeof Bounds>;

function isZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

export const TimeZone = z.string().max(100).refine(isZone, 'Use a time zone such as Asia/Shanghai');

/** The source of a regular expression that matches this text. Node 20 has no `RegExp.escape`. */
export function escapePattern(literal: string): string {
  return literal.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}
