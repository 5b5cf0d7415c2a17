'use client';

import { Group, Paper, SegmentedControl, SimpleGrid } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ChartColumn } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import { type ReactNode, useState } from 'react';
import { farm } from '../farm/farm.ts';
import { Causes } from '../kit/causes.tsx';
import { SearchField } from '../kit/fields.tsx';
import { links } from '../kit/links.ts';
import { Empty, Loaded } from '../kit/loaded.tsx';
import { Page, Section } from '../kit/page.tsx';
import { ownZone } from '../kit/time.tsx';
import { useLanguage } from '../kit/words.ts';
import { FigureCards } from './figure-cards.tsx';
import { FigureTable } from './figure-table.tsx';
import { FlakyCases } from './flaky-cases.tsx';
import { periodsOf } from './periods.ts';
import { RangePicker, useRange } from './range.tsx';
import { RunningNow } from './running-now.tsx';
import { ScopePicker, useScope } from './scope.tsx';
import { Newcomer, Welcome } from './welcome.tsx';
import { useWords } from './words.ts';

const VIEWS = ['charts', 'table'] as const;

export function Overview(): ReactNode {
  const newest = useQuery({ queryKey: ['tasks', 'newest'], queryFn: () => farm.tasks({ limit: 1 }) });
  return <Loaded query={newest}>{({ tasks }) => (tasks.length === 0 ? <Welcome /> : <History />)}</Loaded>;
}

function History(): ReactNode {
  const [words, language] = [useWords(), useLanguage()];
  const { by, ...days } = useRange();
  const [view, setView] = useQueryState('view', parseAsStringLiteral(VIEWS).withDefault('charts'));
  const only = useScope();
  const scope = { ...days, ...only, time_zone: ownZone() };
  const trend = useQuery({
    queryKey: ['history', 'trend', scope],
    queryFn: () => farm.history.trend({ ...scope, by }),
    placeholderData: keepPreviousData,
  });
  return (
    <Page title={words.title} actions={<TaskSearch />}>
      <Newcomer />
      <RunningNow />
      <Group justify="space-between" gap="xs">
        <Group gap="xs">
          <RangePicker />
          <ScopePicker />
        </Group>
        <SegmentedControl
          size="xs"
          aria-label={words.showAs}
          data={VIEWS.map((value) => ({ value, label: words[value] }))}
          value={view}
          onChange={(chosen) => void setView(chosen)}
        />
      </Group>
      <Loaded query={trend}>
        {(found) => {
          if (found.total.tasks === 0)
            return (
              <Paper>
                <Empty icon={ChartColumn} title={words.nothing} hint={words.nothingHint} />
              </Paper>
            );
          // Each figure links to the very tasks that it counts.
          const periods = periodsOf(found, days, language).map((each) => ({
            ...each,
            days: { ...each.days, ...only },
          }));
          return (
            <>
              <FigureCards
                total={found.total}
                periods={view === 'charts' ? periods : undefined}
                days={{ ...days, ...only }}
              />
              {view === 'table' && <FigureTable periods={periods} by={found.by} />}
              <SimpleGrid type="container" cols={{ base: 1, '800px': 2 }}>
                <Section title={words.causes}>
                  <Causes scope={scope} />
                </Section>
                <FlakyCases scope={scope} />
              </SimpleGrid>
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}

function TaskSearch(): ReactNode {
  const [words, router] = [useWords(), useRouter()];
  const [text, setText] = useState('');
  return (
    <form
      role="search"
      onSubmit={(event) => {
        event.preventDefault();
        const number = /^#(\d+)$/.exec(text.trim())?.[1];
        router.push(number ? links.task(number) : links.tasks({ text: text.trim() || undefined }));
      }}
    >
      <SearchField w={340} maw="calc(100vw - 24px)" hint={words.search} value={text} onChange={setText} />
    </form>
  );
}
