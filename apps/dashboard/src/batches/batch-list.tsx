'use client';

import { Anchor, Button, Group, Select, Text, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { Layers, Plus } from 'lucide-react';
import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { type Batch, BatchStatus, TriggerKind, Verdict } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import type { Column } from '../kit/data-table.tsx';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { PagedTable } from '../kit/loaded-table.tsx';
import { Empty } from '../kit/loaded.tsx';
import { NoMatch } from '../kit/no-match.tsx';
import { Page } from '../kit/page.tsx';
import { useStandingWords } from '../kit/standing.tsx';
import { When } from '../kit/time.tsx';
import { usePaged } from '../kit/use-paged.ts';
import { defineWords } from '../kit/words.ts';
import { BatchBadge, BatchProgress, useTriggerWords } from './standing.tsx';

const useWords = defineWords({
  batches: ['Batches', '批次'],
  batch: ['Batch', '批次'],
  make: ['New batch', '新建批次'],
  status: ['Status', '状态'],
  verdict: ['Verdict', '结论'],
  trigger: ['Started by', '触发方式'],
  branch: ['Branch', '分支'],
  results: ['Results', '结果'],
  made: ['Made', '创建时间'],
  none: ['No batches yet', '还没有批次'],
  noneHint: [
    'A batch runs many cases together and gives one verdict.',
    '批次会一起运行多个用例，并给出一个结论。',
  ],
  noMatch: ['No batch fits these filters', '没有符合筛选条件的批次'],
});

const FILTERS = {
  status: parseAsStringLiteral(BatchStatus.options),
  verdict: parseAsStringLiteral(Verdict.options),
  trigger: parseAsStringLiteral(TriggerKind.options),
  branch: parseAsString.withDefault(''),
};

export function BatchList(): ReactNode {
  const [words, standing, triggers] = [useWords(), useStandingWords(), useTriggerWords()];
  const [{ status, verdict, trigger, branch }, set] = useQueryStates(FILTERS);
  const [typed] = useDebouncedValue(branch.trim(), 250);
  const filter = {
    status: status ?? undefined,
    verdict: verdict ?? undefined,
    trigger: trigger ?? undefined,
    branch: typed || undefined,
  };
  const paged = usePaged(['batches', filter], async (before) => {
    const page = await farm.batches.list({ ...filter, before });
    return [page.batches, page.next_before];
  });
  const make = useMay('tester') && (
    <Button component={Link} href={links.newBatch()} leftSection={<Plus size={16} />}>
      {words.make}
    </Button>
  );
  const columns: Column<Batch>[] = [
    { header: words.status, tight: true, cell: (batch) => <BatchBadge batch={batch} /> },
    {
      header: words.batch,
      cell: ({ id, name, number, branch: line }) => (
        <>
          <Anchor component={Link} href={links.batch(id)} size="sm" fw={500} lineClamp={2}>
            {name}
          </Anchor>
          <Text size="xs" c="dimmed">
            #{number} · {line}
          </Text>
        </>
      ),
    },
    { header: words.results, tight: true, from: 'sm', cell: (batch) => <BatchProgress batch={batch} /> },
    {
      header: words.trigger,
      from: 'lg',
      cell: ({ trigger: { kind, name }, submitted_by: by }) => (
        <>
          {triggers[kind]}
          <Text size="xs" c="dimmed" lineClamp={1}>
            {name ?? by}
          </Text>
        </>
      ),
    },
    { header: words.made, tight: true, cell: ({ created_at: at }) => <When at={at} /> },
  ];
  const choice = <Value extends string>(
    name: 'status' | 'verdict' | 'trigger',
    value: Value | null,
    options: readonly Value[],
    names: Record<Value, string>,
  ): ReactNode => (
    <Select
      aria-label={words[name]}
      placeholder={words[name]}
      clearable
      flex="1 1 140px"
      maw={200}
      value={value}
      data={options.map((option) => ({ value: String(option), label: names[option] }))}
      onChange={(chosen) => void set({ [name]: chosen })}
    />
  );
  const empty = Object.values(filter).some(Boolean) ? (
    <NoMatch title={words.noMatch} onClear={() => set(null)} />
  ) : (
    <Empty icon={Layers} title={words.none} hint={words.noneHint}>
      {make && (
        <Button component={Link} href={links.newBatch()} variant="default">
          {words.make}
        </Button>
      )}
    </Empty>
  );
  return (
    <Page title={words.batches} actions={make}>
      <Group gap="xs">
        {choice('status', status, BatchStatus.options, standing)}
        {choice('verdict', verdict, Verdict.options, standing)}
        {choice('trigger', trigger, TriggerKind.options, triggers)}
        <TextInput
          aria-label={words.branch}
          placeholder={words.branch}
          flex="1 1 140px"
          maw={200}
          value={branch}
          onChange={({ target }) => void set({ branch: target.value })}
        />
      </Group>
      <PagedTable
        paged={paged}
        label={words.batches}
        columns={columns}
        rowKey={({ id }) => id}
        empty={empty}
      />
    </Page>
  );
}
