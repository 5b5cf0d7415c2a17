import {
  clip,
  describeStep,
  describeValue,
  type Heal,
  type ItemResult,
  type Receipt,
  type Step,
  type StepRecord,
  originOf,
} from '#contracts';
import { type Fact, facts, type Voice } from './voice.ts';

/** A step in the reader's language, for any format to lay out. */
export interface StepView {
  /** In the order in which the steps ended, which is that of their screenshots. */
  index: number;
  place: string;
  /** How far it is set in, under the step or block that ran it. */
  depth: number;
  action: string;
  standing: string;
  /** The result whose colour it takes. */
  tone: ItemResult;
  duration_ms: number | null;
  marks: string[];
  remarks: Fact[];
  /** The URL of its screenshot, which names the content. */
  screenshot?: string;
  /** Where its target is in that screenshot: left, top, width and height, in percent. */
  target?: number[];
}

const MAX_DEPTH = 4;

const TONES: Record<Receipt, ItemResult> = {
  done: 'passed',
  failed: 'failed',
  unknown: 'inconclusive',
  skipped: 'not_run',
  not_run: 'not_run',
};

/** It was sent, or asked of the checker, and nothing confirmed it. */
export function isUnverified({ receipt, judgement, notes }: StepRecord): boolean {
  return (
    receipt === 'unknown' ||
    judgement?.verdict === 'inconclusive' ||
    notes.some((note) => /^(?:Sent, u|U)nverified:/.test(note))
  );
}

/** It says more than that it was done. */
export function isTelling(step: StepRecord): boolean {
  const { receipt, heal, judgement, unreviewed } = step;
  return receipt !== 'done' || isUnverified(step) || Boolean(heal ?? judgement ?? unreviewed);
}

/** Where its evidence came from: android, or a source with its plugin. */
export function sourceOf(step: StepRecord): string | undefined {
  const { source, plugin } = originOf(step) ?? {};
  return plugin ? `${source} (${plugin})` : source;
}

export function stepView(step: StepRecord & { screenshot_url?: string | null }, say: Voice): StepView {
  const { receipt, judgement, heal, screen, target } = step;
  // The step ran, but "done" in green would pass for a check that held.
  const unjudged = receipt === 'done' && judgement?.verdict === 'inconclusive';
  const marks = [
    step.plugin !== undefined && say.line([say.source, sourceOf(step) ?? '']),
    step.teardown && say.teardown,
    heal && say.healed,
    step.replayed && say.replayed,
    step.unreviewed && say.unreviewed,
    !unjudged && isUnverified(step) && say.unverified,
  ];
  const view: StepView = {
    index: step.index,
    place: step.place,
    depth: Math.min(MAX_DEPTH, step.place.split('.').length - 1),
    action: [...(step.within ?? []), step.summary].join(' › '),
    standing: unjudged ? say.unverified : say.receipts[receipt],
    tone: unjudged ? 'inconclusive' : TONES[receipt],
    duration_ms: receipt === 'not_run' ? null : step.duration_ms,
    marks: marks.filter((mark) => typeof mark === 'string'),
    remarks: facts(
      [receipt === 'skipped' ? say.reason : say.error, step.error !== judgement?.reason && step.error],
      [say.why, step.why],
      [say.checker, judgement && `${say.results[judgement.verdict]} · ${judgement.reason}`],
      ...(judgement?.citations ?? []).map(({ step: place, quote }): Fact => [
        say.citation,
        `${quote.includes('"') ? clip(quote, 500) : `“${clip(quote, 500)}”`} (${say.stepName([place])})`,
      ]),
      ...(heal ? healFacts(heal, say) : []),
      ...step.notes.map((note): Fact => [say.note, clip(note, 1000)]),
      [say.activity, step.activity],
      [say.onScreen, receipt !== 'skipped' && clip(step.on_screen?.join(' | ') ?? '', 1000)],
      [say.call, clip(step.call ?? '', 500)],
      [step.plugin === undefined ? say.output : say.callOutput, clip(step.output ?? '', 1000)],
      [say.files, step.files?.map(({ name }) => name).join(say.comma)],
      [say.crash, clip(step.log ?? '', 2000)],
    ),
    screenshot: step.screenshot_url ?? undefined,
  };
  if (!target || !screen || step.shows === 'after' || step.screenshot_late) return view;
  const [left, top, right, bottom] = target;
  const shares = [left, top, right - left, bottom - top].map(
    (pixels, at) => Math.round((1000 * pixels) / (at % 2 === 0 ? screen.width : screen.height)) / 10,
  );
  return { ...view, target: shares };
}

export function healFacts({ by, reason, change }: Heal, say: Voice): Fact[] {
  // A step's own name would read the same before and after.
  const exactly = (step: Step): string => describeStep({ ...step, name: undefined });
  const handlers = change.interruptions?.map(
    ({ when, steps }) => `${describeValue(when)} → ${steps.map(exactly).join('; ')}`,
  );
  return facts(
    [say.oldStep, clip(exactly(change.old), 1000)],
    [say.newStep, clip(change.new.map(exactly).join('; '), 1000)],
    [say.newInterruption, clip(handlers?.join('; ') ?? '', 1000)],
    [say.means[by], reason],
  );
}
