import { ActionIcon, Menu } from '@mantine/core';
import { Ellipsis } from 'lucide-react';
import type { ReactNode, Ref } from 'react';
import { useCommonWords } from './words.ts';

interface Props {
  /** Its accessible name. */
  label?: string;
  /** It stands in a row of a list, and not among a page's buttons. */
  inRow?: boolean;
  size?: string;
  loading?: boolean;
  disabled?: boolean;
  /** Of its button, to which a dialog gives the focus back. */
  ref?: Ref<HTMLButtonElement>;
  children: ReactNode;
}

/** The "…" button, with the rare and the destructive actions. */
export function MoreMenu({ label, inRow, children, ...button }: Props): ReactNode {
  const words = useCommonWords();
  const look = inRow ? { variant: 'subtle', color: 'gray' } : { variant: 'default', size: 'input-sm' };
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <ActionIcon {...look} {...button} aria-label={label ?? words.actions}>
          <Ellipsis size={16} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>{children}</Menu.Dropdown>
    </Menu>
  );
}

export function RowMenu({ name, ...menu }: { name: string } & Pick<Props, 'ref' | 'children'>): ReactNode {
  return <MoreMenu inRow label={`${useCommonWords().actions}: ${name}`} {...menu} />;
}
