// Values that their own form gives away. Every repeat is bounded, so a search takes linear time.
import { type Finding, keyOf, type Kind, matchesOf } from './finding.ts';
import { CLOSES, isNamedReadable, OPENS, startsWithDate } from './readable.ts';

const LETTER = String.raw`a-z\dß-öø-ɏ`;
const EMAIL = new RegExp(
  String.raw`[${LETTER}_](?:[${LETTER}_.%+-]|'(?=[a-z])){0,63}@(?:[${LETTER}-]{1,63}\.){1,8}[a-z]{2,24}`,
  'g',
);
/** As in "icon@2x.png". */
const IMAGE_FILE = /\.(?:png|jpe?g|webp|gif|svg)$/;

type Shape = [kind: Kind, pattern: RegExp, holds: (key: string, value: string) => boolean];

function shape(kind: Kind, source: string, holds: Shape[2] = () => true): Shape {
  return [
    kind,
    new RegExp(`(?=[\\d+(a-z])(?<![a-z](?!\\+|\\())${OPENS}(?:${source})(?![a-z])${CLOSES}`, 'g'),
    holds,
  ];
}

/** Between two digits of a phone number. */
export const GAP = String.raw`(?:[-./ ]| ?[()] ?| [-/] )?`;

const SHAPES: Shape[] = [
  shape('id', String.raw`[1-8]\d{5}[ -]?(?:19|20)\d\d ?[01]\d ?[0-3]\d[ -]?\d{3}[\dx]`, isResidentId),
  shape('id', String.raw`(?!000|666)\d{3}([- ])(?!00)\d\d\1(?!0000)\d{4}`),
  shape('card', String.raw`\d{13,19}|\d{6} \d{13}|\d{4}[ -]\d{6}[ -]\d{4,5}`, isCard),
  shape('card', String.raw`(?:\d{4}[\s-]{1,3}){3}\d{1,4}`, isCard),
  shape('card', String.raw`(?:\d{4}[\s-]{1,3}){4}\d{1,3}`, isCard),
  // China and North America have one length, so a number that follows is not taken in.
  shape(
    'phone',
    String.raw`(?:(?:\(\+?86\)|(?:\+|00)?86)[ -]?)?1[3-9]\d[ -]?(?:\d{4}[ -]?\d{4}|\d{3}[ -]\d{5})`,
  ),
  shape('phone', String.raw`\+(?:1|86${GAP}1)(?:${GAP}\d){10}`),
  // As a screen reader is given it.
  shape('phone', String.raw`(?<!\b\d )1 [3-9](?: \d){9}(?! \d\b)`),
  shape('phone', String.raw`(?:1[-. ]?)?(?:\([2-9]\d\d\)[ -]?\d{3}[-. ]?|[2-9]\d\d[-. ]\d{3}[-. ])\d{4}`),
  shape('phone', String.raw`(?:\((?=\+\d{1,3}\)))?\+ ?(?!86[ )-]{0,2}1[3-9])[2-9](?:${GAP}\d){8,14}`),
  shape('phone', String.raw`00[1-9]\d{0,2} \(?\d(?:${GAP}\d){6,11}`),
  // Most of Europe, and China's landlines, dial a 0 first.
  shape('phone', String.raw`0[1-9]\d{8,9}`),
  shape(
    'phone',
    String.raw`(?:\(0[1-9]\d{0,3}\) ?|0[1-9]\d{0,3}(?:[-./ ]| [-/] ))\d{2,8}(?:[-. ]\d{2,6}){0,3}`,
    (key, value) => key.length >= 9 && key.length <= 13 && !startsWithDate(value),
  ),
  // Spain, Portugal, Poland and Italy's mobiles do not.
  shape(
    'phone',
    String.raw`(?<!(?<![\d:./-])\d{1,3} )[5-9]\d\d([ -])(?:\d{3}\1\d{3}|\d\d\1\d\d\1\d\d)(?! \d{3})|3[1-9]\d \d{7}`,
  ),
];
/** A country, two check digits, and the rest whole or in fours. */
const IBAN =
  /(?<![a-z\d])[a-z]{2}\d\d(?:[a-z\d]{11,30}|(?:[ -][a-z\d]{4}){2,7}(?:[ -][a-z\d]{1,3})?)(?![a-z\d])/g;
/** None of the shapes has fewer, and most labels do. */
const ENOUGH_DIGITS = /\d(?:\D{0,5}\d){6}/;

export function findShapes(text: string): Finding[] {
  const emails = text.includes('@')
    ? matchesOf('email', EMAIL, text, (value) => !IMAGE_FILE.test(value))
    : [];
  if (!ENOUGH_DIGITS.test(text)) return emails;
  const numbers = SHAPES.flatMap(([kind, pattern, holds]) =>
    matchesOf(
      kind,
      pattern,
      text,
      (value, start) => holds(keyOf(value), value) && !isNamedReadable(text, start),
    ),
  );
  return [...emails, ...ibansIn(text), ...numbers];
}

/** A short word after an IBAN looks like one more group, so groups are dropped until the check holds. */
function ibansIn(text: string): Finding[] {
  const lengthOf = (value: string): number => {
    for (let end = value.length; end >= 15; end = value.lastIndexOf(' ', end - 1))
      if (isIban(keyOf(value.slice(0, end)))) return end;
    return 0;
  };
  return matchesOf('id', IBAN, text, (value) => lengthOf(value) > 0).map((found) => ({
    ...found,
    end: found.start + lengthOf(text.slice(found.start, found.end)),
  }));
}

/** ISO 13616: with its first four characters moved to the end, it leaves 1 over 97. */
function isIban(key: string): boolean {
  let rest = 0;
  for (const char of key.slice(4) + key.slice(0, 4)) {
    const value = Number.parseInt(char, 36);
    rest = (rest * (value > 9 ? 100 : 10) + value) % 97;
  }
  return rest === 1 && key.length >= 15;
}

/** GB 11643 takes its last character from ISO 7064's MOD 11-2. */
function isResidentId(key: string): boolean {
  let rest = 0;
  for (const char of key) rest = (rest * 2 + (char === 'x' ? 10 : Number(char))) % 11;
  return rest === 1;
}

/** The card networks' first digits leave out the order numbers that start with a year or a Unix time. */
function isCard(key: string): boolean {
  if (!/^(?:2[2-7]|[3-6])/.test(key)) return false;
  let sum = 0;
  for (let at = 0; at < key.length; at++) {
    const digit = Number(key[key.length - 1 - at]) * (1 + (at % 2));
    sum += digit > 9 ? digit - 9 : digit;
  }
  return sum % 10 === 0;
}

/** The two-digit country codes of E.164. Those that start with 1 or 7 have one digit, and the rest three. */
const COUNTRY =
  /^\(?(?:\+|00|(?=86\D*1))\D*(?:[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\d{3})(?: ?\(0\))?/;

/** The digits of an international number that are dialled at home, less any leading 0 that is dropped abroad. */
export function nationalPart(value: string): string | undefined {
  const country = COUNTRY.exec(value)?.[0];
  const national = country === undefined ? '' : keyOf(value.slice(country.length));
  return national.length >= 7 ? national : undefined;
}
