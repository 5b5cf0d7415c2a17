import { Menu } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAction, useConfirm } from './use-action.tsx';

interface Props {
  verb: string;
  act: () => Promise<unknown>;
}

export function ActionItem({ verb, act }: Props): ReactNode {
  const { mutate } = useAction(act);
  return <Menu.Item onClick={() => mutate()}>{verb}</Menu.Item>;
}

interface ConfirmProps extends Props {
  /** Of what it is done to. */
  name: string;
  /** What will be lost. */
  body: string;
  /** It is not shown in red. */
  mild?: boolean;
}

/** It asks before it acts. */
export function ConfirmItem({ verb, name, body, act, mild }: ConfirmProps): ReactNode {
  const [confirm, { mutate }] = [useConfirm(), useAction(act)];
  return (
    <Menu.Item
      color={mild ? undefined : 'red'}
      onClick={() => confirm({ title: `${verb}: ${name}`, body, confirm: verb }, mutate)}
    >
      {verb}
    </Menu.Item>
  );
}
