import type { ReactNode } from 'react';
import { NumberField } from './fields.tsx';
import { defineWords } from './words.ts';

const useWords = defineWords({
  priority: ['Priority', '优先级'],
  about: ['Each point counts as a minute of waiting', '每 1 点相当于已等待 1 分钟'],
  default: ['Default', '默认'],
});

interface Props {
  value: number | undefined;
  onChange: (value: number | undefined) => void;
}

export function PriorityField({ value, onChange }: Props): ReactNode {
  const words = useWords();
  return (
    <NumberField
      label={words.priority}
      description={words.about}
      placeholder={words.default}
      min={-100}
      max={100}
      allowDecimal={false}
      value={value}
      onChange={onChange}
    />
  );
}
