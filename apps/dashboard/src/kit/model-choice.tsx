import { Fieldset, Select, SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import { type ModelChoice, ModelRole } from '#contracts';
import { WordField } from './fields.tsx';
import { compact } from './form-values.ts';
import { useRunWords } from './run-words.ts';

export const EFFORTS = ['default', 'none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;

type Choice = Omit<ModelChoice, 'roles'>;

interface Props {
  value: Choice | undefined;
  onChange: (change: Choice) => void;
  /** What an empty field stands for. */
  hint: (key: keyof Choice) => string;
}

/** Three fields, for a grid. */
export function ModelChoiceFields({ value, onChange, hint }: Props): ReactNode {
  const words = useRunWords();
  return (
    <>
      {(['model', 'fallback_model'] as const).map((key) => (
        <WordField
          key={key}
          label={words[key]}
          placeholder={hint(key)}
          value={value?.[key]}
          onChange={(text) => onChange({ [key]: text })}
        />
      ))}
      <Select
        label={words.effort}
        placeholder={hint('reasoning_effort')}
        clearable
        data={EFFORTS}
        value={value?.reasoning_effort ?? null}
        onChange={(effort) => onChange({ reasoning_effort: effort ?? undefined })}
      />
    </>
  );
}

interface RoleProps {
  value: ModelChoice['roles'];
  onChange: (value: ModelChoice['roles']) => void;
}

export function RoleFields({ value, onChange }: RoleProps): ReactNode {
  const words = useRunWords();
  return ModelRole.options.map((role) => (
    <Fieldset key={role} legend={words[role === 'checker' ? 'checkerRole' : role]} miw={0}>
      <SimpleGrid type="container" cols={{ base: 1, '560px': 3 }} spacing="sm">
        <ModelChoiceFields
          value={value?.[role]}
          onChange={(change) =>
            onChange(compact({ ...value, [role]: compact({ ...value?.[role], ...change }) }))
          }
          hint={() => words.same}
        />
      </SimpleGrid>
    </Fieldset>
  ));
}
