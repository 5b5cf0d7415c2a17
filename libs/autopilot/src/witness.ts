import { type Citation, clip, type StepRecord } from '#contracts';
import { sameLook, type Screen } from '#screen';
import type { Eyes } from './eyes.ts';

const MAX_PASSING_LINES = 80;
/** Each character of a script without spaces, or a word, or a number with its separators. */
const TOKEN =
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}])[\p{L}\p{M}\p{N}_])+(?:[.,:]\d+)*/gu;
const QUOTED = /"(?:[^"\\]|\\.)*"/g;

/** What one step shows, as a model may read it. */
export interface Exhibit {
  step: string;
  /** What was done, and its receipt. It is the pilot's own doing, and so proves nothing. */
  heading: string;
  /** What the phone said. Only this can be cited. */
  shown: string;
}

/** Keeps the evidence of the whole run, masked, for the checker and for whoever has folded it away. */
export class Witness {
  readonly exhibits: Exhibit[] = [];
  readonly #eyes: Eyes;
  readonly #keepsFlashes: boolean;
  /** Since the last step ended. */
  readonly #toasts = new Set<string>();
  #flashes: Screen[] = [];

  constructor(eyes: Eyes, keepsFlashes: boolean) {
    this.#eyes = eyes;
    this.#keepsFlashes = keepsFlashes;
  }

  see(screen: Screen): void {
    if (!this.#eyes.mayUse(screen)) return;
    for (const toast of screen.toasts) this.#toasts.add(toast);
    const last = this.#flashes.at(-1);
    if (this.#keepsFlashes && !(last && sameLook(last, screen)))
      this.#flashes = [...this.#flashes, screen].slice(-200);
  }

  stepped(record: StepRecord, screen: Screen | undefined): void {
    const { place, summary, receipt, error, notes, output, shows, judgement } = record;
    // One judgement must not be the evidence for the next.
    const remarks = judgement ? [] : [error, ...notes].filter((remark) => remark !== undefined);
    const heading = [
      `${clip(summary, 300)}: ${receipt}`,
      ...remarks.map((remark) => JSON.stringify(clip(remark, 400))),
    ].join('; ');
    const lines =
      output === undefined
        ? []
        : clip(output, 4000)
            .split('\n')
            .map((line) => `output ${JSON.stringify(this.#eyes.mask(line))}`);
    const seen =
      screen && this.#shownOn(screen, shows === 'before' ? 'Just before its input:' : 'At its end:');
    this.exhibits.push({
      step: place,
      heading: this.#eyes.mask(heading),
      shown: [...lines, ...(seen ? [seen] : [])].join('\n'),
    });
    this.#toasts.clear();
    this.#flashes = [];
  }

  /** The screen that a step which has not ended yet is judged on. */
  now(step: string, screen: Screen): Exhibit {
    return { step, heading: 'the last screen', shown: this.#shownOn(screen, 'Now:') };
  }

  #shownOn(screen: Screen, when: string): string {
    const eyes = this.#eyes;
    const text = eyes.describe(screen, { aside: true });
    const bare = (line: string): string => line.replace(/^(?:e\d+ )+/, '');
    const known = new Set(text.split('\n').map(bare));
    const passing = [
      ...[...this.#toasts].map((toast) => `toast ${JSON.stringify(eyes.mask(toast))}`),
      ...this.#flashes
        .slice(1)
        .flatMap((flash) => eyes.describe(flash, { aside: true }).split('\n').slice(1)),
    ];
    const gone = [...new Set(passing.map(bare))]
      .filter((line) => !known.has(line))
      .slice(0, MAX_PASSING_LINES);
    return [
      ...(gone.length > 0 ? ['Seen on the way, and gone:', ...gone] : []),
      when,
      ...text.split('\n').map(bare),
    ].join('\n');
  }

  recall(step: string): string {
    const found = this.exhibits.filter((exhibit) => exhibit.step === step.trim()).at(-1);
    return found ? present(found) : `There is no step ${JSON.stringify(clip(step, 50))}`;
  }
}

export function present({ step, heading, shown }: Exhibit): string {
  return `Step ${step}, ${heading}\n${shown}`;
}

/** Whether one line of what that step shows has these words in a row, some of them the phone's own. */
export function isSupported({ step, quote }: Citation, exhibits: Exhibit[]): boolean {
  const wordsOf = (text: string): string[] =>
    text
      .replaceAll(String.raw`\n`, ' ')
      .normalize('NFKC')
      .toLowerCase()
      .match(TOKEN) ?? [];
  const words = wordsOf(quote.replace(/^\s*[+~]?\s*(?:e\d+ )+/, ''));
  return exhibits
    .filter((exhibit) => exhibit.step === step.trim())
    .flatMap(({ shown }) => shown.split('\n'))
    .some((line) => {
      if (!` ${wordsOf(line).join(' ')} `.includes(` ${words.join(' ')} `)) return false;
      const own = new Set(wordsOf(line.match(QUOTED)?.join(' ') ?? ''));
      return words.some((word) => own.has(word));
    });
}
