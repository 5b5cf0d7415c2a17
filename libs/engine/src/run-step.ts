import {
  type ActionName,
  actionsOf,
  type ActionValues,
  clip,
  MAX_LOG,
  MAX_TEXT_BYTES,
  type Receipt,
  type StepRecord,
  isAssertion,
  callAsserts,
} from '#contracts';
import { labelsOn, type Screen, landmarksOf } from '#screen';
import { ACTIONS } from './actions/index.ts';
import { AppCrash } from './crash-watch.ts';
import { isFault, type Screenshot } from './device.ts';
import { type Evidence, takeEvidence, vetted } from './evidence.ts';
import { isVisible, reasonToSkip } from './guards.ts';
import { outcomeOf, StepFailure, Stuck } from './outcome.ts';
import { Replaying } from './replay/replaying.ts';
import { tapeStep } from './replay/taping.ts';
import type { StepRun } from './step-run.ts';

/** A look that is only for the record must not hold up the verdict. */
const LAST_LOOK_MS = 3000;

/** What a step tells of itself. Its place in the run is added to it. */
type StepReport = Omit<StepRecord, 'index' | 'place' | 'within' | 'teardown' | 'summary'>;

export interface StepEnd {
  report: StepReport;
  evidence?: Evidence;
  /** A call's, which has no UI tree. */
  image?: Screenshot;
  /** What stops the steps after it. */
  error?: unknown;
  /** Its target did not come, as against a condition leaving it out. */
  missed?: boolean;
  asserted?: boolean;
  lostReply?: boolean;
  healed?: boolean;
  /** It is left out of the step's summary, which reports and messages repeat. */
  password?: string;
}

/** Runs a step that is no block. */
export function runStep(run: StepRun): Promise<StepEnd> {
  return recorded(run, async (aimed) => {
    const skip = await reasonToSkip(run);
    if (skip !== undefined) return skip;
    const { observer } = run.stage;
    const { scope, last } = run.setting;
    const { written } = run;
    // A short-lived panel may be gone by the next step, so its evidence is taken straight after the input.
    const fleeting =
      (written.ensure_visible ?? written.require_visible ?? written.unless_visible) !== undefined;
    const replay = Replaying.of(run);
    const names = actionsOf(written).filter((name) => !replay?.leavesOut(name));
    const screens = new Map<ActionName, Screen>();

    for (const [at, name] of names.entries()) {
      const step = (await replay?.before(name)) ?? written;
      // Filled in one by one, since an action may use what the one before it has kept.
      run.step = scope.fillStep(step, names.slice(at + 1));
      if (at === 0 && run.step.require_visible !== undefined) {
        await isVisible(run, run.step.require_visible);
        run.requireVisible();
      }
      if (at === names.length - 1 && (written.key === 'lock' || !(last || fleeting))) run.onAimed = aimed;
      run.sentTo = undefined;
      await perform(run, name, run.step);
      run.asserted ||= (step.call && callAsserts(step.call)) || name === names.findLast(isAssertion);
      const screen = run.sentTo ?? observer.lastSeen;
      if (screen) screens.set(name, screen);
    }
    run.onAimed = undefined;
    await replay?.after();
    if (run.stage.tape && run.setting.taped && (written.do ?? written.check) === undefined)
      tapeStep(run, written, screens);
    if (last && !fleeting && run.sent > 0 && !run.pinned && !run.stage.asleep && observer.lastInput?.before)
      await run.settle();
    return undefined;
  });
}

async function perform<Name extends ActionName>(
  run: StepRun,
  name: Name,
  step: Partial<ActionValues>,
): Promise<void> {
  const value = step[name];
  if (value === undefined) return;
  const { sent } = run;
  try {
    await ACTIONS[name](run, value);
  } catch (error) {
    // As when the on-device server died just before the input: the action looks again.
    if (!isFault(error, 'not_sent') || run.sent > sent) throw error;
    run.stage.observer.forget();
    await ACTIONS[name](run, value);
  }
}

