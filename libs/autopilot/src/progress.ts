import { Halt } from '#engine';

/** Failures of one kind in a row, after which something else is tried. */
const PATIENCE = 3;
/** The same action on the same screen. */
const MAX_REPEATS = 5;
/** Turns that show no screen that is new. Going back through known pages takes a few. */
const MAX_STALE_TURNS = 12;

/** Notices a pilot that is getting nowhere, and says when the fallback model should take over. */
export class Progress {
  readonly #screens = new Set<string>();
  readonly #tries = new Map<string, number>();
  #screen = '';
  #staleTurns = 0;
  #failures = 0;
  #invalidTurns = 0;

  /** After three failed actions the pilot gets a fresh look, and only if it fails again, the fallback. */
  get needsFallback(): boolean {
    return this.#invalidTurns >= PATIENCE || this.#failures > PATIENCE;
  }

  get needsFreshLook(): boolean {
    return this.#failures === PATIENCE;
  }

  /** Call it once a turn, with the whole screen as text. */
  saw(text: string): void {
    // References and clocks differ between two visits to the same screen.
    this.#screen = text.replace(/^(?:e\d+ )+|\d+:\d\d(?::\d\d)?/gm, '');
    this.#staleTurns = this.#screens.has(this.#screen) ? this.#staleTurns + 1 : 0;
    this.#screens.add(this.#screen);
    if (this.#staleTurns >= MAX_STALE_TURNS)
      throw stuck(`nothing new came on the screen in ${MAX_STALE_TURNS} turns`);
  }

  /** The user has stepped in, so what went before says nothing of what comes. */
  forgive(): void {
    this.#tries.clear();
    this.#staleTurns = this.#failures = this.#invalidTurns = 0;
  }

  /** Call it before an action. Gives a warning for the model, once the action has been tried here before. */
  trying(action: string): string | undefined {
    const key = `${action}\n${this.#screen}`;
    const tries = (this.#tries.get(key) ?? 0) + 1;
    this.#tries.set(key, tries);
    if (tries >= MAX_REPEATS) throw stuck(`it came to ${action} on the same screen ${MAX_REPEATS} times`);
    return tries >= PATIENCE
      ? `You have done this on this screen ${tries} times. Try another way, or finish.`
      : undefined;
  }

  acted(problem: string | undefined): void {
    this.#failures = problem === undefined ? 0 : this.#failures + 1;
    if (this.#failures > PATIENCE * 2)
      throw stuck(`${this.#failures} actions failed in a row. The last: ${problem}`);
  }

  answered(problem: string | undefined): void {
    this.#invalidTurns = problem === undefined ? 0 : this.#invalidTurns + 1;
    if (this.#invalidTurns >= PATIENCE * 2)
      throw stuck(`it gave no valid tool call in ${this.#invalidTurns} turns. The last: ${problem}`);
  }
}

function stuck(why: string): Halt {
  return new Halt('blocked', `The autopilot is stuck: ${why}`);
}
