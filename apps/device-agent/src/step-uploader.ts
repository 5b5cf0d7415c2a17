import type { StepUpload } from '#contracts';
import type { StepResult } from '#engine';
import type { AttemptCalls } from './attempt-calls.ts';

const BATCH_STEPS = 10;

/** Sends step records beside the run. Whatever comes during one request goes together in the next. */
export class StepUploader {
  count = 0;
  readonly #calls: AttemptCalls;
  readonly #waiting: StepUpload[] = [];
  #sending = Promise.resolve();
  #fault: unknown;

  constructor(calls: AttemptCalls) {
    this.#calls = calls;
  }

  add({ record, tree, jpeg }: StepResult): void {
    this.count++;
    this.#waiting.push({ record, tree, screenshot: jpeg && Buffer.from(jpeg).toString('base64') });
    this.#sending = this.#sending.then(async () => {
      const batch = this.#waiting.splice(0, BATCH_STEPS);
      if (batch.length > 0 && !this.#fault)
        await this.#calls.steps(batch).catch((error: unknown) => (this.#fault = error));
    });
  }

  /** Gives what stopped the uploads, if anything did. The API grants no pass to a trace with gaps. */
  async flush(): Promise<unknown> {
    await this.#sending;
    return this.#fault;
  }
}
