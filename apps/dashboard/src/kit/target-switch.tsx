import { SegmentedControl } from '@mantine/core';
import type { ReactNode } from 'react';
import type { ExecutionTarget } from '#contracts';
import { useRunWords } from './run-words.ts';

interface Props {
  value: ExecutionTarget;
  onChange: (value: ExecutionTarget) => void;
  size?: string;
}

export function TargetSwitch(props: Props): ReactNode {
  const words = useRunWords();
  const data = (['android', 'computer'] as const).map((value) => ({ value, label: words[value] }));
  return <SegmentedControl aria-label={words.target} data={data} {...props} />;
}
