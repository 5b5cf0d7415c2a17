'use client';

import { Checkbox, Group, Select, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { GitBranch } from 'lucide-react';
import { parseAsBoolean, parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { PatchState } from '#contracts';
import { useCaseWords } from '../cases/words.ts';
import { Page } from '../kit/page.tsx';
import { InboxTabs } from './patch-parts.tsx';
import { PatchTable } from './patch-table.tsx';
import { usePatchWords } from './words.ts';

const FILTERS = {
  state: parseAsStringLiteral(PatchState.options),
  branch: parseAsString.withDefault(''),
  needs_file: parseAsBoolean.withDefault(false),
};

export function PatchList(): ReactNode {
  const [words, shared] = [usePatchWords(), useCaseWords()];
  const [{ state, branch, needs_file: needsFile }, set] = useQueryStates(FILTERS);
  const [typed] = useDebouncedValue(branch.trim(), 250);
  return (
    <Page title={words.patches}>
      <InboxTabs />
      <Group gap="xs">
        <Select
          aria-label={words.state}
          placeholder={words.state}
          w={160}
          clearable
          data={PatchState.options.map((value) => ({ value, label: words[value] }))}
          value={state}
          onChange={(next) => void set({ state: next })}
        />
        <TextInput
          aria-label={shared.branch}
          placeholder={shared.branch}
          leftSection={<GitBranch size={16} />}
          w={160}
          value={branch}
          onChange={({ target }) => void set({ branch: target.value })}
        />
        <Checkbox
          label={words.onlyNeedsFile}
          checked={needsFile}
          onChange={({ target }) => void set({ needs_file: target.checked })}
        />
      </Group>
      <PatchTable
        filter={{
          state: state ?? undefined,
          branch: typed || undefined,
          needs_file: needsFile || undefined,
        }}
      />
    </Page>
  );
}
