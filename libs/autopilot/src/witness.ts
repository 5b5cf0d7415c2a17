import { clip, type StepRecord } from '#contracts';
import { sameLook, type Screen } from '#screen';
import type { Eyes } from './eyes.ts';

const MAX_PASSING_LINES = 80;
export const NOW = 'Now:';
export const WRITTEN = '(written by the test)';
/** The quoted value of a field, or a line that a step has read. */
const VALUE = /^(?:field(?: .*)? =|output) "((?:[^"\\]|\\.)*)"/;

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
  /** What the pilot has typed or put in a file, masked. It could plant its own evidence that way. */
  readonly written: string[] = [];
  isFresh: (toast: string) => boolean = () => false;
  readonly #eyes: Eyes;
  readonly #keepsFlashes: boolean;
  /** Since the last step ended. */
  readonly #toasts = new Set<string>();
  #flashes: Screen[] = [];
  #lastSeen: Screen | undefined;

  constructor(eyes: Eyes, keepsFlashes: boolean) {
    this.#eyes = eyes;
    this.#keepsFlashes = keepsFlashes;
  }

  see(screen: Screen): void {
    if (!this.#eyes.mayUse(screen)) return;
    this.#lastSeen = screen;
    for (const toast of screen.toasts) if (this.isFresh(toast)) this.#toasts.add(toast);
    const last = this.#flashes.at(-1);
    if (this.#keepsFlashes && !(last && sameLook(last, screen)))
      this.#flashes = [...this.#flashes, screen].slice(-200);
  }

  stepped(record: StepRecord, screen: Screen | undefined): void {
    const { place, summary, receipt, error, notes, output, shows, judgement } = record;
    // The screen comes first, since some values are known as private only by their neighbours there.
    const seen = screen
      ? this.#linesOn(screen, shows === 'before' ? 'Just before its input:' : 'At its end:')
      : [];
    const masked = (text: string, most: number): string => clip(this.#eyes.mask(text), most);
    // One judgement must not be the evidence for the next.
    const remarks = judgement ? [] : [error, ...notes].filter((remark) => remark !== undefined);
    const heading = [
      `${masked(summary, 300)}: ${receipt}`,
      ...remarks.map((remark) => JSON.stringify(masked(remark, 400))),
    ].join('; ');
    const read = output === undefined ? [] : masked(output, 4000).split('\n');
    const lines = [...read.map((line) => `output ${JSON.stringify(line)}`), ...seen];
    this.exhibits.push({ step: place, heading, shown: this.#marked(lines) });
    this.#forgetOldToasts();
    this.#flashes = [];
  }

  #forgetOldToasts(): void {
    for (const toast of this.#toasts) if (!this.isFresh(toast)) this.#toasts.delete(toast);
  }

  /** The screen that a step which has not ended yet is judged on. */
  now(step: string, screen: Screen): Exhibit {
    this.#forgetOldToasts();
    return { step, heading: 'the last screen', shown: this.#marked(this.#linesOn(screen, NOW)) };
  }

  /** What the last input led to, which is in no step's own exhibit yet. */
  atPause(): Exhibit[] {
    const shown = this.#lastSeen && this.#marked(this.#linesOn(this.#lastSeen, 'At the pause:'));
    return shown ? [{ step: 'pause', heading: 'the task was paused', shown }] : [];
  }

  #linesOn(screen: Screen, when: string): string[] {
    const linesOf = (each: Screen): string[] =>
      this.#eyes
        .describe(each, { aside: true })
        .split('\n')
        .map((line) => line.replace(/^(?:e\d+ )+/, ''))
        .filter((line) => !line.startsWith('toast '));
    const lines = linesOf(screen);
    const passing = new Set(this.#flashes.slice(1).flatMap((flash) => linesOf(flash).slice(1)));
    for (const line of lines) passing.delete(line);
    const gone = [...passing].slice(0, MAX_PASSING_LINES);
    for (const toast of this.#toasts)
      (screen.toasts.includes(toast) ? lines : gone).push(`toast ${JSON.stringify(this.#eyes.mask(toast))}`);
    return [...(gone.length > 0 ? ['Seen on the way, and gone:', ...gone] : []), when, ...lines];
  }

  #marked(lines: string[]): string {
    const written = this.written.flatMap((text) => [text, ...text.split('\n')]).map(gist);
    const isWritten = (line: string): boolean => {
      const shown = VALUE.exec(line)?.[1] ?? '';
      const value = gist(shown);
      return (
        value !== '' &&
        written.some((text) => (shown.endsWith('…') ? text.startsWith(value) : text === value))
      );
    };
    return lines.map((line) => (isWritten(line) ? `${line} ${WRITTEN}` : line)).join('\n');
  }

  recall(step: string): string {
    const found = this.exhibits.filter((exhibit) => exhibit.step === step.trim()).at(-1);
    return found ? present(found) : `There is no step ${JSON.stringify(clip(step, 50))}`;
  }
}

export function present({ step, heading, shown }: Exhibit): string {
  return `Step ${step}, ${heading}\n${shown}`;
}

/** As much of a text as survives quoting, a field's own formatting and a cut. */
function gist(text: string): string {
  return text.toLowerCase().replace(/\\n|[^\p{L}\p{N}]/gu, '');
}
