import { describeDuration, type Receipt, type StepRecord, type Verdict } from '#contracts';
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

export function stepLine({ index, receipt, summary, duration_ms: ms, notes, teardown }: StepRecord): string {
  const remarks = [
    receipt === 'not_run' ? 'not run' : describeDuration(ms),
    ...(receipt === 'skipped' ? ['skipped'] : []),
    ...(teardown ? ['teardown'] : []),
    ...notes,
  ];
  return `  ${paint(...RECEIPTS[receipt])} ${String(index + 1).padStart(2)} ${plain(summary)}  ${paint('dim', plain(remarks.join(' · ')))}`;
}

export function resultLines({
  name,
  file,
  verdict,
  reason,
  device,
  duration_ms: ms,
  evidence,
}: CaseResult): string[] {
  const where = device === null ? '' : paint('dim', `  ${describeDuration(ms)} on ${plain(device)}`);
  const head = `${paint(VERDICT_STYLES[verdict], verdict.padEnd(7))} ${plain(name)}${where}`;
  if (verdict === 'passed') return [head];
  return [
    head,
    ...[reason, `File: ${file}`, ...(evidence ? [`Evidence: ${evidence}`] : [])].map(
      (line) => `        ${plain(line)}`,
    ),
  ];
}
