import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  MAX_WAIT_MS,
  type ModelAnswer,
  type ModelChoice,
  type ModelFault,
  type ModelRequest,
  type ModelSettings,
  type Probe,
  type Reply,
} from '#contracts';
import { cacheKeyOf, chooseModel, transportOf } from './choice.ts';
import { connectionFailure, Failure } from './failure.ts';
import type { Call, Line } from './line.ts';
import { probe } from './probe.ts';
import type { SocketLimits } from './socket-line.ts';
import { Tally } from './tally.ts';

export interface RelayOptions {
  /** Hears of each 429, so that other relays can be held back too. */
  onBackOff?: (untilEpochMs: number) => void;
  sockets?: Partial<SocketLimits>;
}

type Asking = (request: ModelRequest, ask: () => Promise<ModelAnswer>) => Promise<ModelAnswer>;

interface Task {
  id: string;
  choice?: ModelChoice;
  /** Awaited as a wait for the rate limit begins and as it ends. It must not reject. */
  onHeld?: (held: boolean) => Promise<void>;
}

const MAX_MESSAGE = 600;

/** The SDK takes a while to load, and many farms never ask a model. */
async function openLine(settings: ModelSettings, limits: RelayOptions['sockets']): Promise<Line> {
  const transport = transportOf(settings);
  if (transport === 'websocket') return new (await import('./socket-line.ts')).SocketLine(settings, limits);
  return new (await import('./http-line.ts')).HttpLine(settings, transport);
}

/** Asks a model, and is the one place where a request is tried again. */
export class Relay {
  readonly settings: ModelSettings;
  readonly #options: RelayOptions;
  /** The requests in flight, each with its task's id. */
  readonly #asking = new Map<AbortController, string>();
  /** The models that have refused a required tool call. */
  readonly #unwilling = new Set<string>();
  #line: Promise<Line> | undefined;
  #heldUntil = 0;
  #closed = false;

  constructor(settings: ModelSettings, options: RelayOptions = {}) {
    this.settings = settings;
    this.#options = options;
  }

