import { Group, MultiSelect, SegmentedControl, SimpleGrid, Stack, TagsInput, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { type BatchCase, type BatchCases, type BatchPreview, Id } from '#contracts';
import { useCaseIndex, useCaseSearch } from '../cases/queries.ts';
import { farm } from '../farm/farm.ts';
import { compact } from '../kit/form-values.ts';
import { Trouble, useErrorText } from '../kit/loaded.tsx';
import { RemovablePill } from '../kit/removable-pill.tsx';
import { defineWords } from '../kit/words.ts';
import { TailoredCases } from './tailored-cases.tsx';

const NAMED = 3;

const useWords = defineWords({
  how: ['How to choose', '选择方式'],
  select: ['By folder and tag', '按目录和标签'],
  cases: ['One by one', '逐个选择'],
  folders: ['In these folders', '所在目录'],
  tags: ['With any of these tags', '含任一标签'],
  without_tags: ['Without these tags', '不含标签'],
  any: ['Any', '不限'],
  none: ['None', '无'],
  sheet: [(name: string) => `Imported from ${name}`, (name: string) => `导入自 ${name}`],
  aSheet: ['a sheet', '表格'],
  dropSheet: ['Do not keep to this import', '不限于此次导入'],
  chosen: ['Cases', '用例'],
  find: ['Search by number or name', '按编号或名称搜索'],
  notFound: ['No case fits', '没有匹配的用例'],
  count: [
    (n: number) => (n === 1 ? '1 case' : `${n.toLocaleString('en')} cases`),
    (n: number) => `${n.toLocaleString('en')} 个用例`,
  ],
  nothing: ['No case fits yet.', '目前没有符合条件的用例。'],
  others: [
    (n: number) => `(and ${n} named or written here)`,
    (n: number) => `（另有 ${n} 个按编号指定或在此编写的用例）`,
  ],
});

export type Choice = Pick<BatchCases, 'cases' | 'select'>;

function namesOf(cases: BatchPreview['cases']): Map<string, string> {
  return new Map(cases.map(({ id, number, name }) => [id, `${number} ${name}`]));
}

function nameOf({ saved_case: saved = '', case: whole }: BatchCase, names: Map<string, string>): string {
  return whole?.name ?? names.get(saved) ?? saved;
}

function usePreview(
  { cases = [], select }: Choice,
  branch: string | undefined,
): { data: BatchPreview | undefined; error: Error | null; others: number } {
  const ids = cases.flatMap(({ saved_case: name }) => Id.safeParse(name).data ?? []);
  const [line] = useDebouncedValue(branch, 300);
  const request = { select, case_ids: ids, branch: line };
  const { data, error } = useQuery({
    queryKey: ['cases', 'preview', request],
    queryFn: () => farm.batches.preview(request),
    placeholderData: keepPreviousData,
  });
  return { data, error, others: cases.length - ids.length };
}

/** What a batch runs, with the cases that this comes to now. */
export function CaseChoice({
  value,
  branch,
  onChange,
  children,
}: {
  value: Choice;
  branch: string | undefined;
  onChange: (value: Choice) => void;
  /** More fields, above the fold. */
  children?: ReactNode;
}): ReactNode {
  const words = useWords();
  const { cases, select } = value;
  const { data, error, others } = usePreview(value, branch);
  const names = namesOf(data?.cases ?? []);
  // A look at the other way to choose must not lose what was chosen.
  const [left, setLeft] = useState<Choice>();
  const switchTo = (how: string): void => {
    const back = left && (left.select !== undefined) === (how === 'select') ? left : undefined;
    setLeft({ cases, select });
    onChange(back ?? { select: how === 'select' ? {} : undefined, cases: undefined });
  };
  return (
    <Stack gap="sm">
      <SegmentedControl
        aria-label={words.how}
        w="fit-content"
        maw="100%"
        value={select ? 'select' : 'cases'}
        data={[
          { value: 'select', label: words.select },
          { value: 'cases', label: words.cases },
        ]}
        onChange={switchTo}
      />
      {select && <Selection value={select} onChange={(next) => onChange({ cases, select: next })} />}
      {(!select || cases) && (
        <Chosen
          value={cases ?? []}
          known={data?.cases ?? []}
          onChange={(next) => onChange({ select, cases: next.length > 0 ? next : undefined })}
        />
      )}
      <Trouble error={error} />
      <Text size="sm" c="dimmed" role="status" mih={20} lineClamp={2} style={{ overflowWrap: 'anywhere' }}>
        {data &&
          !error &&
          (data.count > 0 ? (
            <>
              <Text span inherit fw={600} c="var(--mantine-color-text)">
                {words.count(data.count)}
              </Text>
              {select &&
                `: ${data.cases
                  .slice(0, NAMED)
                  .map(({ number, name }) => `${number} ${name}`)
                  .join(', ')}${data.count > NAMED ? ', …' : ''}`}
            </>
          ) : (
            select && words.nothing
          ))}
        {others > 0 && (select || data?.count ? ` ${words.others(others)}` : words.count(others))}
      </Text>
      {children}
      <TailoredCases
        value={cases ?? []}
        branch={branch}
        nameOf={(entry) => nameOf(entry, names)}
        onChange={(next) => onChange({ select, cases: next })}
      />
    </Stack>
  );
}

type Select = NonNullable<Choice['select']>;

function Selection({ value, onChange }: { value: Select; onChange: (value: Select) => void }): ReactNode {
  const words = useWords();
  const { sheet } = value;
  const stored = useQuery({
    queryKey: ['sheet', sheet],
    queryFn: () => farm.sheets.stored(sheet ?? ''),
    enabled: sheet !== undefined,
  }).data;
  const index = useCaseIndex().data;
  const [folders, tags] = [index?.folders, index?.tags].map((all = []) =>
    all.map(({ name }) => name).filter(Boolean),
  );
  const offered = { folders, tags, without_tags: tags };
  const set = (change: Select): void => onChange(compact({ ...value, ...change }) ?? {});
  return (
    <>
      {sheet && (
        <Group>
          <RemovablePill label={words.dropSheet} onRemove={() => set({ sheet: undefined })}>
            {words.sheet(stored?.name ?? words.aSheet)}
          </RemovablePill>
        </Group>
      )}
      <SimpleGrid type="container" cols={{ base: 1, '560px': 3 }} spacing="sm">
        {(['folders', 'tags', 'without_tags'] as const).map((key) => (
          <TagsInput
            key={key}
            label={words[key]}
            placeholder={value[key] ? undefined : key === 'without_tags' ? words.none : words.any}
            splitChars={[]}
            limit={100}
            data={offered[key]}
            value={value[key] ?? []}
            onChange={(given) => set({ [key]: given.length > 0 ? given : undefined })}
          />
        ))}
      </SimpleGrid>
    </>
  );
}

function Chosen({
  value,
  known,
  onChange,
}: {
  value: BatchCase[];
  known: BatchPreview['cases'];
  onChange: (value: BatchCase[]) => void;
}): ReactNode {
  const [words, textOf] = [useWords(), useErrorText()];
  const [typed, setTyped] = useState('');
  const { data, error } = useCaseSearch(typed);
  const found = data?.cases ?? [];
  // An entry may have rows and settings of its own, or be a whole case, so it is kept as it came.
  const entries = new Map<string, BatchCase>();
  for (const [at, entry] of value.entries())
    entries.set(entry.saved_case && !entries.has(entry.saved_case) ? entry.saved_case : `entry ${at}`, entry);
  const names = namesOf([...found, ...known]);
  const options = new Map(found.map(({ id }) => [id, names.get(id) ?? id]));
  for (const [key, entry] of entries) options.set(key, nameOf(entry, names));
  const fits = new Set(found.map(({ id }) => id));
  return (
    <MultiSelect
      label={words.chosen}
      placeholder={words.find}
      nothingFoundMessage={data && words.notFound}
      error={error && textOf(error)}
      searchable
      hidePickedOptions
      searchValue={typed}
      onSearchChange={setTyped}
      filter={({ options: all }) => all.filter((option) => 'value' in option && fits.has(option.value))}
      styles={{ pillsList: { maxHeight: 180, overflowY: 'auto' } }}
      data={[...options].map(([key, label]) => ({ value: key, label }))}
      value={[...entries.keys()]}
      onChange={(keys) => onChange(keys.map((key) => entries.get(key) ?? { saved_case: key }))}
    />
  );
}
