import { Select, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import type { HistoryScope } from '#contracts';
import { useCase, useCaseIndex } from '../cases/queries.ts';
import { useCaseWords } from '../cases/words.ts';
import { useEnrolled } from '../farm/queries.ts';
import { RemovablePill } from '../kit/removable-pill.tsx';
import { defineWords } from '../kit/words.ts';

const useWords = defineWords({
  anyFolder: ['Any folder', '任意目录'],
  anyBranch: ['Any branch', '任意分支'],
  device: ['Device', '设备'],
  anyDevice: ['Any device', '任意设备'],
  anyCase: ['Show every case', '显示全部用例'],
});

const SCOPE = { folder: parseAsString, branch: parseAsString, device: parseAsString, case: parseAsString };

export function useScope(): Pick<HistoryScope, keyof typeof SCOPE> {
  const [{ folder, branch, device, case: named }] = useQueryStates(SCOPE);
  const [typed] = useDebouncedValue(branch, 300);
  return {
    folder: folder ?? undefined,
    branch: typed ?? undefined,
    device: device ?? undefined,
    case: named ?? undefined,
  };
}

export function ScopePicker(): ReactNode {
  const [own, words] = [useWords(), useCaseWords()];
  const [{ folder, branch, device, case: named }, set] = useQueryStates(SCOPE);
  const folders = useCaseIndex().data?.folders.map(({ name }) => name) ?? [];
  const devices = new Map(useEnrolled()?.map(({ id, serial, host }) => [id, `${serial} · ${host}`]));
  if (device && !devices.has(device)) devices.set(device, device);
  const chosen = useCase(named ?? '', { branch: useScope().branch }, named !== null).data;
  return (
    <>
      <Select
        size="xs"
        w={170}
        aria-label={words.folder}
        placeholder={own.anyFolder}
        searchable
        clearable
        limit={200}
        data={[...new Set([...folders, folder ?? ''])].filter(Boolean)}
        value={folder}
        onChange={(next) => void set({ folder: next })}
      />
      <TextInput
        size="xs"
        w={170}
        aria-label={words.branch}
        placeholder={own.anyBranch}
        maxLength={250}
        value={branch ?? ''}
        onChange={({ target }) => void set({ branch: target.value.replaceAll(/\s/g, '') || null })}
      />
      <Select
        size="xs"
        w={170}
        aria-label={own.device}
        placeholder={own.anyDevice}
        searchable
        clearable
        data={[...devices].map(([value, label]) => ({ value, label }))}
        value={device}
        onChange={(next) => void set({ device: next })}
      />
      {named !== null && (
        <RemovablePill label={own.anyCase} onRemove={() => void set({ case: null })}>
          {chosen ? `${chosen.number} ${chosen.name}` : words.case}
        </RemovablePill>
      )}
    </>
  );
}
