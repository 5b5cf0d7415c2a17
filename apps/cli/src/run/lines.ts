import {
  clip,
  describeDuration,
  type Receipt,
  type StepRecord,
  type Verdict,
  describeUsage,
} from '#contracts';
import { paint, plain, type Style } from '../terminal.ts';
import type { CaseResult } from './result.ts';

const RECEIPTS: Record<Receipt, [Style, string]> = {
  done: ['green', '✓'],
  skipped: ['dim', '-'],
  failed: ['red', '✗'],
  unknown: ['yellow', '?'],
  not_run: ['dim', ' '],
};

export const VERDICT_STYLES: Record<Verdict, Style> = {
  passed: 'green',
  failed: 'red',
  inconclusive: 'yellow',
  blocked: 'yellow',
};

const LOG_LINES = 12;

export function stepLine(step: StepRecord): string {
  const { place, within = [], receipt, summary, duration_ms: ms, notes, teardown, output, files = [] } = step;
  const { judgement } = step;
  const remarks = [
    receipt === 'not_run' ? 'not run' : describeDuration(ms),
    ...(receipt === 'skipped' ? ['skipped'] : []),
    ...(teardown ? ['teardown'] : []),
    ...within,
    ...(step.completed_taps === undefined ? [] : [`${step.completed_taps} tapped`]),
    ...(output === undefined ? [] : [`"${clip(output, 200)}"`]),
    ...files.map(({ name, size }) => `${name}, ${size} bytes`),
    ...notes,
    ...(step.why ? [step.why] : []),
    ...(judgement?.citations.map(({ step: at, quote }) => `seen at ${at}: ${clip(quote, 120)}`) ?? []),
  ];
  return `  ${paint(...RECEIPTS[judgement?.verdict === 'inconclusive' ? 'unknown' : receipt])} ${place.padStart(2)} ${plain(clip(summary, 300))}  ${paint('dim', plain(remarks.join(' · ')))}`;
}

export function resultLines({
  name,
  file,
  verdict,
  reason,
  device,
  duration_ms: ms,
  evidence,
  usage,
  steps,
}: CaseResult): string[] {
  const where = device === null ? '' : paint('dim', `  ${describeDuration(ms)} on ${plain(device)}`);
  const head = `${paint(VERDICT_STYLES[verdict], verdict.padEnd(7))} ${plain(name)}${where}${usage ? paint('dim', ` · ${describeUsage(usage)}`) : ''}`;
  // A pass that needed a retry, or a stand-in driver, says so.
  if (verdict === 'passed')
    return /^\d+ steps? done(?:, \d+ skipped)?$/.test(reason) ? [head] : [head, `        ${plain(reason)}`];
  const log = steps.flatMap((step) => step.log?.split('\n', LOG_LINES) ?? []);
  return [
    head,
    ...[reason, ...log, `File: ${file}`, ...(evidence ? [`Evidence: ${evidence}`] : [])].map(
      (line) => `        ${plain(line)}`,
    ),
  ];
}
