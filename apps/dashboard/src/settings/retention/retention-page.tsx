'use client';

import { Badge, Button, Group, SimpleGrid, Stack, Text } from '@mantine/core';
import { useQuery, useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Retention, RetentionLimits } from '#contracts';
import { farm } from '../../farm/farm.ts';
import { NumberField } from '../../kit/fields.tsx';
import { beyond, Form, problemAt } from '../../kit/form.tsx';
import { Loaded, Trouble } from '../../kit/loaded.tsx';
import { Page, Section } from '../../kit/page.tsx';
import { When } from '../../kit/time.tsx';
import { useAction, useConfirm } from '../../kit/use-action.tsx';
import { useCommonWords } from '../../kit/words.ts';
import { useEdits } from '../use-edits.ts';
import { SpaceInUse, SweepFigures } from './figures.tsx';
import { useWords } from './words.ts';

const GB = 1e9;
const POLL_MS = 1000;

export function RetentionPage(): ReactNode {
  const words = useWords();
  const query = useQuery({
    queryKey: ['retention'],
    queryFn: () => farm.history.retention(),
    refetchInterval: ({ state }) => state.data?.running === true && POLL_MS,
  });
  const { data } = query;
  return (
    <Page
      title={words.title}
      about={words.about}
      badges={
        data && (
          <Badge color={data.running ? 'blue' : 'gray'}>
            {data.running ? words.running : data.limits ? words.limited : words.keepsAll}
          </Badge>
        )
      }
    >
      <Loaded query={query}>
        {(retention) => (
          <>
            <SpaceInUse sweptAt={retention.last_run?.finished_at} />
            <Limits retention={retention} />
            {retention.last_run && (
              <Section title={words.lastRun} about={<When at={retention.last_run.started_at} />}>
                <SweepFigures sweep={retention.last_run} />
              </Section>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Limits({ retention: { limits, running } }: { retention: Retention }): ReactNode {
  const [words, common, confirm, queries] = [useWords(), useCommonWords(), useConfirm(), useQueryClient()];
  const { value, set, changes, reset } = useEdits<RetentionLimits, object>(limits ?? {});
  const shown = (saved: Retention): void => {
    queries.setQueryData(['retention'], saved);
    reset();
  };
  const save = useAction(
    (next: RetentionLimits | null) =>
      next ? farm.history.setRetention(next) : farm.history.clearRetention(),
    { done: common.saved, onDone: shown },
  );
  const run = useAction(() => farm.history.runRetention(), { onDone: shown });
  // With no trial, it is of the limits that are set, and leads to a run.
  const preview = useAction((trial: RetentionLimits | undefined) => farm.history.previewRetention(trial), {
    inPlace: true,
    onDone: (sweep, trial) => {
      const due = sweep.tasks + sweep.batches + sweep.builds + sweep.uploads > 0 || sweep.cut_short !== null;
      const body = (
        <Stack gap="sm">
          <SweepFigures sweep={sweep} />
          <Text size="sm" c="dimmed">
            {words.fromNow}
          </Text>
        </Stack>
      );
      confirm(
        { title: due ? words.wouldGo : words.nothingDue, body, confirm: trial ? words.set : words.runNow },
        () => (trial ? save.mutate(trial) : run.mutate()),
      );
    },
  });
  const lifted = (value.max_age_days ?? value.max_bytes) === undefined;
  const field = (key: keyof RetentionLimits, label: string, unit: number): ReactNode => (
    <NumberField
      label={label}
      placeholder={words.noLimit}
      hideControls
      allowNegative={false}
      allowDecimal={unit > 1}
      error={problemAt(preview.error, key)}
      unit={unit}
      value={value[key]}
      onChange={(given) => set({ [key]: given })}
    />
  );
  return (
    <Section title={words.limits} about={words.stays}>
      <Form onSubmit={() => changes && (lifted ? save.mutate(null) : preview.mutate(value))}>
        <SimpleGrid cols={2} maw={480}>
          {field('max_age_days', words.days, 1)}
          {field('max_bytes', words.size, GB)}
        </SimpleGrid>
        <Trouble error={beyond(preview.error, ['max_age_days', 'max_bytes'])} />
        <Group gap="xs">
          <Button
            type="submit"
            disabled={!changes}
            loading={save.isPending || (preview.isPending && preview.variables !== undefined)}
          >
            {lifted && limits ? common.save : words.preview}
          </Button>
          {limits && !changes && (
            <Button
              variant="default"
              loading={running || preview.isPending}
              onClick={() => preview.mutate(undefined)}
            >
              {words.runNow}
            </Button>
          )}
          {limits && (
            <Button variant="subtle" color="gray" onClick={() => save.mutate(null)}>
              {words.off}
            </Button>
          )}
        </Group>
      </Form>
    </Section>
  );
}
