import { AGENT_LEASE_MS, type LeaseGrant } from '#contracts';
import { type Control, Halt } from '#engine';

/** A moment by both clocks: the monotonic one stands still while a laptop sleeps. */
export interface Moment {
  monotonic: number;
  wall: number;
}

export function now(): Moment {
  return { monotonic: performance.now(), wall: Date.now() };
}

/** A lease as the device agent holds it. ADB knows no fencing, so this is checked before each input. */
export class Hold implements Control {
  readonly grant: LeaseGrant;
  readonly #ended = new AbortController();
  #askedAt: Moment | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(grant: LeaseGrant) {
    this.grant = grant;
    this.#watch(AGENT_LEASE_MS);
  }

  get signal(): AbortSignal {
    return this.#ended.signal;
  }

  /** The term runs from when the renewal was asked for, so a slow answer cannot stretch it past the API's. */
  renew(askedAt: Moment): void {
    if (this.signal.aborted || askedAt.monotonic < (this.#askedAt?.monotonic ?? 0)) return;
    this.#askedAt = askedAt;
    this.#watch(this.#timeLeft());
  }

  permit(): void {
    // A timer can be late, as after a freeze. The clock cannot.
    if (this.#timeLeft() <= 0) this.#lapse();
    this.signal.throwIfAborted();
  }

  end(reason: Halt): void {
    clearTimeout(this.#timer);
    this.#ended.abort(reason);
  }

  cancel(): void {
    this.end(new Halt('inconclusive', 'It was cancelled'));
  }

  lose(why: string): void {
    this.end(new Halt('blocked', why, { transient: true }));
  }

  #lapse(): void {
    this.lose('The device agent could not renew its lease, and stopped');
  }

  #watch(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#lapse(), ms).unref();
  }

  #timeLeft(): number {
    if (!this.#askedAt) return 0;
    const { monotonic, wall } = now();
    return AGENT_LEASE_MS - Math.max(monotonic - this.#askedAt.monotonic, wall - this.#askedAt.wall);
  }
}
