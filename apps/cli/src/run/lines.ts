import {
  clip,
  describeDuration,
  type Receipt,
  type StepRecord,
  type ItemResult,
  itemTitle,
  describeUsage,
  describeChange,
  whereItStopped,
} from '#contracts';
import { paint, plain, quoted, type Style } from '../terminal.ts';
import type { CaseResult } from './result.ts';

const RECEIPTS: Record<Receipt, [Style, string]> = {
  done: ['green', '✓'],
  skipped: ['dim', '-'],
  failed: ['red', '✗'],
  unknown: ['yellow', '?'],
  not_run: ['dim', ' '],
};

export const VERDICT_STYLES: Record<ItemResult, Style> = {
  passed: 'green',
  failed: 'red',
  inconclusive: 'yellow',
  blocked: 'yellow',
  not_run: 'yellow',
  pending: 'yellow',
};

const LOG_LINES = 12;

export function stepLine(step: StepRecord): string {
  const { place, within = [], receipt, summary, duration_ms: ms, notes, teardown, output, files = [] } = step;
  const { judgement } = step;
  const remarks = [
    receipt === 'not_run' ? 'not run' : describeDuration(ms),
    ...(receipt === 'skipped' ? ['skipped'] : []),
    ...(teardown ? ['teardown'] : []),
    ...(step.replayed ? ['replayed'] : []),
    ...(step.unreviewed ? ['unreviewed'] : []),
    ...within,
    ...(step.completed_taps === undefined ? [] : [`${step.completed_taps} tapped`]),
    ...(output === undefined ? [] : [`"${clip(output, 200)}"`]),
    ...files.map(({ name, size }) => `${name}, ${size} bytes`),
    ...notes,
    ...(step.why ? [step.why] : []),
    ...(judgement?.citations.map(({ step: at, quote }) => `seen at ${at}: ${clip(quote, 120)}`) ?? []),
  ];
  const line = `  ${paint(...RECEIPTS[judgement?.verdict === 'inconclusive' || step.doubt ? 'unknown' : receipt])} ${place.padStart(2)} ${plain(clip(summary, 300))}  ${paint('dim', plain(remarks.join(' · ')))}`;
  return [line, ...healLines(step, 'healed').map((each) => `       ${each}`)].join('\n');
}

function healLines({ heal }: StepRecord, lead: string): string[] {
  if (!heal) return [];
  return [
    paint('yellow', plain(`${lead} by ${heal.by}: ${describeChange(heal)}`)),
    paint('dim', plain(`  ${clip(heal.reason, 500)}`)),
  ];
}

/** For a run that did not pass. */
export function activityLines(steps: StepRecord[]): string[] {
  const activity = whereItStopped(steps)?.activity;
  return activity === undefined ? [] : [`Activity in front: ${activity}`];
}

/** `brief` leaves out what the steps' own lines have said. */
export function resultLines(result: CaseResult, brief: boolean): string[] {
  const { file, verdict, reason, device, duration_ms: ms, evidence, usage, steps } = result;
  const where = device === null ? '' : paint('dim', `  ${describeDuration(ms)} on ${plain(device)}`);
  const remarks = [
    steps.some(({ replayed }) => replayed) && `replayed ${result.unreviewed ? 'unreviewed ' : ''}kept steps`,
    usage && describeUsage(usage),
  ].flatMap((remark) => (remark ? paint('dim', ` · ${remark}`) : []));
  const flags = (['healed', 'flaky', 'quarantined', 'reviewed'] as const).filter((flag) => result[flag]);
  const marks = [...new Set([...flags, result.label ?? []].flat())].join(', ');
  const word = `${result.result}${marks && ` (${marks})`}`.replaceAll('_', ' ').padEnd(7);
  const head = `${paint(VERDICT_STYLES[result.result], word)} ${plain(itemTitle(result))}${where}${remarks.join('')}`;
  const log = steps.flatMap((step) => step.log?.split('\n', LOG_LINES) ?? []);
  // A pass that needed a retry, or a stand-in driver, says so.
  const details =
    verdict !== 'passed'
      ? [
          reason,
          ...log,
          ...activityLines(steps),
          `File: ${file}`,
          ...(evidence ? [`Evidence: ${evidence}`] : []),
        ]
      : /^\d+ steps? done(?:, \d+ skipped)?$/.test(reason)
        ? []
        : [reason];
  if (result.label_reason) details.push(`Triage: ${result.label_reason}`);
  const heals = brief ? [] : steps.flatMap((step) => healLines(step, `step ${step.place} healed`));
  return [
    head,
    ...[...details.map((line) => plain(line)), ...new Set(heals)].map((line) => `        ${line}`),
  ];
}

/** What is left for a person to do after a run. */
export function nextSteps(results: CaseResult[]): string[] {
  const lines = results.flatMap(({ name, file, patches }) =>
    patches.map((patch) =>
      typeof patch === 'number'
        ? `Review the heal in ${name}: tapfarm patch show ${patch}`
        : `Review the heals in ${name}: tapfarm patch apply ${quoted(patch)} ${quoted(file)} --dry-run`,
    ),
  );
  const onFarm = results.filter(({ task_id: id }) => id !== undefined);
  const waiting = [
    onFarm.some(({ healed }) => healed) && 'patches',
    onFarm.some(({ stuck }) => stuck) && 'steps that could not be placed',
    onFarm.some(({ unreviewed }) => unreviewed) && 'unreviewed kept steps',
  ].filter(Boolean);
  if (waiting.length > 0) lines.push(`Waiting for review (${waiting.join(', ')}): tapfarm inbox`);
  const local = results.filter((result) => !onFarm.includes(result));
  for (const { file } of local.filter(({ stuck }) => stuck))
    lines.push(`Check the app, then mend the step that could not be placed in ${file}, or record it again`);
  if (local.some(({ verdict, unreviewed }) => unreviewed && verdict === 'passed'))
    lines.push('Approve kept steps with "reviewed: true" in their file. --save-kept writes them there');
  return [...new Set(lines)].map((line) => plain(line));
}
