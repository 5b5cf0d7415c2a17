'use client';

import { Grid, Paper, Select, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { CalendarClock, Lock } from 'lucide-react';
import { parseAsBoolean, parseAsString, parseAsStringLiteral, useQueryState, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { type Firing, FiringOutcome, type Schedule } from '#contracts';
import { useOptionWords } from '../batches/option-words.ts';
import { useOptionFacts } from '../batches/use-option-facts.ts';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import type { Column } from '../kit/data-table.tsx';
import { Facts } from '../kit/facts.tsx';
import { PagedTable } from '../kit/loaded-table.tsx';
import { Empty, Loaded } from '../kit/loaded.tsx';
import { Page, Section } from '../kit/page.tsx';
import { StandingBadge } from '../kit/standing.tsx';
import { When } from '../kit/time.tsx';
import { usePaged } from '../kit/use-paged.ts';
import { defineWords } from '../kit/words.ts';
import { FiringBadge, FiringBatch, useOutcomeWords } from './firing.tsx';
import { ScheduleActions } from './schedule-actions.tsx';
import { ScheduleForm } from './schedule-form.tsx';
import { FIRINGS_POLL_MS, SCHEDULES } from './schedule-key.ts';
import { NextFirings, useCronText } from './timing.tsx';
import { useScheduleWords, useSpanText } from './words.ts';

const useWords = defineWords({
  viewer: ['A viewer cannot make schedules', '查看者不能新建定时计划'],
  next: ['Next firings', '接下来的触发时间'],
  paused: ['None while it is paused. It can still be run by hand.', '暂停期间不会触发，仍可手动运行。'],
  past: ['Past firings', '触发记录'],
  settings: ['Settings', '设置'],
  outcome: ['Outcome', '结果'],
  due: ['Due', '时间'],
  batch: ['Batch', '批次'],
  note: ['Note', '说明'],
  by: [(who: string) => `Run by ${who}`, (who: string) => `由 ${who} 手动运行`],
  none: ['No firings yet', '还没有触发记录'],
  noneHint: [
    'Each firing shows here, with its batch or why it made none.',
    '每次触发都会显示在这里，附带批次或未生成批次的原因。',
  ],
  noMatch: ['No firing had this outcome', '没有此结果的触发记录'],
  cases: ['Cases', '用例'],
  whole: ['The whole library', '整个用例库'],
  folders: ['Folders', '目录'],
  tags: ['Tags', '标签'],
  without_tags: ['Without tags', '不含标签'],
  sheet: ['Those of one import', '某次导入的用例'],
  chosen: [(n: number) => `${n} chosen one by one`, (n: number) => `逐个选择的 ${n} 个`],
  changed: ['Last changed', '最近修改'],
});

/** With no name, it is the form for a new one. */
export function ScheduleView(): ReactNode {
  const [words, names, may] = [useWords(), useScheduleWords(), useMay('tester')];
  const [{ name, edit }] = useQueryStates({ name: parseAsString.withDefault(''), edit: parseAsBoolean });
  const query = useQuery({
    queryKey: [...SCHEDULES, name, edit],
    queryFn: () => farm.schedules.get(name),
    enabled: name !== '',
    refetchInterval: FIRINGS_POLL_MS,
    ...(edit && { gcTime: 0 }),
  });
  if (name)
    return (
      <Loaded query={query}>
        {(schedule) =>
          edit && may ? (
            <ScheduleForm key={schedule.id} schedule={schedule} />
          ) : (
            <Shown key={schedule.id} schedule={schedule} />
          )
        }
      </Loaded>
    );
  return may ? (
    <ScheduleForm />
  ) : (
    <Page title={names.make}>
      <Paper>
        <Empty icon={Lock} title={words.viewer} />
      </Paper>
    </Page>
  );
}

function Shown({ schedule }: { schedule: Schedule }): ReactNode {
  const [words, names, options, cronText, spanText] = [
    useWords(),
    useScheduleWords(),
    useOptionWords(),
    useCronText(),
    useSpanText(),
  ];
  const { name, paused, cron, time_zone: zone, batch, app } = schedule;
  const { select, cases } = batch;
  const runs = [
    select && Object.keys(select).length === 0 && words.whole,
    ...(['folders', 'tags', 'without_tags'] as const).map(
      (key) => select?.[key] && `${words[key]}: ${select[key].map((each) => each || '/').join(', ')}`,
    ),
    select?.sheet && words.sheet,
    cases?.length && words.chosen(cases.length),
  ];
  return (
    <Page
      title={name}
      badges={paused && <StandingBadge standing="paused" />}
      about={`${cronText(cron)} · ${zone}`}
      back={{ href: '/schedules/', label: names.schedules }}
      actions={useMay('tester') && <ScheduleActions schedule={schedule} />}
    >
      <Grid>
        <Grid.Col span={{ base: 12, lg: 5 }} miw={0}>
          <Stack>
            <Section title={words.next}>
              {paused ? (
                <Text size="sm" c="dimmed">
                  {words.paused}
                </Text>
              ) : (
                <NextFirings times={schedule.next} zone={zone} />
              )}
            </Section>
            <Section title={words.settings}>
              <Facts
                facts={[
                  [words.cases, runs.filter(Boolean).join('\n')],
                  [options.build, app && names.newestOf(app)],
                  ...useOptionFacts(batch),
                  [names.overlap, names[schedule.overlap]],
                  [names.catchUp, spanText(schedule.catch_up_ms)],
                  [
                    words.changed,
                    <>
                      {schedule.updated_by}, <When at={schedule.updated_at} />
                    </>,
                  ],
                ]}
              />
            </Section>
          </Stack>
        </Grid.Col>
        <Grid.Col span={{ base: 12, lg: 7 }} miw={0}>
          <Firings schedule={schedule} />
        </Grid.Col>
      </Grid>
    </Page>
  );
}

function Firings({ schedule: { name, last } }: { schedule: Schedule }): ReactNode {
  const [words, outcomes] = [useWords(), useOutcomeWords()];
  const [outcome, setOutcome] = useQueryState('outcome', parseAsStringLiteral(FiringOutcome.options));
  const paged = usePaged([...SCHEDULES, name, 'firings', outcome, last?.id], async (before) => {
    const page = await farm.schedules.firings(name, { outcome: outcome ?? undefined, before });
    return [page.firings, page.next_before];
  });
  const columns: Column<Firing>[] = [
    { header: words.outcome, tight: true, cell: (firing) => <FiringBadge firing={firing} /> },
    { header: words.due, tight: true, from: 'xs', cell: ({ due_at: at }) => <When at={at} exact /> },
    { header: words.batch, tight: true, cell: (firing) => <FiringBatch firing={firing} /> },
    {
      header: words.note,
      cell: ({ reason, by, due_at: at }) => (
        <>
          <Text size="sm" hiddenFrom="xs">
            <When at={at} exact />
          </Text>
          {reason}
          {by && (
            <Text size="xs" c="dimmed">
              {words.by(by)}
            </Text>
          )}
        </>
      ),
    },
  ];
  const filter = (
    <Select
      aria-label={words.outcome}
      placeholder={words.outcome}
      size="xs"
      w={160}
      clearable
      value={outcome}
      data={FiringOutcome.options.map((each) => ({ value: each, label: outcomes[each] }))}
      onChange={(chosen) => void setOutcome(chosen)}
    />
  );
  const empty = (
    <Empty
      icon={CalendarClock}
      title={outcome ? words.noMatch : words.none}
      hint={!outcome && words.noneHint}
    />
  );
  return (
    <Section title={words.past} actions={last && filter}>
      <PagedTable
        bare
        paged={paged}
        label={words.past}
        columns={columns}
        rowKey={({ id }) => id}
        empty={empty}
      />
    </Section>
  );
}