  /** How much longer requests wait for the provider's rate limit. */
  get heldMs(): number {
    return Math.max(0, this.#heldUntil - Date.now());
  }

  /** No request starts before then. */
  backOff(untilEpochMs: number): void {
    if (untilEpochMs > this.#heldUntil) this.#heldUntil = Math.min(untilEpochMs, Date.now() + MAX_WAIT_MS);
  }

  /** Never rejects. */
  ask(request: ModelRequest, task: Task, signal: AbortSignal): Promise<ModelAnswer> {
    return this.#ask(request, task, signal, true);
  }

  /** Each of its requests is made by `through`. */
  async probe(signal: AbortSignal, through: Asking = (_request, ask) => ask()): Promise<Probe> {
    const task = { id: randomUUID() };
    try {
      return await probe(this.settings, (request) =>
        through(request, () => this.#ask(request, task, signal, false)),
      );
    } finally {
      this.release(task.id);
    }
  }

  /** Interrupts the task's requests, and closes its sockets. */
  release(taskId: string): void {
    for (const [asking, id] of this.#asking) if (id === taskId) asking.abort();
    this.#withLine((line) => line.release(taskId));
  }

  /** Interrupts every request, now and later. */
  close(): void {
    this.#closed = true;
    for (const asking of this.#asking.keys()) asking.abort();
    this.#withLine((line) => line.close());
  }

  #withLine(use: (line: Line) => void): void {
    // A line that did not open has nothing to close, and each request was told why.
    void this.#line?.then(use, () => undefined);
  }

  async #ask(request: ModelRequest, task: Task, signal: AbortSignal, patient: boolean): Promise<ModelAnswer> {
    const { model, effort } = chooseModel(this.settings, request, task.choice);
    const tally = new Tally();
    const call = {
      request,
      taskId: task.id,
      model,
      effort,
      cacheKey: cacheKeyOf(task.id, request.role, model),
      requiresCall: !this.#unwilling.has(model),
      tally,
    };
    const asking = new AbortController();
    const interrupt = (): void => asking.abort();
    if (signal.aborted || this.#closed) interrupt();
    signal.addEventListener('abort', interrupt);
    this.#asking.set(asking, task.id);

    const outcome = await this.#persist(call, task, asking.signal, patient).then(
      (reply) => ({ reply }),
      (error: unknown) => ({
        fault: this.#faultOf(
          asking.signal.aborted
            ? new Failure('interrupted', 'The wait for its answer was cut short')
            : connectionFailure(error),
          tally,
        ),
      }),
    );
    signal.removeEventListener('abort', interrupt);
    this.#asking.delete(asking);
    return { ...outcome, meter: tally.meter(model, transportOf(this.settings), this.settings.prices) };
  }

  /** Only a `patient` request waits, for a retry or for a rate limit to pass. */
  async #persist(call: Call, task: Task, signal: AbortSignal, patient: boolean): Promise<Reply> {
    const { images, retries = 5, retry_ms: retryMs = 10_000 } = this.settings;
    if (images === false && hasImages(call.request))
      throw new Failure('no_images', 'Images are switched off in the model settings');
    let left = patient ? retries : 0;
    let mayResend = true;
    for (;;) {
      signal.throwIfAborted();
      const line = await (this.#line ??= openLine(this.settings, this.#options.sockets));
      for (let held; (held = this.heldMs) > 0;) {
        if (!patient)
          throw new Failure(
            'limited',
            `The provider's rate limit holds for another ${Math.ceil(held / 1000)} s`,
          );
        await this.#waitOutLimit(task, call.tally, signal);
      }
      const outcome = await this.#try(line, call, signal);
      if (!(outcome instanceof Failure)) return outcome;
      if (outcome.kind === 'stale' && mayResend) {
        mayResend = false;
        continue;
      }
      if (outcome.kind === 'refused' && call.requiresCall && outcome.message.includes('tool_choice')) {
        this.#unwilling.add(call.model);
        call.requiresCall = false;
        continue;
      }
      if (outcome.kind === 'limited') this.#limit(outcome.waitMs);
      if (!['passing', 'limited', 'stale'].includes(outcome.kind) || left-- === 0) throw outcome;
      if (outcome.kind !== 'limited') await sleep(retryMs, undefined, { signal });
    }
  }

  async #waitOutLimit({ onHeld }: Task, tally: Tally, signal: AbortSignal): Promise<void> {
    const began = performance.now();
    await onHeld?.(true);
    try {
      while (this.heldMs > 0) await sleep(this.heldMs, undefined, { signal });
    } finally {
      tally.heldMs += performance.now() - began;
      await onHeld?.(false);
    }
  }

  async #try(line: Line, call: Call, signal: AbortSignal): Promise<Reply | Failure> {
    signal.throwIfAborted();
    const { request_ms: requestMs = 300_000 } = this.settings;
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), requestMs);
    call.tally.tries++;
    try {
      return await line.send(call, AbortSignal.any([signal, late.signal]));
    } catch (error) {
      if (late.signal.aborted)
        return new Failure('passing', `The reply did not end within ${requestMs / 1000} s`);
      const failure = connectionFailure(error);
      // Sending it again without images would change nothing.
      return failure.kind === 'no_images' && !hasImages(call.request)
        ? new Failure('refused', failure.message)
        : failure;
    } finally {
      clearTimeout(timer);
    }
  }

  #limit(waitMs = this.settings.rate_limit_ms ?? 60_000): void {
    this.backOff(Date.now() + Math.ceil(waitMs));
    try {
      this.#options.onBackOff?.(this.#heldUntil);
    } catch {
      // Other relays will meet the limit for themselves.
    }
  }

  #faultOf({ kind, message }: Failure, { tries }: Tally): ModelFault {
    const key = this.settings.api_key;
    // Providers quote a wrong key, whole or with its middle starred out.
    const safe = (key ? message.replaceAll(key, '[key]') : message)
      .slice(0, MAX_MESSAGE)
      .replace(/[\w-]+\*{3,}[\w-]*/g, '[key]')
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .toWellFormed();
    if (kind !== 'passing' && kind !== 'limited' && kind !== 'stale') return { kind, message: safe };
    return { kind: 'exhausted', message: tries > 1 ? `${tries} tries failed. ${safe}` : safe };
  }
}

function hasImages({ messages }: ModelRequest): boolean {
  return messages.some((message) => message.role === 'user' && message.images?.length);
}
