import { Pill } from '@mantine/core';
import type { ReactNode } from 'react';

interface Props {
  /** Of its button, which the kit would hide from keyboards and screen readers. */
  label: string;
  onRemove: () => void;
  children: ReactNode;
}

export function RemovablePill({ label, ...pill }: Props): ReactNode {
  return (
    <Pill
      size="md"
      maw="100%"
      withRemoveButton
      removeButtonProps={{ 'aria-label': label, 'aria-hidden': false, tabIndex: 0 }}
      {...pill}
    />
  );
}
