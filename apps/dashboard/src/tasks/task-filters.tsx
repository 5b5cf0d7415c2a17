import {
  Button,
  Group,
  NativeSelect,
  SimpleGrid,
  Stack,
  TextInput,
  type TextInputProps,
} from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { ListFilter, Search } from 'lucide-react';
import {
  parseAsBoolean,
  parseAsString,
  parseAsStringLiteral,
  useQueryStates,
  type UseQueryStatesReturn,
} from 'nuqs';
import { type ReactNode, useState } from 'react';
import { TaskStatus, Verdict, Time } from '#contracts';
import { RemovablePill } from '../kit/removable-pill.tsx';
import { useStandingWords } from '../kit/standing.tsx';
import { When } from '../kit/time.tsx';
import { defineWords, useCommonWords } from '../kit/words.ts';

const useWords = defineWords({
  hint: ['Search names, case numbers, steps and reasons', '搜索名称、用例编号、步骤和原因'],
  filters: ['Filters', '筛选'],
  clear: ['Clear all', '清除全部'],
  remove: [(name: string) => `Remove the filter ${name}`, (name: string) => `移除筛选：${name}`],
  anyVerdict: ['Any verdict', '全部结论'],
  anyStatus: ['Any status', '全部状态'],
  any: ['Any', '不限'],
  true: ['Yes', '是'],
  false: ['No', '否'],
  verdict: ['Verdict', '结论'],
  status: ['Status', '状态'],
  since: ['From', '开始日期'],
  until: ['To', '结束日期'],
  case: ['Case number', '用例编号'],
  folder: ['Folder', '目录'],
  branch: ['Branch', '分支'],
  batch: ['Batch number', '批次编号'],
  device: ['Device serial', '设备序列号'],
  cause: ['Cause', '失败原因'],
  healed: ['Healed', '已自愈'],
  stuck: ['Stuck on a recorded step', '录制步骤无法定位'],
  proof: ['Proof run', '验证运行'],
});

const FILTERS = {
  text: parseAsString,
  verdict: parseAsStringLiteral(Verdict.options),
  status: parseAsStringLiteral(TaskStatus.options),
  since: parseAsString,
  until: parseAsString,
  case: parseAsString,
  folder: parseAsString,
  branch: parseAsString,
  batch: parseAsString,
  device: parseAsString,
  cause: parseAsString,
  healed: parseAsBoolean,
  stuck: parseAsBoolean,
  proof: parseAsBoolean,
};
const [DATES, NAMES, FLAGS] = [
  ['since', 'until'],
  ['case', 'folder', 'branch', 'batch', 'device'],
  ['healed', 'stuck', 'proof'],
] as const;

export function useTaskFilters(): UseQueryStatesReturn<typeof FILTERS> {
  return useQueryStates(FILTERS);
}

/** `names` are for the filters that a link gave as an id or a key. */
export function TaskFilters({ names }: { names: Partial<Record<keyof typeof FILTERS, string>> }): ReactNode {
  const [words, common, standings] = [useWords(), useCommonWords(), useStandingWords()];
  const [filters, set] = useTaskFilters();
  const [open, setOpen] = useState(false);
  const applied = ([...DATES, ...NAMES, 'cause', ...FLAGS] as const).filter((key) => filters[key] !== null);
  const shown = (key: (typeof applied)[number]): ReactNode => {
    const value = filters[key];
    // A link may give a time in the place of a day.
    if (typeof value === 'string' && Time.safeParse(value).success) return <When at={value} exact />;
    return typeof value === 'boolean' ? words[`${value}`] : (names[key] ?? value ?? '');
  };
  return (
    <Stack gap="xs">
      <Group gap="xs">
        <Typed
          flex="1 1 260px"
          type="search"
          aria-label={common.search}
          placeholder={words.hint}
          maxLength={200}
          leftSection={<Search size={16} />}
          given={filters.text}
          onSettle={(text) => void set({ text })}
        />
        <NativeSelect
          aria-label={words.verdict}
          value={filters.verdict ?? ''}
          onChange={({ target }) => void set({ verdict: Verdict.safeParse(target.value).data ?? null })}
          data={[
            { value: '', label: words.anyVerdict },
            ...Verdict.options.map((value) => ({ value, label: standings[value] })),
          ]}
        />
        <NativeSelect
          aria-label={words.status}
          value={filters.status ?? ''}
          onChange={({ target }) => void set({ status: TaskStatus.safeParse(target.value).data ?? null })}
          data={[
            { value: '', label: words.anyStatus },
            ...TaskStatus.options.map((value) => ({ value, label: standings[value] })),
          ]}
        />
        <Button
          variant="default"
          leftSection={<ListFilter size={16} />}
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          {words.filters}
        </Button>
      </Group>
      {open && (
        <SimpleGrid cols={{ base: 2, sm: 3, lg: 5 }} spacing="xs" style={{ alignItems: 'end' }}>
          {DATES.map((key) => (
            <Typed
              key={key}
              size="xs"
              type="date"
              label={words[key]}
              given={filters[key]?.slice(0, 10) ?? null}
              onSettle={(day) => void set({ [key]: day })}
            />
          ))}
          {NAMES.map((key) => (
            <Typed
              key={key}
              size="xs"
              label={words[key]}
              given={filters[key]}
              onSettle={(name) => void set({ [key]: name })}
            />
          ))}
          {FLAGS.map((key) => (
            <NativeSelect
              key={key}
              size="xs"
              label={words[key]}
              value={String(filters[key] ?? '')}
              onChange={({ target }) => void set({ [key]: target.value ? target.value === 'true' : null })}
              data={[
                { value: '', label: words.any },
                { value: 'true', label: words.true },
                { value: 'false', label: words.false },
              ]}
            />
          ))}
        </SimpleGrid>
      )}
      {applied.length > 0 && (
        <Group gap="xs">
          {applied.map((key) => (
            <RemovablePill
              key={key}
              label={words.remove(words[key])}
              onRemove={() => void set({ [key]: null })}
            >
              {words[key]}: {shown(key)}
            </RemovablePill>
          ))}
          <Button size="compact-sm" variant="subtle" onClick={() => void set(null)}>
            {words.clear}
          </Button>
        </Group>
      )}
    </Stack>
  );
}

/** A field that tells of its text once the typing has stopped. */
function Typed({
  given,
  onSettle,
  ...props
}: TextInputProps & { given: string | null; onSettle: (text: string | null) => void }): ReactNode {
  const [typing, setTyping] = useState<string>();
  const settle = useDebouncedCallback((text: string) => {
    onSettle(text || null);
    setTyping(undefined);
  }, 300);
  return (
    <TextInput
      {...props}
      value={typing ?? given ?? ''}
      onChange={({ target: { value } }) => {
        setTyping(value);
        settle(value);
      }}
    />
  );
}
