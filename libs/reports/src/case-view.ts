import {
  clip,
  describeInstallation,
  durationOf,
  type ItemResult,
  type Trace,
  causeOf,
  itemTitle,
  withoutScreen,
} from '#contracts';
import { isFailure, marksOf, needsLook, notesOf, type Result, sourceFacts } from './result.ts';
import { deviceOf, type Story } from './source.ts';
import { inReadingOrder } from './step-order.ts';
import { isTelling, type StepView, stepView } from './step-view.ts';
import { type Fact, facts, type Voice } from './voice.ts';

/** Where there is no room for all, the lower go first. */
export const RANK = { deciding: 0, grave: 1, telling: 2, plain: 3, earlier: 4, repeated: 5 };

export interface AttemptView {
  id: string;
  title: string;
  result: ItemResult;
  reason: string;
  device: string;
  duration_ms: number | null;
  facts: Fact[];
  steps: (StepView & { rank: number })[];
  /** It gave the case's result. */
  decides: boolean;
  /** It failed for the same cause as the one that decides. */
  repeats: boolean;
  omitted?: Omitted;
}

/** What there was no room for. */
interface Omitted {
  steps: number;
  pictures: number;
}

export function leftOut(omitted: Omitted | undefined, say: Voice): string[] {
  return [
    ...(omitted?.steps ? [say.stepsLeftOut(omitted.steps)] : []),
    ...(omitted?.pictures ? [say.picturesLeftOut(omitted.pictures)] : []),
  ];
}

/** A case's result in the reader's language, for any format to lay out. */
export interface CaseView {
  position: number;
  number: string;
  /** With its row and selector, and without its number. */
  name: string;
  title: string;
  folder: string;
  result: ItemResult;
  reason: string;
  marks: string[];
  /** Those of its marks that bear on its result, without those of its steps. */
  flags: string[];
  device: string;
  duration_ms: number | null;
  cost: number | null;
  task: number | null;
  /** It is a pass, with something that a reader should look at. */
  needsLook: boolean;
  notes: Fact[];
  facts: Fact[];
  attempts: AttemptView[];
}

const MAX_FIELDS = 30;

export function resultOf({ item, main }: Story): Result {
  const attempts = main?.attempts ?? [];
  return {
    ...item,
    review: main?.review,
    steps: attempts.at(-1)?.steps,
    attempts: attempts.length > 1 ? attempts.map((attempt) => ({ ...attempt, steps: undefined })) : undefined,
  };
}

export function caseView(story: Story, say: Voice): CaseView {
  const { item, traces, main } = story;
  const result = resultOf(story);
  const marks = marksOf(result, say);
  const guidance = (main?.guidance ?? []).map(({ by, text, taken_at: at }): Fact => [
    say.guidance,
    say.line([say.guided(by, at !== null), clip(text, 1000)]),
  ]);
  const data = Object.entries(item.data ?? {}).map(([name, value]) => `${name} = ${value}`);
  const fields = Object.entries(main?.case.fields ?? {}).slice(0, MAX_FIELDS);
  const { requests = 0, input_tokens: input = null, output_tokens: output = null } = main?.usage ?? {};
  return {
    position: item.position,
    number: item.case_number ?? '',
    name: itemTitle({ ...item, case_number: null }),
    title: itemTitle(item),
    folder: item.folder,
    result: item.result,
    reason: withoutScreen(item.reason),
    marks,
    flags: marksOf({ ...result, steps: [] }, say),
    device: item.device ?? '',
    duration_ms: item.duration_ms,
    cost: item.cost,
    task: main?.number ?? item.tasks.at(-1)?.number ?? null,
    needsLook: needsLook(result),
    notes: [
      ...notesOf(result, say),
      ...guidance.slice(0, MAX_FIELDS),
      ...facts([say.note, traces.length < item.tasks.length && say.gone]),
    ],
    facts: facts(
      [say.folder, item.folder],
      [say.version, item.case_version],
      [say.priority, main?.case.priority],
      [say.tags, main?.case.tags?.join(say.comma)],
      ...sourceFacts(result, say),
      [say.data, clip(data.join(say.comma), 1000)],
      ...fields.map(([name, value]): Fact => [name, clip(value, 500)]),
      [say.usage, requests > 0 && say.calls(requests, input === null ? null : input + (output ?? 0))],
      [say.cost, item.cost?.toFixed(4)],
    ),
    attempts: traces.flatMap((trace) => trace.attempts.map((each) => attemptView(each, trace, story, say))),
  };
}

function attemptView(
  attempt: Trace['attempts'][number],
  trace: Trace,
  { item, main }: Story,
  say: Voice,
): AttemptView {
  const role = item.tasks.length > 1 && item.tasks.find(({ id }) => id === trace.id)?.role;
  const deciding = main?.attempts.at(-1);
  const decides = attempt === deciding;
  const cause = causeOf(attempt)?.key;
  const repeats =
    !decides && cause !== undefined && deciding !== undefined && cause === causeOf(deciding)?.key;
  const views = attempt.steps.map((step) => ({
    place: step.place,
    within: step.within,
    step,
    view: stepView(step, say),
  }));
  const pictured = views.filter(({ step }) => step.screenshot_url && !step.teardown);
  const ended = isFailure({ result: attempt.verdict ?? 'pending' });
  const culprit = pictured.findLast(({ view }) => ended && isFailure({ result: view.tone }));
  const last = culprit ?? pictured.at(-1);
  const rankOf = (each: (typeof views)[number]): number => {
    if (repeats) return RANK.repeated;
    if (!decides) return each === last ? RANK.grave : RANK.earlier;
    if (each === last) return RANK.deciding;
    if (each.step.heal || isFailure({ result: each.view.tone })) return RANK.grave;
    return isTelling(each.step) && each.step.receipt !== 'not_run' ? RANK.telling : RANK.plain;
  };
  const { install, device } = attempt;
  return {
    id: attempt.id,
    title: [
      say.taskName(trace.number),
      role && say.roles[role],
      trace.attempts.length > 1 && say.attemptName(attempt.number),
    ]
      .filter(Boolean)
      .join(' · '),
    result: attempt.verdict ?? 'pending',
    reason: withoutScreen(attempt.reason),
    device: deviceOf(attempt) + (device.model ? ` (${device.model})` : ''),
    duration_ms: attempt.finished_at ? durationOf(attempt) : null,
    facts: facts(
      [say.started, say.at(attempt.created_at)],
      [say.install, install?.uninstalled !== undefined && describeInstallation(install)],
      [say.logcat, attempt.logcat_note],
      [say.video, attempt.video_note],
    ),
    steps: inReadingOrder(views).map((each) => ({ ...each.view, rank: rankOf(each) })),
    decides,
    repeats,
  };
}
