import {
  DEFAULT_LIMITS,
  type Claim,
  type Handover,
  type SteeringOrders,
  type SteeringReport,
} from '#contracts';
import { type Control, type Steering, type Untimed, withTimeLimit, outcomeOf } from '#engine';
import type { AttemptCalls } from './attempt-calls.ts';

/** What the farm's users want of one attempt: a pause, a resumption, or guidance for its model. */
export class FarmSteering implements Steering {
  readonly attended: boolean;
  pauseWanted = false;
  untimed: Untimed = (work) => work();
  /** Resolves once the steps so far are on the farm, to whether all of them arrived. */
  stored = (): Promise<boolean> => Promise.resolve(true);
  readonly #calls: AttemptCalls;
  readonly #pauseMs: number;
  readonly #taken = new Set<string>();
  #guidance: SteeringOrders['guidance'] = [];
  #news = new AbortController();
  #paused: (NonNullable<SteeringReport['paused']> & { resume: () => void }) | undefined;
  #syncing = Promise.resolve();

  constructor(calls: AttemptCalls, { interactive, case: source }: Claim) {
    this.#calls = calls;
    this.attended = interactive;
    this.#pauseMs = source.limits?.pause_ms ?? DEFAULT_LIMITS.pause_ms;
  }

  get news(): AbortSignal {
    return this.#news.signal;
  }

  /** Tells the farm where the attempt stands, and takes its orders. One that fails is made again at the next report. */
  sync(): Promise<void> {
    const exchange = async (): Promise<void> => {
      const paused = this.#paused;
      const orders = await this.#calls.steering({
        taken: [...this.#taken],
        paused: paused && { handover: paused.handover, why: paused.why },
      });
      this.pauseWanted = orders.pause;
      this.#guidance = orders.guidance.filter(({ id }) => !this.#taken.has(id));
      this.#announce();
      if (!paused) return;
      // Said again after a resumption, it would pause the task anew.
      paused.why = undefined;
      if (!orders.pause) paused.resume();
    };
    return (this.#syncing = this.#syncing.then(exchange).catch(() => undefined));
  }

  takeGuidance(): string[] {
    const taken = this.#guidance.splice(0);
    for (const { id } of taken) this.#taken.add(id);
    this.#announce();
    if (taken.length > 0) void this.sync();
    return taken.map(({ text }) => text);
  }

  pause(handover: Handover | undefined, control: Control, why?: string): Promise<void> {
    const wait = async ({ signal }: Control): Promise<void> => {
      // A later attempt must not build on a trace with gaps.
      const whole = await this.stored();
      signal.throwIfAborted();
      await new Promise<void>((resume, reject) => {
        this.#paused = { handover: whole ? handover : undefined, why, resume };
        signal.addEventListener('abort', () => reject(signal.reason as Error));
        void this.sync();
      });
    };
    // The farm must hear that input goes on, unless the attempt was cut off and its handover may still be wanted.
    const leave = async (): Promise<void> => {
      if (control.signal.aborted && outcomeOf(control.signal.reason).verdict !== 'failed') return;
      this.#paused = undefined;
      await this.sync();
    };
    return this.untimed(() =>
      withTimeLimit(control, this.#pauseMs, 'A pause that keeps its device', wait).finally(leave),
    );
  }

  #announce(): void {
    if (this.pauseWanted || this.#guidance.length > 0) this.#news.abort();
    else if (this.#news.signal.aborted) this.#news = new AbortController();
  }
}
