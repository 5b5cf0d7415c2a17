import { type BatchOptions, MAIN_LINE, overrideSelector } from '#contracts';
import { describeBuild, useBuild } from '../kit/build-picker.tsx';
import type { Fact } from '../kit/facts.tsx';
import { useOptionWords } from './option-words.ts';
import { useSelectorText } from './standing.tsx';

function lines(value: unknown, path: string[]): string[] {
  const inner =
    typeof value === 'object' && value !== null && !Array.isArray(value) ? Object.entries(value) : [];
  if (inner.length === 0 && path.length > 0) return [`${path.join('.')} = ${JSON.stringify(value)}`];
  return inner.flatMap(([key, each]) => lines(each, [...path, key]));
}

export function useOptionFacts(options: BatchOptions): Fact[] {
  const [words, selectorText, build] = [useOptionWords(), useSelectorText(), useBuild(options.build_id)];
  const { device, retries = 0, ...other } = options.settings ?? {};
  const selectors = options.matrix?.map((cell) => overrideSelector(device, cell)) ?? (device ? [device] : []);
  return [
    [words.branch, options.branch ?? MAIN_LINE],
    [words.build, build ? describeBuild(build) : options.build_id],
    [words.devices, selectors.map(selectorText).join('\n')],
    [words.retries, String(retries)],
    [words.on_failure, words[options.on_failure ?? 'continue']],
    [words.triage, options.triage ? words.yes : words.no],
    [words.max_cost, options.max_cost?.toString() ?? words.noCap],
    [words.priority, options.priority?.toString()],
    [words.max_faults, options.max_faults?.toString()],
    [words.supersede, options.supersede && words.yes],
    [words.group, options.group],
    [words.other, lines(other, []).join('\n')],
  ];
}
