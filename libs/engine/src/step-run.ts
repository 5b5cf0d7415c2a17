import { type Bounds, describeDuration, type Point, type Start } from '#contracts';
import type { Screen } from '#screen';
import { type Control, type Device, DeviceFault, type Input } from './device.ts';
import type { Observer, Wait } from './observer.ts';
import type { Redactor } from './redactor.ts';

export const DEFAULT_WAIT_MS = 10_000;

/** What lasts from one step to the next. */
export interface Stage {
  device: Device;
  observer: Observer;
  redactor: Redactor;
  /** What the next launch does. */
  start: Start;
  screenshots: boolean;
}

/** One step as it runs: what an action may do, and what it has to tell. */
export class StepRun {
  readonly stage: Stage;
  readonly control: Control;
  /** The step's own `timeout_ms`. */
  readonly timeoutMs: number | undefined;
  readonly notes = new Set<string>();
  target: Bounds | undefined;
  touch: Point | undefined;
  sentInput = false;
  lostReply = false;
  /** Called when an action has found its place, just before the input that ends it. */
  onAimed: (() => Promise<void>) | undefined;

  constructor(stage: Stage, control: Control, timeoutMs: number | undefined) {
    this.stage = stage;
    this.control = control;
    this.timeoutMs = timeoutMs;
  }

  get waitMs(): number {
    return this.timeoutMs ?? DEFAULT_WAIT_MS;
  }

  async until<Value>(wait: Omit<Wait<Value>, 'timeoutMs'>): Promise<Value> {
    const { observer } = this.stage;
    const timed = { ...wait, timeoutMs: this.waitMs };
    // Two pages may both say "Next".
    if (observer.heldBefore(timed)) await this.#awaitEffect();
    return observer.until(timed, this.control.signal);
  }

  /** The screen once the last input has played out, for an input that has no target to wait for. */
  async settle(): Promise<Screen> {
    await this.#awaitEffect();
    const { screen, rested } = await this.stage.observer.rest(this.control.signal);
    if (!rested) this.notes.add('The screen never came to rest');
    return screen;
  }

  async #awaitEffect(): Promise<void> {
    const { observer } = this.stage;
    const last = observer.lastInput;
    if (last?.effect !== 'awaited' || (await observer.effect(this.control.signal))) return;
    this.notes.add(`The ${last.input.kind} before this had no visible effect`);
  }

  /** Sends the input that the action is for. Its evidence is the screen that it was aimed at. */
  async act(input: Input): Promise<void> {
    await this.onAimed?.();
    await this.send(input);
  }

  async send(input: Input): Promise<void> {
    const { device, observer } = this.stage;
    let lost: DeviceFault | undefined;
    try {
      await device.send(input, this.control);
    } catch (error) {
      if (!(error instanceof DeviceFault && error.kind === 'lost_reply')) throw error;
      lost = error;
    }
    this.sentInput = true;
    observer.sent(input);
    if (!lost) return;

    // It may have arrived, so it is never sent again. Only its effect can tell.
    this.lostReply = true;
    const waitMs = Math.max(this.waitMs, DEFAULT_WAIT_MS);
    const what = `The reply to the ${input.kind} was lost (${lost.message})`;
    if (!(await observer.effect(this.control.signal, waitMs))) {
      throw new DeviceFault('lost_reply', `${what}, and nothing changed in ${describeDuration(waitMs)}`);
    }
    this.notes.add(`${what}. It was not sent again`);
  }
}
