import { Anchor, Group, Stack, Text, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { type Patch, stepKeyOf } from '#contracts';
import { useCaseWords } from '../cases/words.ts';
import { farm } from '../farm/farm.ts';
import { readOnce } from '../farm/queries.ts';
import { Facts } from '../kit/facts.tsx';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { marksOf, StepImage } from '../kit/step-image.tsx';
import { defineWords } from '../kit/words.ts';

const useWords = defineWords({
  old: ['Before', '之前'],
  new: ['Now', '现在'],
  oldAlt: ['The old screen', '旧的屏幕'],
  newAlt: ['The new screen', '新的屏幕'],
  none: [
    'There is no picture of the old screen. This is what the step remembers of it.',
    '没有旧屏幕的截图。以下是该步骤记下的内容。',
  ],
  page: ['Page', '页面'],
  target: ['Target', '目标'],
  labels: ['Text on it', '屏幕上的文字'],
});

/** One side of a patch, with the target drawn on while its task is still there to say where. */
export function PatchScreen({ patch, side }: { patch: Patch; side: 'old' | 'new' }): ReactNode {
  const [words, shared] = [useWords(), useCaseWords()];
  const screen = patch.screens[side];
  const { data: trace, isLoading } = useQuery({
    queryKey: ['patch-trace', screen?.task_id],
    queryFn: () => farm.trace(screen?.task_id ?? ''),
    enabled: screen !== null,
    staleTime: readOnce,
  });
  const key = stepKeyOf(patch.change.old);
  const step = trace?.attempts
    .flatMap(({ steps }) => steps)
    .findLast(
      (each) =>
        each.screenshot_url === screen?.screenshot_url &&
        (each.heal ? stepKeyOf(each.heal.change.old) : each.step_key) === key,
    );
  // A touch would cover the very label that has changed, so the target's bounds stand for it.
  const marks = marksOf(step ?? {});
  const { seen } = patch.change.old;
  return (
    <Stack gap="xs" miw={0} aria-busy={isLoading}>
      <Group gap="xs" justify="center" align="baseline">
        <Title order={3} size="h6">
          {words[side]}
        </Title>
        {trace && (
          <Anchor component={Link} href={links.task(trace.id)} size="sm">
            {shared.task(trace.number)}
          </Anchor>
        )}
      </Group>
      {screen ? (
        <StepImage
          url={screen.screenshot_url}
          alt={words[`${side}Alt`]}
          height={560}
          {...marks}
          touch={marks.target ? undefined : marks.touch}
        />
      ) : (
        <>
          <Text size="sm" c="dimmed">
            {words.none}
          </Text>
          <Facts
            stacked
            facts={[
              [words.page, seen?.screen.title],
              [words.target, seen?.target?.label],
              [words.labels, seen?.screen.labels?.join('\n')],
            ]}
          />
        </>
      )}
    </Stack>
  );
}
