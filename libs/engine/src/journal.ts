import {
  clip,
  describeStep,
  type Outcome,
  type Step,
  type StepRecord,
  actionsOf,
  isAssertion,
  type Handover,
  type Receipt,
  callAsserts,
  describeCount,
} from '#contracts';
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
  /** Said before the record's own error. */
  lead?: string;
}

/** A run's records, in order, and the verdict that they add up to. */
export class Journal {
  readonly records: StepRecord[] = [];
  readonly #onStep: (result: StepResult) => void;
  /** Resolves once every step so far has been reported. */
  reported = Promise.resolve();
  /** Set once an input's reply is lost. From then on, a failure may be the farm's. */
  #inDoubt: boolean;
  /** Why the first assertion that was let off is no pass. */
  #unseen: string | undefined;
  /** A step has had another effect than the recorded one. Only assertions may follow it. */
  doubt: string | undefined;
  #healed: boolean;
  /** A step that healing acted on may fail, and a retry then pass by what healing did. */
  #triedToHeal = false;
  #retries = 0;
  /** Whether an assertion has held, or the case has none. */
  #asserted: boolean;

  constructor(steps: Step[], onStep: (result: StepResult) => void, earlier?: Handover['journal']) {
    this.#asserted = earlier?.asserted ?? !steps.some(asserts);
    this.#inDoubt = earlier?.inDoubt ?? false;
    this.#unseen = earlier?.unseen;
    this.doubt = earlier?.doubt;
    this.#healed = earlier?.healed ?? false;
    this.#onStep = onStep;
  }

  add(step: Step, { place, teardown, within }: Whereabouts, end: StepEnd): StepRecord {
    const record: StepRecord = {
      index: this.records.length,
      place,
      within: within.length > 0 ? within.map((label) => clip(label, 300)) : undefined,
      teardown,
      summary: clip(
        end.password ? describeStep(step).replaceAll(`"${end.password}"`, '"•••"') : describeStep(step),
      ),
      ...end.report,
    };
    this.records.push(record);
    this.#inDoubt ||= end.lostReply === true;
    this.#asserted ||= end.asserted === true && !teardown;
    this.#healed ||= record.heal !== undefined;
    this.#triedToHeal ||= end.healed === true;
    if (record.doubt !== undefined) this.doubt ??= `${nameOf(record)}: ${record.doubt}`;
    if (end.missed && asserts(step) && !end.asserted) this.letOff(record);
    if (record.judgement?.verdict === 'inconclusive')
      this.#unseen ??= `${nameOf(record)}: ${record.judgement.reason}`;
    this.reported = this.reported.then(async () => this.#onStep(await withEvidence(record, end)));
    return record;
  }

  /** For a step that this run does not run. */
  addUnrun(step: Step, where: Whereabouts, receipt: Receipt = 'not_run', notes: string[] = []): void {
    this.add(step, where, {
      report: { receipt, started_at: new Date().toISOString(), duration_ms: 0, notes },
    });
  }

  letOff(record: StepRecord): void {
    this.#unseen ??= `${nameOf(record)} is optional, and what it expects was not seen. For something that may not come, use wait_for`;
  }

  get state(): Handover['journal'] {
    return {
      asserted: this.#asserted,
      inDoubt: this.#inDoubt,
      unseen: this.#unseen,
      doubt: this.doubt,
      healed: this.#healed,
    };
  }

  retried(): void {
    this.#retries++;
  }

  get inDoubt(): boolean {
    return this.#inDoubt;
  }

  /** Resolves once every step has been reported. */
  async outcome(stop: Stop | undefined): Promise<Outcome> {
    await this.reported;
    const outcome = stop ? this.#stopped(stop) : this.#concluded();
    return this.#healed || (this.#triedToHeal && outcome.verdict === 'passed')
      ? { ...outcome, healed: true }
      : outcome;
  }

  #stopped({ error, record, lead = '' }: Stop): Outcome {
    const outcome = outcomeOf(error);
    if (!record) return outcome;
    const shown = record.on_screen?.slice(0, 20).map((label) => `"${clip(label, 60)}"`);
    const screen = shown ? ` On the screen (${record.screen?.app}): ${shown.join(', ') || 'no text'}.` : '';
    const taps = record.completed_taps === undefined ? '' : ` Taps completed: ${record.completed_taps}.`;
    const cause = this.doubt === undefined ? '' : `${clip(this.doubt, 1000)}. Then: `;
    const reason = `${cause}${lead}${nameOf(record)}: ${clip(record.error ?? '', 1500).replace(/[.。]$/, '')}.${taps}${screen}`;
    // A crash is the app's, whatever became of an input.
    if (outcome.verdict !== 'failed' || !this.#inDoubt || record.log !== undefined)
      return { ...outcome, reason: clip(reason) };
    const doubt = 'The reply to an input was lost, so the app may not be at fault.';
    return { verdict: 'blocked', reason: clip(`${doubt} ${reason}`), transient: true, device_fault: true };
  }

  /** Nothing stopped the run. It is a pass only if what the case asserts was seen. */
  #concluded(): Outcome {
    const inconclusive = (reason: string): Outcome => ({ verdict: 'inconclusive', reason, transient: false });
    if (this.doubt !== undefined) return { ...inconclusive(clip(this.doubt)), stuck: true };
    if (this.#unseen !== undefined) return inconclusive(this.#unseen);
    const done = this.records.filter(({ receipt }) => receipt === 'done' || receipt === 'unknown');
    if (done.every(({ teardown }) => teardown)) return inconclusive('Every step was skipped');
    if (!this.#asserted)
      return inconclusive('Its conditions left out every assertion, so nothing was checked');
    const count = (receipt: Receipt): number =>
      this.records.filter((record) => record.receipt === receipt).length;
    const remarks = [
      `${describeCount(done.length, 'step')} done`,
      this.#healed && `${this.records.filter(({ heal }) => heal).length || 'some'} healed`,
      count('skipped') > 0 && `${count('skipped')} skipped`,
      count('failed') > 0 && `${count('failed')} failed on the way`,
      this.#retries > 0 && describeCount(this.#retries, 'retry', 'retries'),
    ];
    const tally = remarks.filter(Boolean).join(', ');
    const judged = done.findLast(({ judgement }) => judgement)?.judgement;
    return {
      verdict: 'passed',
      reason: judged ? `${clip(judged.reason, 3000)} (${tally})` : tally,
      transient: false,
    };
  }
}

/** Whether the step, or any in its block, asserts something. */
export function asserts(step: Step): boolean {
  const own = step.call ? callAsserts(step.call) : actionsOf(step).some(isAssertion);
  return !step.precondition && (own || (step.steps?.some(asserts) ?? false));
}

function nameOf({ place, teardown, within = [], summary }: StepRecord): string {
  const around = [...(teardown ? ['teardown'] : []), ...within].map((label) => `${clip(label, 100)}: `);
  return `Step ${place} (${clip(around.join('') + summary, 600)})`;
}

async function withEvidence(record: StepRecord, { evidence, image: shown }: StepEnd): Promise<StepResult> {
  const image = (await evidence?.image) ?? shown;
  if (!image) return { record, tree: evidence?.tree };
  if (typeof image === 'string')
    return { record: { ...record, notes: [...record.notes, clip(image)] }, tree: evidence?.tree };
  return {
    record: { ...record, screenshot_at: image.takenAt.toISOString(), screenshot_late: image.late },
    tree: evidence?.tree,
    jpeg: image.jpeg,
  };
}
