import {
  clip,
  describeStep,
  type Outcome,
  type Step,
  type StepRecord,
  actionsOf,
  isAssertion,
} from '#contracts';
import type { Evidence } from './evidence.ts';
import { outcomeOf } from './outcome.ts';
import type { StepEnd } from './run-step.ts';

/** A step's record with its evidence. Secrets are already out of both. */
export interface StepResult {
  record: StepRecord;
  tree?: string;
  jpeg?: Uint8Array;
}

export type Whereabouts = Pick<StepRecord, 'place' | 'teardown'> & { within: string[] };

/** Why a list of steps ended early. */
export interface Stop {
  error: unknown;
  record?: StepRecord;
}

/** A run's records, in order, and the verdict that they add up to. */
export class Journal {
  readonly records: StepRecord[] = [];
  readonly #onStep: (result: StepResult) => void;
  #reported = Promise.resolve();
  /** Set once an input's reply is lost. From then on, a failure may be the farm's. */
  #inDoubt = false;
  /** The first assertion that was let off. */
  #unseen: string | undefined;
  #retries = 0;
  /** Whether an assertion has held, or the case has none. */
  #asserted: boolean;

  constructor(steps: Step[], onStep: (result: StepResult) => void) {
    this.#asserted = !steps.some(asserts);
    this.#onStep = onStep;
  }

  add(step: Step, { place, teardown, within }: Whereabouts, end: StepEnd): StepRecord {
    const record: StepRecord = {
      index: this.records.length,
      place,
      within: within.length > 0 ? within.map((label) => clip(label, 300)) : undefined,
      teardown,
      summary: clip(describeStep(step)),
      ...end.report,
    };
    this.records.push(record);
    this.#inDoubt ||= end.lostReply === true;
    this.#asserted ||= end.asserted === true && !teardown;
    if (end.missed && asserts(step) && !end.asserted) this.letOff(record);
    this.#reported = this.#reported.then(async () => this.#onStep(await withEvidence(record, end.evidence)));
    return record;
  }

  addUnrun(step: Step, where: Whereabouts): void {
    const report = {
      receipt: 'not_run',
      started_at: new Date().toISOString(),
      duration_ms: 0,
      notes: [],
    } satisfies StepEnd['report'];
    this.add(step, where, { report });
  }

  letOff(record: StepRecord): void {
    this.#unseen ??= nameOf(record);
  }

  retried(): void {
    this.#retries++;
  }

  get inDoubt(): boolean {
    return this.#inDoubt;
  }

  /** Resolves once every step has been reported. */
  async outcome(stop: Stop | undefined): Promise<Outcome> {
    await this.#reported;
    return stop ? this.#stopped(stop) : this.#concluded();
  }

  #stopped({ error, record }: Stop): Outcome {
    const outcome = outcomeOf(error);
    if (!record) return outcome;
    const shown = record.on_screen?.slice(0, 20).map((label) => `"${clip(label, 60)}"`);
    const screen = shown ? ` On the screen (${record.screen?.app}): ${shown.join(', ') || 'no text'}.` : '';
    const taps = record.completed_taps === undefined ? '' : ` Taps completed: ${record.completed_taps}.`;
    const reason = `${nameOf(record)}: ${clip(record.error ?? '', 1500)}.${taps}${screen}`;
    // A crash is the app's, whatever became of an input.
    if (outcome.verdict !== 'failed' || !this.#inDoubt || record.log !== undefined)
      return { ...outcome, reason: clip(reason) };
    const doubt = 'The reply to an input was lost, so the app may not be at fault.';
    return { verdict: 'blocked', reason: clip(`${doubt} ${reason}`), transient: true };
  }

  /** Nothing stopped the run. It is a pass only if what the case asserts was seen. */
  #concluded(): Outcome {
    const inconclusive = (reason: string): Outcome => ({ verdict: 'inconclusive', reason, transient: false });
    if (this.#unseen !== undefined)
      return inconclusive(
        `${this.#unseen} is optional, and what it expects was not seen. For something that may not come, use wait_for`,
      );
    const done = this.records.filter(({ receipt }) => receipt === 'done' || receipt === 'unknown');
    if (done.every(({ teardown }) => teardown)) return inconclusive('Every step was skipped');
    if (!this.#asserted)
      return inconclusive('Its conditions left out every assertion, so nothing was checked');
    const count = (receipt: string): number =>
      this.records.filter((record) => record.receipt === receipt).length;
    const remarks = [
      `${done.length} ${done.length === 1 ? 'step' : 'steps'} done`,
      count('skipped') > 0 && `${count('skipped')} skipped`,
      count('failed') > 0 && `${count('failed')} failed in blocks that allow it`,
      this.#retries > 0 && `${this.#retries} ${this.#retries === 1 ? 'retry' : 'retries'}`,
    ];
    return { verdict: 'passed', reason: remarks.filter(Boolean).join(', '), transient: false };
  }
}

/** Whether the step, or any in its block, asserts something. */
export function asserts(step: Step): boolean {
  return actionsOf(step).some(isAssertion) || (step.steps?.some(asserts) ?? false);
}

function nameOf({ place, teardown, within = [], summary }: StepRecord): string {
  const around = [...(teardown ? ['teardown'] : []), ...within].map((label) => `${clip(label, 100)}: `);
  return `Step ${place} (${clip(around.join('') + summary, 600)})`;
}

async function withEvidence(record: StepRecord, evidence: Evidence | undefined): Promise<StepResult> {
  const image = await evidence?.image;
  if (!evidence || !image) return { record, tree: evidence?.tree };
  if (typeof image === 'string')
    return { record: { ...record, notes: [...record.notes, clip(image)] }, tree: evidence.tree };
  return {
    record: { ...record, screenshot_at: image.takenAt.toISOString() },
    tree: evidence.tree,
    jpeg: image.jpeg,
  };
}
