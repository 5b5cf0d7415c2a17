const ASCII = /^[\n -~]*$/;
const INVISIBLE = /^[\p{Cf}\p{Variation_Selector}]$/u;
const DASH = /^[\p{Pd}−]$/u;
/** The zeros of the Arabic, Persian, Devanagari, Bengali and Thai digits. */
const ZEROS = [0x6_60, 0x6_f0, 0x9_66, 0x9_e6, 0xe_50];

/** A label in the one form that the patterns know, with the way back to its own characters. */
export class Folded {
  /** With ASCII for full-width forms, digits, dashes and spaces, and nothing invisible. */
  readonly cased: string = '';
  /** The same in lower case. */
  readonly text: string;
  readonly #source: string;
  /** For each character here, where it starts and ends in the source. ASCII needs neither. */
  readonly #starts: number[] = [];
  readonly #ends: number[] = [];

  constructor(source: string) {
    this.#source = source;
    if (ASCII.test(source)) {
      this.cased = source;
    } else {
      let at = 0;
      for (const char of source) {
        const plain = plainOf(char);
        this.cased += plain;
        for (let unit = 0; unit < plain.length; unit++) {
          this.#starts.push(at);
          this.#ends.push(at + char.length);
        }
        at += char.length;
      }
    }
    // The dotted capital I is the one letter whose lower case is longer.
    this.text = this.cased.replaceAll('İ', 'I').toLowerCase();
  }

  /** The source with these parts, which are in order and apart, replaced. `rest` rewrites what lies between. */
  replace(
    parts: { start: number; end: number; by: string }[],
    rest: (between: string) => string = (between) => between,
  ): string {
    let [result, at] = ['', 0];
    for (const { start, end, by } of parts) {
      result += rest(this.#source.slice(at, this.#starts[start] ?? start)) + by;
      at = this.#ends[end - 1] ?? end;
    }
    return result + rest(this.#source.slice(at));
  }
}

function plainOf(char: string): string {
  const code = char.codePointAt(0) ?? 0;
  if (code === 10 || (code >= 32 && code < 127) || (code >= 0x4e_00 && code <= 0x9f_ff)) return char;
  if (INVISIBLE.test(char)) return '';
  if (DASH.test(char)) return '-';
  if (char.trim() === '') return ' ';
  const zero = ZEROS.find((first) => code >= first && code < first + 10);
  if (zero !== undefined) return String(code - zero);
  const narrow = char.normalize('NFKC');
  return narrow.length === 1 ? narrow : char;
}
