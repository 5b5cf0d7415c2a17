import { Badge } from '@mantine/core';
import { Check, CircleDashed, CircleHelp, type LucideIcon, Minus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Receipt, TraceStep, Usage } from '#contracts';
import { useStepWords } from './step-words.ts';

export const RECEIPTS: Record<Receipt, [LucideIcon, colour: string]> = {
  done: [Check, 'green'],
  skipped: [Minus, 'gray'],
  failed: [X, 'red'],
  unknown: [CircleHelp, 'orange'],
  not_run: [CircleDashed, 'gray'],
};

export function ReceiptIcon({ receipt }: { receipt: Receipt }): ReactNode {
  const [Icon, colour] = RECEIPTS[receipt];
  return (
    <Icon
      role="img"
      aria-label={useStepWords()[receipt]}
      size={16}
      strokeWidth={2.5}
      color={`var(--mantine-color-${colour === 'gray' ? 'dimmed' : `${colour}-text`})`}
      style={{ flex: 'none' }}
    />
  );
}

/** How the step came to be run. One that ran as it was written has no badge. */
export function OriginBadges({ step }: { step: TraceStep }): ReactNode {
  const words = useStepWords();
  // A recorded step has a key, and is replayed too.
  const replayed = step.replayed ?? (step.step_key !== undefined && step.why === undefined);
  const plain = [
    step.why !== undefined && words.decided,
    !step.heal && replayed && (step.unreviewed ? words.unreviewed : words.replayed),
    step.judgement && !step.replayed && words.judged,
    step.source,
    step.teardown && words.teardown,
  ];
  return (
    <>
      {step.heal && (
        <Badge size="sm" color="grape">
          {words.healed}
        </Badge>
      )}
      {plain.map(
        (text, at) =>
          text && (
            <Badge key={at} size="sm" variant="default" fw={500}>
              {text}
            </Badge>
          ),
      )}
    </>
  );
}

export function UsageText({ usage, brief }: { usage: Usage; brief?: boolean }): ReactNode {
  const words = useStepWords();
  const { requests, unmetered, input_tokens: input, output_tokens: output, cache_rate: rate, cost } = usage;
  return [
    !brief && words.calls(requests),
    input !== null && words.tokens(input + (output ?? 0)),
    !brief && unmetered > 0 && words.unmetered(unmetered),
    rate !== null && words.cached(rate),
    !brief && cost !== null && words.cost(cost),
    usage.held_ms !== undefined && words.held(Math.ceil(usage.held_ms / 1000)),
  ]
    .filter(Boolean)
    .join(' · ');
}
