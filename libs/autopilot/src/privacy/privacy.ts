import type { Screen } from '#screen';
import { apart, type Finding, keyOf, type Kind, KINDS } from './finding.ts';
import { Folded } from './fold.ts';
import { KnownValues } from './known.ts';
import { boxesIn, labelledIn, loneDigit } from './neighbours.ts';
import { findShapes, nationalPart } from './shapes.ts';
import { findWorded } from './wording.ts';

const PLACEHOLDER = new RegExp(`<(${KINDS.join('|')})_(\\d+)>`, 'g');
const LOOKALIKE = new RegExp(`< ?(${KINDS.join('|')})_(\\d+)(?: ?>)?`, 'g');
/** Every value has a digit or an at sign, and so has every placeholder. */
const OF_INTEREST = /[\p{N}@＠﹫]/u;
/** For a digit of a code that is not yet whole. */
const HIDDEN_DIGIT = '•';
const REMEMBERED_LABELS = 5000;
const REMEMBERED_LENGTH = 2000;

/** The personal data of one task, and the placeholders that a model sees in its place. */
export class Privacy {
  readonly #values = new Map<string, string>();
  readonly #placeholders = new Map<string, string>();
  readonly #counts = new Map<Kind, number>();
  readonly #known = new KnownValues();
  /** Each read of a screen has mostly the labels of the last. */
  readonly #masked = new Map<string, string>();
  /** What stands for each digit in the boxes of the screen that was learned last. */
  readonly #boxed = new Map<string, string>();

  constructor(saved: [placeholder: string, value: string][] = []) {
    for (const [placeholder, value] of saved) {
      const [[whole, kind, number] = []] = placeholder.matchAll(PLACEHOLDER);
      if (whole !== placeholder) throw new Error('Saved personal data has an entry with no placeholder');
      this.#keep(kind as Kind, Number(number), value);
    }
  }

  /** Only for text that has no placeholders yet: any that it seems to have are made harmless. */
  mask(text: string): string {
    return this.#boxed.get(loneDigit(text)) ?? this.#mask(text, (value) => value);
  }

  restore(text: string): string {
    return text.replace(PLACEHOLDER, (placeholder) => this.#values.get(placeholder) ?? placeholder);
  }

  /** The first placeholder that has no value. */
  unknownIn(text: string): string | undefined {
    return text.match(PLACEHOLDER)?.find((placeholder) => !this.#values.has(placeholder));
  }

  /** Call it on a screen before masking its labels: some are private only because of their neighbours. */
  learn({ windows, toasts }: Screen): void {
    for (const toast of toasts) this.#mask(toast, ungrouped);
    for (const window of windows) {
      for (const { text, desc, hint, password } of window.elements)
        for (const label of [password ? '' : text, desc, hint]) this.#mask(label, ungrouped);
      const isOpen = (label: string): boolean => this.#mask(label, ungrouped) === label;
      for (const { kind, value } of labelledIn(window, isOpen)) this.#placeholderOf(kind, ungrouped(value));
    }
    this.#boxed.clear();
    for (const { digits, whole, forCode } of windows.flatMap(boxesIn)) {
      if (!forCode && !this.#placeholders.has(digits)) continue;
      const standIn = whole ? this.#placeholderOf('code', digits) : HIDDEN_DIGIT;
      for (const digit of digits) this.#boxed.set(digit, standIn);
    }
  }

  /** Whether `mask` would hide some of it. It remembers nothing. */
  isPrivate(label: string): boolean {
    if (this.#boxed.has(loneDigit(label))) return true;
    return OF_INTEREST.test(label) && this.#find(new Folded(label).text).length > 0;
  }

  /** It holds the values themselves. */
  toJSON(): [placeholder: string, value: string][] {
    return [...this.#values];
  }

  /** `typed` gives the form in which a new value is kept. */
  #mask(text: string, typed: (value: string) => string): string {
    if (!OF_INTEREST.test(text)) return text;
    const remembered = this.#masked.get(text);
    if (remembered !== undefined) return remembered;

    const folded = new Folded(text);
    const replacements = (): { start: number; end: number; by: string }[] =>
      this.#find(folded.text).map(({ kind, start, end }) => {
        const value = folded.cased.slice(start, end);
        return {
          start,
          end,
          by: this.#placeholderOf(kind, kind === 'code' ? ungrouped(value) : typed(value)),
        };
      });
    const count = this.#values.size;
    let parts = replacements();
    // A new value may be in the same text again, without its context.
    if (this.#values.size > count) parts = replacements();
    const masked = folded.replace(parts, defused);

    if (this.#masked.size >= REMEMBERED_LABELS) this.#masked.clear();
    if (text.length <= REMEMBERED_LENGTH) this.#masked.set(text, masked);
    return masked;
  }

  #find(text: string): Finding[] {
    const found = apart([...this.#known.find(text), ...findShapes(text), ...findWorded(text)]);
    return found.map((each) => (each.kind === 'phone' ? this.#lessCountry(text, each) : each));
  }

  /** A number that was typed without its country and is shown with it reads "+86 <phone_1>", so it is seen to be the same. */
  #lessCountry(text: string, phone: Finding): Finding {
    const value = text.slice(phone.start, phone.end);
    const national = nationalPart(value);
    if (!national || !this.#placeholders.has(national) || this.#placeholders.has(keyOf(value))) return phone;
    const tail = new RegExp(`(?:\\((?=\\d+\\)))?(?:\\d\\D*){${national.length}}$`);
    return { ...phone, start: phone.start + value.search(tail) };
  }

  #placeholderOf(kind: Kind, value: string): string {
    const known = this.#placeholders.get(keyOf(new Folded(value).text));
    return known ?? this.#keep(kind, (this.#counts.get(kind) ?? 0) + 1, value);
  }

  #keep(kind: Kind, number: number, value: string): string {
    const placeholder = `<${kind}_${number}>`;
    const key = keyOf(new Folded(value).text);
    this.#counts.set(kind, Math.max(number, this.#counts.get(kind) ?? 0));
    this.#values.set(placeholder, value);
    this.#placeholders.set(key, placeholder);
    if (kind !== 'email') this.#known.add(kind, key);
    const national = kind === 'phone' ? nationalPart(value) : undefined;
    if (national) for (const form of [national, `0${national}`]) this.#known.add(kind, form);
    if (this.#masked.size > 0) this.#masked.clear();
    return placeholder;
  }
}

/** A screen groups digits for the eye, and a field may have no room for that. The 0 of "+44 (0)20" is not dialled. */
function ungrouped(value: string): string {
  return /[a-z@]|\(0\)/i.test(value) ? value : value.replace(/[^+\d]/g, '');
}

/** Otherwise an app could have a value typed by showing its placeholder to be copied. */
function defused(text: string): string {
  if (!/[<＜﹤]/.test(text)) return text;
  const folded = new Folded(text);
  const parts = [...folded.text.matchAll(LOOKALIKE)].map(({ index, 0: whole, 1: kind, 2: number }) => ({
    start: index,
    end: index + whole.length,
    by: `[${kind} ${number}]`,
  }));
  return folded.replace(parts);
}
