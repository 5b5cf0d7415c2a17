'use client';

import { ActionIcon, Anchor, Group, NativeSelect, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { Compass, Trash2 } from 'lucide-react';
import { parseAsBoolean, parseAsString, useQueryStates } from 'nuqs';
import { type ReactNode, useState } from 'react';
import type { Exploration } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import type { Column } from '../kit/data-table.tsx';
import { SearchField } from '../kit/fields.tsx';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { PagedTable } from '../kit/loaded-table.tsx';
import { Empty } from '../kit/loaded.tsx';
import { NoMatch } from '../kit/no-match.tsx';
import { AddButton, Page } from '../kit/page.tsx';
import { When } from '../kit/time.tsx';
import { usePaged } from '../kit/use-paged.ts';
import { defineWords, useCommonWords } from '../kit/words.ts';
import { ExplorationBadge, useExplorationDeletion, useExplorationWords } from './exploration-parts.tsx';
import { NewExploration } from './new-exploration.tsx';

const useWords = defineWords({
  about: [
    'What was done on reserved devices. Any of it can become a case.',
    '在已占用设备上做过的操作，均可保存为用例。',
  ],
  find: ['Search goals, guidance, names and people', '搜索目标、指导、名称和人员'],
  state: ['State', '状态'],
  any: ['Open and ended', '全部状态'],
  holder: ['By', '操作人'],
  device: ['Device', '设备'],
  entries: ['Entries', '记录数'],
  began: ['Began', '开始时间'],
  none: ['No explorations', '没有探索'],
  noneHint: [
    'Reserve a device, and tap on its screen or give it a goal.',
    '占用一台设备，然后点击屏幕或给出目标。',
  ],
  noMatch: ['No exploration fits', '没有符合条件的探索'],
});

export function ExplorationList(): ReactNode {
  const [words, shared, common] = [useWords(), useExplorationWords(), useCommonWords()];
  const [mayChange, remove] = [useMay('tester'), useExplorationDeletion()];
  const [starting, setStarting] = useState(false);
  const [filters, setFilters] = useQueryStates({
    text: parseAsString.withDefault(''),
    ended: parseAsBoolean,
  });
  const [settled] = useDebouncedValue(filters.text.trim(), 250);
  const filter = { text: settled || undefined, ended: filters.ended ?? undefined };
  const paged = usePaged(['exploration', 'list', filter], async (before) => {
    const page = await farm.explorations.list({ ...filter, before });
    return [page.explorations, page.next_before];
  });

  const columns: Column<Exploration>[] = [
    {
      header: common.name,
      cell: ({ id, name, number, goal }) => (
        <>
          <Anchor component={Link} href={links.exploration(id)} size="sm" fw={500}>
            {name ?? shared.numbered(number)}
          </Anchor>
          <Text size="xs" c="dimmed" lineClamp={1}>
            {goal?.name}
          </Text>
        </>
      ),
    },
    { header: words.state, tight: true, cell: (row) => <ExplorationBadge exploration={row} /> },
    { header: words.holder, from: 'sm', cell: ({ holder }) => holder },
    { header: words.device, from: 'md', cell: ({ device }) => device.model ?? device.serial },
    { header: words.entries, from: 'sm', tight: true, align: 'right', cell: (row) => row.entry_count },
    { header: words.began, from: 'xs', tight: true, cell: (row) => <When at={row.created_at} /> },
  ];
  const start = mayChange && <AddButton label={shared.new} onClick={() => setStarting(true)} />;
  const isFiltered = (filter.text ?? filter.ended) !== undefined;
  const empty = isFiltered ? (
    <NoMatch title={words.noMatch} onClear={() => setFilters(null)} />
  ) : (
    <Empty icon={Compass} title={words.none} hint={words.noneHint} />
  );
  return (
    <Page title={shared.title} about={words.about} actions={start}>
      {starting && <NewExploration onClose={() => setStarting(false)} />}
      <Group gap="xs">
        <SearchField
          flex="1 1 240px"
          hint={words.find}
          value={filters.text}
          onChange={(typed) => setFilters({ text: typed })}
        />
        <NativeSelect
          aria-label={words.state}
          value={String(filters.ended ?? '')}
          data={[
            { value: '', label: words.any },
            { value: 'false', label: shared.open },
            { value: 'true', label: shared.ended },
          ]}
          onChange={({ target }) =>
            void setFilters({ ended: target.value === '' ? null : target.value === 'true' })
          }
        />
      </Group>
      <PagedTable
        paged={paged}
        label={shared.title}
        columns={columns}
        actions={(row) =>
          mayChange &&
          row.state === 'ended' && (
            <ActionIcon
              variant="subtle"
              color="gray"
              aria-label={`${common.delete} ${shared.numbered(row.number)}`}
              onClick={() => remove(row)}
            >
              <Trash2 size={16} />
            </ActionIcon>
          )
        }
        rowKey={({ id }) => id}
        empty={empty}
      />
    </Page>
  );
}
