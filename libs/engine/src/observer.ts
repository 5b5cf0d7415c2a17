import { describeDuration } from '#contracts';
import { appWindows, sameContent, sameLayout, type Screen, type Sighting } from '#screen';
import { type Device, DeviceFault, type Input } from './device.ts';
import { StepFailure } from './outcome.ts';
import { pause } from './pause.ts';

/** Reads start at least two frames apart, so that two that agree show something that is still. */
const READ_INTERVAL_MS = 34;
/** How long an input gets to show an effect, where nothing else tells the old screen from the new. */
const EFFECT_MS = 1000;
/** How long a screen gets to come to rest before an input that has no target to watch. */
const REST_MS = 3000;
const UNREADABLE_MS = 30_000;

export interface Wait<Value> {
  /** Completes "Waited 10 s for …". */
  what: string;
  timeoutMs: number;
  look(screen: Screen): Sighting<Value>;
  /** Whether two reads in a row show the same. */
  agree(earlier: Value, later: Value): boolean;
  /** Whether one read of this is enough. It never is if the screen before the last input showed it too. */
  decisive?(value: Value): boolean;
  /** It is no sign of an old screen that this held before the last input. */
  mayHaveHeld?: boolean;
}

interface LastInput {
  input: Input;
  before: Screen | undefined;
  at: number;
  effect: 'awaited' | 'seen' | 'none';
}

/** Reads one device, and holds the rules for which reads may be believed. */
export class Observer {
  /** The newest read, however old. It is evidence, and decides nothing. */
  lastSeen: Screen | undefined;
  lastInput: LastInput | undefined;
  /** The two newest reads begun since the last input returned. */
  #latest: Screen | undefined;
  #previous: Screen | undefined;
  #readStartedAt = -Infinity;
  readonly #device: Device;

  constructor(device: Device) {
    this.#device = device;
  }

  /** Time has passed, so what was read may no longer hold. */
  forget(): void {
    this.#latest = this.#previous = undefined;
  }

  /** Call it once the input has returned. */
  sent(input: Input): void {
    // A restarted app has left nothing of its old screen behind.
    const before = input.kind === 'launch' ? undefined : this.lastSeen;
    this.lastInput = { input, before, at: performance.now(), effect: before ? 'awaited' : 'seen' };
    this.#readStartedAt = -Infinity;
    this.forget();
  }

  /** The last input has done all that it will, though the screen need not show it. */
  trustLastInput(): void {
    if (this.lastInput) this.lastInput.effect = 'seen';
  }

  async current(signal: AbortSignal): Promise<Screen> {
    return this.#latest ?? this.read(signal);
  }

  async read(signal: AbortSignal): Promise<Screen> {
    const screen = await this.#readWhole(signal);
    this.#previous = this.#latest;
    this.#latest = this.lastSeen = screen;
    const last = this.lastInput;
    if (last?.before && last.effect !== 'seen' && showsEffect(last.input, last.before, screen))
      last.effect = 'seen';
    return screen;
  }

  async #readWhole(signal: AbortSignal): Promise<Screen> {
    const giveUpAt = performance.now() + UNREADABLE_MS;
    for (;;) {
      await pause(this.#readStartedAt + READ_INTERVAL_MS - performance.now(), signal);
      this.#readStartedAt = performance.now();
      let why = 'no app has a window';
      try {
        const screen = await this.#device.readScreen(signal);
        if (appWindows(screen).length > 0) return screen;
      } catch (error) {
        if (!(error instanceof DeviceFault && error.kind === 'unreadable')) throw error;
        why = error.message;
      }
      if (performance.now() > giveUpAt) {
        throw new DeviceFault(
          'unreadable',
          `The screen could not be read for ${describeDuration(UNREADABLE_MS)}: ${why}`,
        );
      }
    }
  }

  /** Reads until the last input has changed the screen, or has had its time. Tells which. */
  async effect(signal: AbortSignal, withinMs: number = EFFECT_MS): Promise<boolean> {
    const last = this.lastInput;
    if (!last) return true;
    while (last.effect === 'awaited') {
      if (this.#readStartedAt >= last.at + withinMs) last.effect = 'none';
      else await this.read(signal);
    }
    return last.effect === 'seen';
  }

  /** Reads until nothing moves. A screen that never rests is given back as it is. */
  async rest(signal: AbortSignal): Promise<{ screen: Screen; rested: boolean }> {
    const giveUpAt = performance.now() + REST_MS;
    for (let screen = await this.current(signal); ; screen = await this.read(signal)) {
      if (!this.#previous) continue;
      const rested = sameLayout(this.#previous, screen);
      if (rested || performance.now() > giveUpAt) return { screen, rested };
    }
  }

  /** Whether the screen before the last input would have satisfied the wait too. */
  heldBefore<Value>(wait: Wait<Value>): boolean {
    const before = this.lastInput?.before;
    return before !== undefined && !wait.mayHaveHeld && 'value' in wait.look(before);
  }

  async until<Value>(wait: Wait<Value>, signal: AbortSignal): Promise<Value> {
    const deadline = performance.now() + wait.timeoutMs;
    const held = this.heldBefore(wait);
    // However slow the reads, what came in time gets its second look, and a miss takes two reads.
    let overtime = false;
    for (let screen = await this.current(signal); ; screen = await this.read(signal)) {
      const now = wait.look(screen);
      if ('value' in now) {
        if (!held && wait.decisive?.(now.value)) return now.value;
        const earlier = this.#previous && wait.look(this.#previous);
        if (earlier && 'value' in earlier && wait.agree(earlier.value, now.value)) return now.value;
      }
      if (performance.now() < deadline || !this.#previous) continue;
      if ('value' in now && !overtime) {
        overtime = true;
        continue;
      }
      const why = 'why' in now ? now.why() : 'it never held still';
      throw new StepFailure(`Waited ${describeDuration(wait.timeoutMs)} for ${wait.what}, but ${why}`);
    }
  }
}

function showsEffect(input: Input, before: Screen, after: Screen): boolean {
  const moves = input.kind === 'swipe' || input.kind === 'scroll';
  return !sameContent(before, after) || (moves && !sameLayout(before, after));
}
