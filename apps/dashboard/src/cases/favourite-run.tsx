import { SimpleGrid, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { FavouriteRun } from '#contracts';
import { BuildPicker } from '../kit/build-picker.tsx';
import { WordField } from '../kit/fields.tsx';
import { compact } from '../kit/form-values.ts';
import { FormDialog } from '../kit/form.tsx';
import { PriorityField } from '../kit/priority-field.tsx';
import { RunSettingsFields } from '../kit/run-settings.tsx';
import { useAction } from '../kit/use-action.tsx';
import { defineWords } from '../kit/words.ts';
import { useCaseWords } from './words.ts';

const useWords = defineWords({
  about: [
    'These hold for this run alone. What is left empty stays as it was saved.',
    '仅对本次运行生效。留空的项沿用收藏中的设置。',
  ],
  same: ['As saved', '同收藏'],
  queue: ['Queue', '排队'],
});

interface Props {
  title: string;
  run: (changes: FavouriteRun) => Promise<void>;
  onClose: () => void;
}

export function FavouriteRunDialog({ title, run, onClose }: Props): ReactNode {
  const [own, words] = [useWords(), useCaseWords()];
  const [changes, setChanges] = useState<FavouriteRun>({});
  const set = (change: FavouriteRun): void => setChanges({ ...changes, ...change });
  const { priority } = changes;
  return (
    <FormDialog
      title={title}
      size="xl"
      submit={words.run}
      action={useAction(() => run(changes), { inPlace: true })}
      onClose={onClose}
    >
      <Text size="sm" c="dimmed">
        {own.about}
      </Text>
      <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="sm">
        <BuildPicker
          value={changes.build_id}
          placeholder={own.same}
          onChange={(id) => set({ build_id: id })}
        />
        <WordField
          label={words.branch}
          placeholder={own.same}
          value={changes.branch}
          onChange={(text) => set({ branch: text })}
        />
      </SimpleGrid>
      <RunSettingsFields
        value={changes.settings ?? {}}
        empty={own.same}
        onChange={(settings) => set({ settings: compact(settings) })}
        more={{
          title: own.queue,
          values: { priority },
          fields: <PriorityField value={priority} onChange={(next) => set({ priority: next })} />,
        }}
      />
    </FormDialog>
  );
}
