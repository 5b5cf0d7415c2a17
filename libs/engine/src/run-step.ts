import {
  ACTION_NAMES,
  type ActionName,
  type ActionValues,
  clip,
  describeStep,
  fillStep,
  type Receipt,
  referencesIn,
  type Step,
  type StepRecord,
  type Values,
} from '#contracts';
import { labelsOn } from '#screen';
import { ACTIONS } from './actions/index.ts';
import type { Control } from './device.ts';
import { type Evidence, takeEvidence } from './evidence.ts';
import { outcomeOf, StepFailure } from './outcome.ts';
import { type Stage, StepRun } from './step-run.ts';

export interface PlannedStep {
  step: Step;
  index: number;
  teardown: boolean;
  /** It shows the screen that the case ends on. */
  last: boolean;
}

/** A step's record with its evidence. Secrets are already out of both. */
export interface StepResult {
  record: StepRecord;
  tree?: string;
  jpeg?: Uint8Array;
}

export interface StepEnd {
  record: StepRecord;
  /** Follows once the image has come. */
  result: Promise<StepResult>;
  error?: unknown;
  lostReply: boolean;
}

export function unrunRecord({ step, index, teardown }: PlannedStep): StepRecord {
  const summary = clip(describeStep(step));
  return {
    index,
    teardown,
    summary,
    receipt: 'not_run',
    started_at: new Date().toISOString(),
    duration_ms: 0,
    notes: [],
  };
}

export async function runStep(
  stage: Stage,
  planned: PlannedStep,
  values: Values,
  control: Control,
): Promise<StepEnd> {
  const { step } = planned;
  const { observer, redactor } = stage;
  const record = unrunRecord(planned);
  const began = performance.now();
  const run = new StepRun(stage, control, step.timeout_ms);
  const typedSecret = referencesIn({ steps: [{ input: step.input }] }).some(({ secret }) => secret);
  let aimedAt: Evidence | undefined;
  let error: unknown;

  try {
    const filled = fillStep(step, values);
    const names = ACTION_NAMES.filter((name) => filled[name] !== undefined);
    for (const name of names) {
      if (name === names.at(-1) && !planned.last) {
        run.onAimed = async () => {
          aimedAt = takeEvidence(stage, 'next', typedSecret);
          // An image that came after the input could show a secret that its tree does not.
          if (redactor.active) await aimedAt?.image;
        };
      }
      await perform(run, name, filled);
    }
    if (planned.last && observer.lastInput?.effect === 'awaited' && run.sentInput) await run.settle();
    else if (!aimedAt) await observer.current(control.signal);
  } catch (thrown) {
    error = control.signal.aborted ? control.signal.reason : thrown;
  }

  const receipt = receiptOf(run, error, step.optional === true);
  const stops = error !== undefined && receipt !== 'skipped';
  // A read from before a device fault is not what the screen showed when the step gave up.
  const seen = error === undefined || error instanceof StepFailure;
  const shows = aimedAt && seen ? 'before' : 'after';
  const mustBeFresh = stops || planned.last;
  const evidence = seen
    ? (aimedAt ?? takeEvidence(stage, mustBeFresh ? 'fresh' : 'next', typedSecret))
    : undefined;
  record.duration_ms = Math.round(performance.now() - began);
  if (mustBeFresh || redactor.active) await evidence?.image;

  const tell = (text: string, max?: number): string => clip(redactor.text(text), max);
  Object.assign(record, {
    receipt,
    notes: [...run.notes].map((note) => tell(note)),
    target: run.target,
    touch: run.touch,
    screen: evidence?.screen,
    shows: evidence && shows,
    error: error === undefined ? undefined : tell(outcomeOf(error).reason),
    on_screen:
      error instanceof StepFailure && observer.lastSeen
        ? labelsOn(observer.lastSeen)
            .slice(0, 60)
            .map((label) => tell(label, 120))
        : undefined,
  } satisfies Partial<StepRecord>);
  return {
    record,
    result: withEvidence(record, evidence),
    error: stops ? error : undefined,
    lostReply: run.lostReply,
  };
}

async function perform<Name extends ActionName>(
  run: StepRun,
  name: Name,
  step: Partial<ActionValues>,
): Promise<void> {
  const value = step[name];
  if (value !== undefined) await ACTIONS[name](run, value);
}

function receiptOf(run: StepRun, error: unknown, optional: boolean): Receipt {
  if (run.lostReply) return 'unknown';
  if (error === undefined) return 'done';
  // A step that has sent something was not skipped, whatever came after.
  return optional && error instanceof StepFailure && !run.sentInput ? 'skipped' : 'failed';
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
