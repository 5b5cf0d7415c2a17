import { escapeUTF8 } from 'entities/escape';

/** What XML 1.0 cannot hold, and the marks that would turn the text around them back to front. */
const UNFIT = /[^\P{Cc}\t\n]|[\uFFFE\uFFFF\u202A-\u202E\u2066-\u2069]/gu;

/** Text that every format can hold. A character that one could not is shown as U+FFFD. */
export function printable(text: string): string {
  return text.toWellFormed().replace(/\r\n?/g, '\n').replace(UNFIT, '\uFFFD');
}

export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, ' ').trim();
}

/** Markup that has been escaped already. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

type Part = Markup | string | number | false | null | undefined | Part[];

/** A template for XML and HTML, in which every value is text unless it came from this same template. */
export function markup(fixed: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(fixed.reduce((whole, piece, at) => whole + sourceOf(parts[at - 1]) + piece));
}

function sourceOf(part: Part): string {
  if (part instanceof Markup) return part.source;
  if (Array.isArray(part)) return part.map(sourceOf).join('');
  if (part === false || part === null || part === undefined) return '';
  return escapeUTF8(printable(String(part)));
}

/** In Latin letters, of which a Chinese character takes two. */
export function widthOf(text: string): number {
  return text.replace(/[\u2E80-\uFFEF]/g, '..').length;
}
