import { MultiSelect, SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import type { BatchCase } from '#contracts';
import { useCase } from '../cases/queries.ts';
import { VersionField } from '../cases/version-field.tsx';
import { NumberField } from '../kit/fields.tsx';
import { compact } from '../kit/form-values.ts';
import { RunSettingsFields } from '../kit/run-settings.tsx';
import { defineWords } from '../kit/words.ts';
import { useOptionWords } from './option-words.ts';
import { WrittenCase } from './written-case.tsx';

const useWords = defineWords({
  text: ['Its steps', '用例内容'],
  rows: ['Data rows', '数据行'],
  all: ['All', '全部'],
  same: ['As the batch', '同批次'],
});

interface Props {
  value: BatchCase;
  branch: string | undefined;
  onChange: (value: BatchCase) => void;
}

/** What one case of a batch has for itself. */
export function EntryFields({ value, branch, onChange }: Props): ReactNode {
  const [words, names] = [useWords(), useOptionWords()];
  const { saved_case: saved, case: whole, version, rows } = value;
  const { retries, ...settings } = value.settings ?? {};
  const set = (change: BatchCase): void => onChange(compact({ ...value, ...change }) ?? {});
  const known = useCase(saved ?? '', { version, branch }, saved !== undefined).data;
  const count = Math.max((whole ?? known?.case)?.data?.length ?? 0, ...(rows ?? []));
  return (
    <>
      {whole && <WrittenCase label={words.text} value={whole} onChange={(next) => set({ case: next })} />}
      <SimpleGrid type="container" cols={{ base: 1, '560px': 3 }} spacing="sm">
        {saved !== undefined && (
          <VersionField
            of={saved}
            branch={branch}
            value={version}
            onChange={(next) => set({ version: next })}
          />
        )}
        {count > 0 && (
          <MultiSelect
            label={words.rows}
            placeholder={rows ? undefined : words.all}
            searchable
            limit={100}
            data={Array.from({ length: count }, (_, at) => String(at + 1))}
            value={rows?.map(String) ?? []}
            onChange={(chosen) => set({ rows: chosen.length > 0 ? chosen.map(Number) : undefined })}
          />
        )}
        <NumberField
          label={names.retries}
          placeholder={words.same}
          min={0}
          max={5}
          allowDecimal={false}
          value={retries}
          onChange={(given) => set({ settings: compact({ ...settings, retries: given }) })}
        />
      </SimpleGrid>
      <RunSettingsFields
        value={settings}
        empty={words.same}
        onChange={(next) => set({ settings: compact({ ...next, retries }) })}
      />
    </>
  );
}
