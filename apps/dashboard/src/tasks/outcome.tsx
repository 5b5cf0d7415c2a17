import { Alert, Anchor, Group, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { causeOf, describeInstallation, type Trace, withoutScreen } from '#contracts';
import { farm } from '../farm/farm.ts';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { COLOURS, useStandingWords } from '../kit/standing.tsx';
import { When } from '../kit/time.tsx';
import { defineWords } from '../kit/words.ts';
import type { TracedAttempt } from './use-trace.ts';

const useWords = defineWords({
  waiting: ['Waiting for a device', '正在等待设备'],
  queue: ['See the queue', '查看队列'],
  alike: ['Tasks that ended the same way', '相同原因的任务'],
  devices: ['See the devices', '查看设备'],
  reviewed: [(by: string) => `Reviewed by ${by}`, (by: string) => `由 ${by} 人工复验`],
  itself: [(verdict: string) => `The run itself: ${verdict}.`, (verdict: string) => `原始结果：${verdict}。`],
});

/** Why it ended as it did, or why it stands still, in a sentence. */
export function Outcome({ trace, attempt }: { trace: Trace; attempt: TracedAttempt | undefined }): ReactNode {
  const [words, standings] = [useWords(), useStandingWords()];
  const earlier = attempt !== undefined && attempt.id !== trace.attempts.at(-1)?.id;
  const { reason, verdict } = earlier ? attempt : trace;
  const queued = !earlier && trace.status === 'queued';
  const queue = useQuery({
    queryKey: ['queue', 'front'],
    queryFn: () => farm.queue({ limit: 200 }),
    enabled: queued,
  });
  const wait = queued
    ? (queue.data?.tasks.find(({ id }) => id === trace.id)?.wait?.message ?? words.waiting)
    : undefined;
  const review = earlier ? null : trace.review;
  // The farm's own sentence that an install erased the app's data may be all that explains a failure.
  const erased = attempt?.install?.uninstalled !== undefined && describeInstallation(attempt.install);
  const told = attempt?.steps.some(({ on_screen: texts }) => texts)
    ? reason && withoutScreen(reason)
    : reason;
  if (!told && !wait) return null;

  const cause = earlier || trace.status === 'cancelled' ? undefined : causeOf(trace);
  const ways = [
    queued && ['/queue/', words.queue],
    verdict === 'blocked' && !attempt && trace.execution_target === 'android' && ['/devices/', words.devices],
    cause && [links.tasks({ cause: cause.key }), words.alike],
  ];
  return (
    <Alert
      py="xs"
      color={COLOURS[earlier || trace.status === 'finished' ? (verdict ?? 'running') : trace.status]}
      role={verdict && verdict !== 'passed' ? 'alert' : 'status'}
      style={{ overflowWrap: 'anywhere' }}
    >
      <Group justify="space-between" align="flex-start" gap="xs" style={{ rowGap: 2 }}>
        <Stack gap={2} flex="1 1 420px">
          {[told, wait].map(
            (text, at) =>
              text && (
                <Text key={at} size="sm" fw={500}>
                  {text}
                </Text>
              ),
          )}
          {review && (
            <Text size="sm">
              {words.reviewed(review.by)}, <When at={review.at} />.{' '}
              {words.itself(standings[review.earlier_verdict])}{' '}
              {review.earlier_reason && withoutScreen(review.earlier_reason)}
            </Text>
          )}
          {erased && <Text size="sm">{erased}</Text>}
        </Stack>
        {ways.map(
          (way) =>
            way && (
              <Anchor
                key={way[0]}
                component={Link}
                href={way[0] ?? ''}
                size="sm"
                c="inherit"
                underline="always"
              >
                {way[1]}
              </Anchor>
            ),
        )}
      </Group>
    </Alert>
  );
}
