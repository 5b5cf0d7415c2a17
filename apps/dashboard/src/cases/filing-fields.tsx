import { Autocomplete, type AutocompleteProps, SimpleGrid, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useCaseIndex } from './queries.ts';
import { useCaseWords } from './words.ts';

export interface Filing {
  number: string;
  folder: string;
}

interface Props {
  value: Filing;
  onChange: (value: Filing) => void;
  /** What an empty number means. With none, one is required. */
  noNumber?: string;
}

export function FilingFields({ value, onChange, noNumber }: Props): ReactNode {
  const words = useCaseWords();
  return (
    <SimpleGrid cols={{ base: 1, xs: 2 }}>
      <TextInput
        label={words.number}
        placeholder={noNumber}
        required={!noNumber}
        maxLength={100}
        data-autofocus
        value={value.number}
        onChange={(event) => onChange({ ...value, number: event.target.value })}
      />
      <FolderField value={value.folder} onChange={(folder) => onChange({ ...value, folder })} />
    </SimpleGrid>
  );
}

export function FolderField(field: Pick<AutocompleteProps, 'value' | 'onChange' | 'description'>): ReactNode {
  const words = useCaseWords();
  const folders = useCaseIndex().data?.folders.map(({ name }) => name);
  return (
    <Autocomplete label={words.folder} placeholder={words.folderHint} data={folders} limit={50} {...field} />
  );
}