/** Does the work, and makes its report with the evidence. The work gives a reason if it left the step out. */
export async function recorded(
  run: StepRun,
  work: (aimed: () => void) => Promise<string | undefined>,
): Promise<StepEnd> {
  const { stage, signal } = run;
  const { observer, redactor } = stage;
  const [startedAt, began] = [new Date(), performance.now()];
  let aimedAt: Evidence | undefined;
  let skip: string | undefined;
  let error: unknown;
  try {
    skip = await work(() => (aimedAt = takeEvidence(stage, 'before', run.typedSecret)));
    // Until a step has needed the screen, it is the last holder's, and no evidence of ours.
    if (!aimedAt && !run.pinned && !stage.asleep && observer.lastSeen && !isCall(run))
      await observer.current(signal);
    signal.throwIfAborted();
  } catch (thrown) {
    error = signal.aborted ? signal.reason : thrown;
  }

  const durationMs = Math.round(performance.now() - began);
  // What tells of a wrong effect is the screen that it led to.
  if (run.doubt !== undefined) aimedAt = undefined;
  let missed = isMiss(run, error);
  let evidence = await evidenceFor(run, missed ? undefined : error, aimedAt);
  // A crash may be heard of while the image is on its way.
  if (signal.reason instanceof AppCrash && error !== signal.reason) {
    [error, missed] = [signal.reason, false];
    evidence = await evidenceFor(run, error, aimedAt);
  }
  const stops = error !== undefined && !missed;
  const failed = error !== undefined && (outcomeOf(error).verdict === 'failed' || error instanceof Stuck);

  const gaveUp = evidence !== undefined && ((failed && stops) || run.doubt !== undefined);
  const front = gaveUp
    ? await stage.device.foreground(AbortSignal.timeout(LAST_LOOK_MS)).catch(() => undefined)
    : undefined;

  const tell = (text: string, max?: number): string => clip(redactor.text(text), max);
  const { output, judgement, call } = run.found;
  const doubt = run.doubt && tell(run.doubt);
  const report: StepReport = {
    ...run.found,
    receipt: receiptOf(run, stops, missed || skip !== undefined),
    started_at: startedAt.toISOString(),
    duration_ms: durationMs,
    notes: [...(skip === undefined ? [] : [skip]), ...run.notes].slice(0, 40).map((note) => tell(note)),
    call: call && tell(call),
    output: output === undefined ? undefined : tell(output, MAX_TEXT_BYTES),
    judgement: judgement && {
      ...judgement,
      reason: tell(judgement.reason),
      citations: judgement.citations.map(({ step, quote }) => ({ step, quote: tell(quote) })),
    },
    screen: evidence?.screen,
    shows: evidence && (aimedAt && !stops ? 'before' : 'after'),
    error: error === undefined ? undefined : tell(outcomeOf(error).reason),
    doubt,
    log: error instanceof AppCrash ? tell(error.log, MAX_LOG) : undefined,
    on_screen:
      (failed || doubt !== undefined) && observer.lastSeen && evidence
        ? titleFirst(observer.lastSeen)
            .slice(0, 60)
            .map((label) => tell(label, 120))
        : undefined,
    activity: front && tell(front.activity, 300),
  };
  return {
    report,
    evidence,
    image: run.image,
    error: stops ? error : undefined,
    missed,
    asserted: run.asserted,
    lostReply: run.lostReply,
    healed: run.healed,
    password: run.password,
  };
}

/** Causes name a page by the first of these, which would otherwise be its back arrow. */
function titleFirst(screen: Screen): string[] {
  const { title } = landmarksOf(screen);
  return labelsOn(screen, true).sort((a, b) => Number(b === title) - Number(a === title));
}

async function evidenceFor(
  run: StepRun,
  error: unknown,
  aimedAt: Evidence | undefined,
): Promise<Evidence | undefined> {
  const { stage, setting, typedSecret } = run;
  const stops = error !== undefined;
  if (isCall(run)) return undefined;
  if (run.pinned && !(error instanceof AppCrash)) return vetted(stage, run.pinned, run.signal);
  // A read from before a device fault is not what the screen showed when the step gave up.
  if (stops && outcomeOf(error).verdict !== 'failed' && !(error instanceof Stuck)) return undefined;
  const signal = error instanceof AppCrash ? AbortSignal.timeout(LAST_LOOK_MS) : run.signal;
  if (error instanceof AppCrash) await stage.observer.read(signal).catch(() => undefined);

  const fresh = stops || setting.last || run.doubt !== undefined;
  const evidence = (stops ? undefined : aimedAt) ?? takeEvidence(stage, fresh ? 'fresh' : 'now', typedSecret);
  if (fresh) await evidence?.image;
  return evidence && vetted(stage, evidence, signal);
}

/** A call's evidence is its plugin's, and the phone's screen is no part of it. */
function isCall({ found }: StepRun): boolean {
  return found.call !== undefined;
}

/** Whether an optional step's target did not come. One that has sent something was not skipped. */
function isMiss({ step, sent }: StepRun, error: unknown): boolean {
  if (!step.optional || sent > 0) return false;
  return error instanceof StepFailure || (step.launch !== undefined && isFault(error, 'refused'));
}

function receiptOf(run: StepRun, stops: boolean, skipped: boolean): Receipt {
  if (run.lostReply) return 'unknown';
  if (stops) return 'failed';
  return skipped ? 'skipped' : 'done';
}
