import type { Target } from '#contracts';
import { changeBetween, sameLook, type Screen, type Sighting } from '#screen';
import type { Input } from './device.ts';
import { showsEffect } from './effect.ts';
import type { Read, Reader } from './reader.ts';
import { Toasts } from './toasts.ts';

/** How long an input gets to show an effect, where nothing else tells the old screen from the new. */
const EFFECT_MS = 1000;
/** A read that ended longer ago than this decides nothing. */
const FRESH_MS = 100;
/** Some screens never stand still. */
const SETTLE_MS = 1500;

export interface Wait<Value> {
  /** What it takes to be there, or not there. */
  targets?: Target[];
  look(screen: Screen): Sighting<Value>;
  /** Whether two reads in a row show the same. */
  agree(earlier: Value, later: Value, screens: [earlier: Screen, later: Screen]): boolean;
  /** Whether one read of this is enough. It never is while the old screen could be what shows it. */
  decisive?(value: Value): boolean;
  /** It is no sign of an old screen that this held before the last input. */
  mayHaveHeld?: boolean;
  /** Whether this is the very place that the last input touched. */
  again?(value: Value, last: Input): boolean;
  /** How long the reads must go on agreeing. */
  steadyMs?: number;
}

export type Waited<Value> = { value: Value; settled: boolean } | { why: () => string };

export interface WaitOptions {
  timeoutMs: number;
  signal: AbortSignal;
  /** Deals with whatever is in the way on this screen, and tells whether there was anything. */
  interrupt?: (screen: Screen) => Promise<boolean>;
}

interface LastInput {
  input: Input;
  /** The screen that it was sent to, for as long as that could be taken for its result. */
  before: Screen | undefined;
  at: number;
}

/** Holds the rules for which reads may be believed. */
export class Observer {
  /** The newest read, however old. It is evidence, and decides nothing. */
  lastSeen: Screen | undefined;
  lastInput: LastInput | undefined;
  onRead: ((screen: Screen) => void) | undefined;
  readonly toasts = new Toasts();
  readonly reader: Reader;
  /** The two newest reads begun since the last input returned. */
  #latest: Read | undefined;
  #previous: Read | undefined;
  /** The last input whose result a wait has seen. */
  #awaited: LastInput | undefined;

  constructor(reader: Reader) {
    this.reader = reader;
  }

  /** What was read may no longer hold. */
  forget(): void {
    this.#latest = this.#previous = undefined;
  }

  /** The picture has not changed since before the newest read, which so stands for two fresh ones that agree. */
  stillHolds(): void {
    const now = performance.now();
    this.#latest = this.#previous = this.lastSeen && { screen: this.lastSeen, startedAt: now, endedAt: now };
    this.trustLastInput();
  }

  /** Call it once the input has returned. */
  sent(input: Input): void {
    // An app that was stopped or started has left nothing of its old screen behind.
    const before = ['launch', 'stop', 'clear'].includes(input.kind) ? undefined : this.lastSeen;
    this.lastInput = { input, before, at: performance.now() };
    this.toasts.fresh.clear();
    this.reader.hurry();
    this.forget();
  }

  /** The last input has done all that it will, though the screen need not show it. */
  trustLastInput(): void {
    if (this.lastInput) this.lastInput.before = undefined;
    this.#awaited = this.lastInput;
  }

  /** Whether the newest read gives no sign that the last input did anything. */
  get unmoved(): boolean {
    return this.lastSeen !== undefined && !this.#playedOut(this.lastSeen);
  }

  /** Whether it may be said that the last input did nothing. A line that came as the keyboard went proves little, but shows. */
  get unchanged(): boolean {
    const before = this.lastInput?.before;
    return (
      this.unmoved && !(before && this.lastSeen && changeBetween(before, this.lastSeen).added.length > 0)
    );
  }

  async current(signal: AbortSignal): Promise<Screen> {
    if (this.#latest && performance.now() - this.#latest.endedAt > FRESH_MS) this.forget();
    return this.#latest?.screen ?? this.read(signal);
  }

  /** The screen as the last input has left it. If no wait has seen that, this one waits, for a bounded time. */
  async outcome(signal: AbortSignal): Promise<Screen> {
    if (this.#awaited === this.lastInput) return this.current(signal);
    await this.until({ look: (value) => ({ value }), agree: sameLook }, { timeoutMs: SETTLE_MS, signal });
    return this.current(signal);
  }

  async read(signal: AbortSignal): Promise<Screen> {
    const read = await this.reader.read(signal);
    this.#previous = this.#latest;
    this.#latest = read;
    this.lastSeen = read.screen;
    this.toasts.see(read.screen.toasts, read.startedAt, read.endedAt);
    this.onRead?.(read.screen);
    return read.screen;
  }

  #playedOut(screen: Screen, again = false): boolean {
    const last = this.lastInput;
    return !last?.before || showsEffect(last.input, last.before, screen, again);
  }

  /** Whether the last input had had its time when the newest read began. */
  get #overdue(): boolean {
    return (this.#latest?.startedAt ?? -Infinity) >= (this.lastInput?.at ?? -Infinity) + EFFECT_MS;
  }

  /** Two pages may both say "Next". */
  heldBefore<Value>(wait: Wait<Value>): boolean {
    const before = this.lastInput?.before;
    return before !== undefined && !wait.mayHaveHeld && 'value' in wait.look(before);
  }

  async until<Value>(wait: Wait<Value>, options: WaitOptions): Promise<Waited<Value>> {
    const waited = await this.#until(wait, options);
    this.#awaited = this.lastInput;
    return waited;
  }

  async #until<Value>(
    wait: Wait<Value>,
    { timeoutMs, signal, interrupt }: WaitOptions,
  ): Promise<Waited<Value>> {
    let deadline = performance.now() + timeoutMs;
    const held = this.heldBefore(wait);
    let steadySince: number | undefined;
    // However slow the reads, what came in time gets its second look, and a miss takes two reads.
    let overtime = false;
    for (let screen = await this.current(signal); ; screen = await this.read(signal)) {
      const interruptedAt = performance.now();
      if (await interrupt?.(screen)) {
        deadline += performance.now() - interruptedAt;
        steadySince = undefined;
        this.forget();
        continue;
      }
      const now = wait.look(screen);
      const late = performance.now() >= deadline && this.#previous !== undefined;
      if (!('value' in now)) {
        steadySince = undefined;
        if (late) return now;
        continue;
      }

      const { value } = now;
      const again = this.lastInput && wait.again?.(value, this.lastInput.input);
      const suspect = held && !this.#overdue;
      if (suspect && !this.#playedOut(screen, again)) continue;
      if (!suspect && wait.decisive?.(value)) return { value, settled: true };

      const earlier = this.#previous;
      const was =
        earlier && (!suspect || this.#playedOut(earlier.screen, again)) && wait.look(earlier.screen);
      if (was && 'value' in was && wait.agree(was.value, value, [earlier.screen, screen])) {
        steadySince ??= earlier.endedAt;
        if ((this.#latest?.endedAt ?? 0) - steadySince >= (wait.steadyMs ?? 0))
          return { value, settled: true };
      } else steadySince = undefined;
      if (late && overtime) return { value, settled: false };
      overtime = late;
    }
  }
}
