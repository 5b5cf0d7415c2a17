import type { Step } from '#contracts';
import { Tape } from '#engine';
import { type Element, type Private, type Screen, shortId } from '#screen';

export interface Entry {
  step: Step;
  /** The screen just before it, if that is known. */
  screen?: Screen;
  element?: Element;
}

/** The steps so far, of which the last can be taken back. */
export class Transcript {
  readonly #isPrivate: Private;
  /** `after` gives a step its effect. */
  readonly #entries: (Entry & { after?: Screen; taped?: Step })[] = [];
  /** Whether what the screen shows can still be put down to the last step. */
  #open = false;

  constructor(isPrivate: Private) {
    this.#isPrivate = isPrivate;
  }

  get entries(): readonly Entry[] {
    return this.#entries;
  }

  get steps(): Step[] {
    return this.#entries.map((entry) => {
      const { step, screen, element, after } = entry;
      if (entry.taped || !screen) return entry.taped ?? step;
      const tape = new Tape(this.#isPrivate);
      tape.add(step, { screen, element });
      if (after) tape.close(after);
      return (entry.taped = tape.steps[0] ?? step);
    });
  }

  add(entry: Entry): void {
    this.#entries.push(entry);
    this.#open = true;
  }

  /** The screen as the last step has left it. */
  see(screen: Screen): void {
    const last = this.#entries.at(-1);
    if (last && this.#open && last.after?.xml !== screen.xml)
      Object.assign(last, { after: screen, taped: undefined });
  }

  /** Puts one step in the place of those from `start` to `end`, both included. */
  replace(start: number, end: number, step: Step): void {
    this.#entries.splice(start, end - start + 1, { step });
  }

  close(): void {
    this.#open = false;
  }

  pop(): Entry | undefined {
    this.close();
    return this.#entries.pop();
  }

  /** A name for a field's value that no step uses yet, since a second value may differ from the first. */
  nameFor(field: Element): string {
    const words = [shortId(field), field.hint]
      .map((name) =>
        name
          .replaceAll(/(?<=[a-z])(?=[A-Z])/g, '_')
          .toUpperCase()
          .match(/[A-Z][A-Z\d]*/g)
          ?.join('_'),
      )
      .find(Boolean);
    const base = words?.slice(0, 50) ?? (field.password ? 'PASSWORD' : 'TEXT');
    const used = new Set(
      this.#entries.map(({ step }) => /^\$\{(?:secrets\.)?(\w+)\}$/.exec(step.input ?? '')?.[1]),
    );
    let name = base;
    for (let count = 2; used.has(name); count++) name = `${base}_${count}`;
    return name;
  }
}
