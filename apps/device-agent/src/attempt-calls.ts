import { setTimeout as sleep } from 'node:timers/promises';
import { FarmError, type Transport } from '#client';
import {
  API_LEASE_MS,
  type Beginning,
  type Claim,
  type Ending,
  type StepUpload,
  type SteeringOrders,
  type SteeringReport,
} from '#contracts';

const RETRY_MS = 500;

/** The API's calls for one attempt. Each is safe to repeat, and is repeated for as long as a lease could last. */
export class AttemptCalls {
  readonly #http: Transport;
  readonly #path: string;
  readonly #giveUp: AbortSignal;

  constructor(http: Transport, attemptId: string, giveUp: AbortSignal) {
    this.#http = http;
    this.#path = `/agent/attempts/${encodeURIComponent(attemptId)}`;
    this.#giveUp = giveUp;
  }

  claim(instance: string): Promise<Claim> {
    return this.#post('claim', { instance });
  }

  build(signal: AbortSignal): Promise<Response> {
    return this.#http.send('GET', `${this.#path}/build`, { signal });
  }

  begin(beginning: Beginning): Promise<void> {
    return this.#post('begin', beginning);
  }

  steps(steps: StepUpload[]): Promise<void> {
    return this.#post('steps', { steps });
  }

  steering(report: SteeringReport): Promise<SteeringOrders> {
    return this.#post('steering', report);
  }

  finish(ending: Ending): Promise<void> {
    return this.#post('finish', ending);
  }

  async #post<Result>(name: string, json?: object): Promise<Result> {
    const signal = AbortSignal.any([this.#giveUp, AbortSignal.timeout(API_LEASE_MS * 2)]);
    for (;;) {
      try {
        return await this.#http.json<Result>('POST', `${this.#path}/${name}`, { json, signal });
      } catch (error) {
        if (signal.aborted || !(error instanceof FarmError && error.transient)) throw error;
        await sleep(RETRY_MS);
      }
    }
  }
}

export function hasEnded(error: unknown): boolean {
  return error instanceof FarmError && error.code === 'attempt_ended';
}
