'use client';

import { Badge, Checkbox, Code, Group, NativeSelect, Text, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { ScrollText } from 'lucide-react';
import { parseAsBoolean, parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import type { AuditEntry, AuditQuery } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useMe } from '../farm/me.ts';
import type { Column } from '../kit/data-table.tsx';
import { SearchField } from '../kit/fields.tsx';
import { PagedTable } from '../kit/loaded-table.tsx';
import { Empty } from '../kit/loaded.tsx';
import { Page } from '../kit/page.tsx';
import { When } from '../kit/time.tsx';
import { usePaged } from '../kit/use-paged.ts';
import { defineWords, useCommonWords } from '../kit/words.ts';
import { useAccessWords } from './words.ts';

const useWords = defineWords({
  title: ['Audit log', '审计日志'],
  about: [
    'Who changed what, when and from where. It never holds a secret.',
    '谁在何时、从何处做了什么更改。日志不会记录密钥。',
  ],
  hint: ['Who, action, target or address', '操作人、操作、对象或地址'],
  all: ['The whole farm', '整个平台'],
  since: ['From', '开始日期'],
  until: ['To', '结束日期'],
  refusedOnly: ['Only refused sign-ins', '仅被拒绝的登录'],
  refused: ['Refused', '已拒绝'],
  when: ['When', '时间'],
  who: ['Who', '操作人'],
  what: ['What', '操作'],
  stranger: ['Unknown', '未知'],
  none: ['No entries', '没有记录'],
  noneHint: [
    'Changes and sign-ins that fit the filters show here.',
    '符合筛选条件的更改和登录会显示在这里。',
  ],
});

const blank = parseAsString.withDefault('');
const FILTERS = {
  text: blank,
  in: blank,
  since: blank,
  until: blank,
  refused: parseAsBoolean.withDefault(false),
};

/** The start of a day in the visitor's zone, or of the one after it. */
function startOf(day: string, later: 0 | 1): string | undefined {
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + later);
  return /^\d{4}-/.test(day) && !Number.isNaN(date.getTime()) ? date.toISOString() : undefined;
}

function Change({ entry: { action, target, details, refusal } }: { entry: AuditEntry }): ReactNode {
  const words = useWords();
  const fields = [
    refusal,
    ...Object.entries(details)
      .filter(([, value]) => value !== target || value === null)
      .map(([name, value]) => `${name}: ${value}`),
  ].filter(Boolean);
  return (
    <>
      <Group gap={6}>
        <Code>{action}</Code>
        {refusal && (
          <Badge color="red" size="sm">
            {words.refused}
          </Badge>
        )}
        {target && <Text size="sm">{target}</Text>}
      </Group>
      {fields.length > 0 && (
        <Text size="xs" c="dimmed" mt={2}>
          {fields.join(' · ')}
        </Text>
      )}
    </>
  );
}

export function AuditPage(): ReactNode {
  const [words, access, common, me] = [useWords(), useAccessWords(), useCommonWords(), useMe()];
  const [filters, set] = useQueryStates(FILTERS);
  const [text] = useDebouncedValue(filters.text.trim(), 250);
  const query: AuditQuery = {
    text: text || undefined,
    project: filters.in || undefined,
    since: startOf(filters.since, 0),
    until: startOf(filters.until, 1),
    refused: filters.refused || undefined,
  };
  const log = usePaged(['audit', query], async (before) => {
    const { entries, next_before: next } = await farm.people.audit({ ...query, before });
    return [entries, next];
  });
  const columns: Column<AuditEntry>[] = [
    { header: words.when, tight: true, from: 'sm', cell: ({ at }) => <When at={at} exact /> },
    {
      header: words.who,
      cell: ({ actor, address, at }) => (
        <>
          <Text size="sm" miw={110} c={actor ? undefined : 'dimmed'}>
            {actor ?? words.stranger}
          </Text>
          <Text size="xs" c="dimmed">
            {address}
          </Text>
          <Text size="xs" c="dimmed" hiddenFrom="sm">
            <When at={at} exact />
          </Text>
        </>
      ),
    },
    { header: words.what, cell: (entry) => <Change entry={entry} /> },
  ];
  if (me.farm_admin)
    columns.push({ header: access.project, tight: true, from: 'md', cell: ({ project }) => project ?? '—' });
  return (
    <Page title={words.title} about={words.about}>
      <Group gap="sm" align="flex-end">
        <SearchField
          label={common.search}
          hint={words.hint}
          flex="1 1 240px"
          value={filters.text}
          onChange={(typed) => set({ text: typed })}
        />
        {me.farm_admin && (
          <NativeSelect
            label={access.project}
            maw={200}
            data={[
              { value: '', label: words.all },
              ...me.projects.map(({ name }) => ({ value: name, label: name })),
            ]}
            value={filters.in}
            onChange={({ currentTarget }) => void set({ in: currentTarget.value })}
          />
        )}
        <Group gap="sm" wrap="nowrap">
          {(['since', 'until'] as const).map((end) => (
            <TextInput
              key={end}
              type="date"
              label={words[end]}
              value={filters[end]}
              onChange={({ currentTarget }) => void set({ [end]: currentTarget.value })}
            />
          ))}
        </Group>
        <Checkbox
          label={words.refusedOnly}
          mb={8}
          checked={filters.refused}
          onChange={({ currentTarget }) => void set({ refused: currentTarget.checked })}
        />
      </Group>
      <PagedTable
        paged={log}
        label={words.title}
        rowKey={({ number }) => number}
        columns={columns}
        empty={<Empty icon={ScrollText} title={words.none} hint={words.noneHint} />}
      />
    </Page>
  );
}
