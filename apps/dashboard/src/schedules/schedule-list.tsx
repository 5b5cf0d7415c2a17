'use client';

import { Anchor, Button, Group, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { CalendarClock, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ScheduleList as Listed } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import type { Column } from '../kit/data-table.tsx';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { LoadedTable } from '../kit/loaded-table.tsx';
import { Empty } from '../kit/loaded.tsx';
import { Page } from '../kit/page.tsx';
import { StandingBadge } from '../kit/standing.tsx';
import { When } from '../kit/time.tsx';
import { defineWords, useCommonWords } from '../kit/words.ts';
import { FiringBadge, FiringBatch } from './firing.tsx';
import { ScheduleActions } from './schedule-actions.tsx';
import { FIRINGS_POLL_MS, SCHEDULES } from './schedule-key.ts';
import { useCronText } from './timing.tsx';
import { useScheduleWords } from './words.ts';

const useWords = defineWords({
  next: ['Next', '下次触发'],
  last: ['Last', '上次触发'],
  none: ['No schedules yet', '还没有定时计划'],
  noneHint: [
    'A schedule makes a batch by the clock, such as a regression run every night.',
    '定时计划会按时间自动创建批次，例如每晚的回归测试。',
  ],
});

type Row = Listed['schedules'][number];

export function ScheduleList(): ReactNode {
  const [words, names, common, cronText, may] = [
    useWords(),
    useScheduleWords(),
    useCommonWords(),
    useCronText(),
    useMay('tester'),
  ];
  const query = useQuery({
    queryKey: SCHEDULES,
    queryFn: () => farm.schedules.list(),
    refetchInterval: FIRINGS_POLL_MS,
  });
  const columns: Column<Row>[] = [
    {
      header: common.name,
      sortBy: ({ name }) => name,
      cell: ({ name, cron, time_zone: zone }) => (
        <>
          <Anchor component={Link} href={links.schedule(name)} size="sm" fw={500}>
            {name}
          </Anchor>
          <Text size="xs" c="dimmed">
            {cronText(cron)} · {zone}
          </Text>
        </>
      ),
    },
    {
      header: words.next,
      tight: true,
      sortBy: ({ next }) => Date.parse(next[0] ?? '9999'),
      cell: ({ paused, next }) => (paused ? <StandingBadge standing="paused" /> : <When at={next[0]} />),
    },
    {
      header: words.last,
      tight: true,
      from: 'sm',
      cell: ({ last }) =>
        last ? (
          <Group gap="xs" wrap="nowrap">
            <FiringBadge firing={last} />
            <FiringBatch firing={last} />
            <When at={last.due_at} />
          </Group>
        ) : (
          '—'
        ),
    },
  ];

  const empty = (
    <Empty icon={CalendarClock} title={words.none} hint={words.noneHint}>
      {may && (
        <Button component={Link} href={links.schedule()} variant="default">
          {names.make}
        </Button>
      )}
    </Empty>
  );
  return (
    <Page
      title={names.schedules}
      actions={
        may && (
          <Button component={Link} href={links.schedule()} leftSection={<Plus size={16} />}>
            {names.make}
          </Button>
        )
      }
    >
      <LoadedTable
        query={query}
        rowsOf={(list) => list.schedules}
        label={names.schedules}
        columns={columns}
        actions={may && ((row) => <ScheduleActions schedule={row} inRow />)}
        rowKey={({ id }) => id}
        empty={empty}
      />
    </Page>
  );
}
