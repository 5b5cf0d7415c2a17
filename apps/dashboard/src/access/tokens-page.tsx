'use client';

import { Badge, Button, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TokenList } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useMay, useMe } from '../farm/me.ts';
import type { Column } from '../kit/data-table.tsx';
import { LoadedTable } from '../kit/loaded-table.tsx';
import { Empty } from '../kit/loaded.tsx';
import { AddButton, Page } from '../kit/page.tsx';
import { When } from '../kit/time.tsx';
import { useAction, useConfirm } from '../kit/use-action.tsx';
import { defineWords, useCommonWords } from '../kit/words.ts';
import { TokenDialog } from './token-dialog.tsx';
import { useTokenFate } from './use-token-fate.tsx';
import { useAccessWords } from './words.ts';

const useWords = defineWords({
  title: ['Tokens', '令牌'],
  about: [
    (project: string) => `Access to “${project}” for CI, assistants and the command line.`,
    (project: string) => `供 CI、AI 助手和命令行访问“${project}”。`,
  ],
  add: ['New token', '新建令牌'],
  never: ['Never', '永不'],
  expired: ['Expired', '已过期'],
  made: ['Made', '创建时间'],
  by: ['Made by', '创建者'],
  none: ['No tokens', '还没有令牌'],
  noneHint: [
    'Make one for each pipeline or assistant, so that each can be revoked alone.',
    '为每条流水线或每个助手各建一个，以便单独撤销。',
  ],
  revoke: ['Revoke', '撤销'],
  revokeMeans: [
    'Whatever uses it is refused from now on. This cannot be undone.',
    '所有使用它的程序都将被拒绝。此操作无法撤销。',
  ],
});

export function TokensPage(): ReactNode {
  const [words, access, common, me, confirm] = [
    useWords(),
    useAccessWords(),
    useCommonWords(),
    useMe(),
    useConfirm(),
  ];
  const mayAdd = useMay('admin');
  const tokens = useQuery({ queryKey: ['tokens'], queryFn: () => farm.tokens() });
  const [adding, { open, close }] = useDisclosure();
  const revoke = useAction(useTokenFate('token'));
  const columns: Column<TokenList['tokens'][number]>[] = [
    {
      header: common.name,
      sortBy: ({ name }) => name,
      cell: ({ name }) => (
        <Text size="sm" fw={500}>
          {name}
        </Text>
      ),
    },
    {
      header: access.role,
      tight: true,
      cell: ({ farm_admin: farmAdmin, role, scope }) => {
        const rank = access[farmAdmin ? 'farmAdmin' : role];
        return scope ? `${access[scope]} (${rank})` : rank;
      },
    },
    {
      header: words.by,
      from: 'lg',
      sortBy: (row) => row.created_by ?? '',
      cell: (row) => row.created_by ?? '—',
    },
    { header: words.made, from: 'lg', tight: true, cell: (row) => <When at={row.created_at} /> },
    {
      header: access.expires,
      from: 'xs',
      tight: true,
      cell: ({ expires_at: at }) =>
        at === null ? (
          words.never
        ) : Date.parse(at) < Date.now() ? (
          <Badge color="gray">{words.expired}</Badge>
        ) : (
          <When at={at} />
        ),
    },
  ];
  return (
    <Page
      title={words.title}
      about={words.about(me.project)}
      actions={mayAdd && <AddButton label={words.add} onClick={open} />}
    >
      <LoadedTable
        query={tokens}
        rowsOf={(list) => list.tokens}
        label={words.title}
        rowKey={({ id }) => id}
        columns={columns}
        actions={({ id, name, revocable }) =>
          revocable && (
            <Button
              variant="subtle"
              color="gray"
              size="compact-sm"
              aria-label={`${words.revoke}: ${name}`}
              onClick={() =>
                confirm({ title: name, body: words.revokeMeans, confirm: words.revoke }, () =>
                  revoke.mutate((fate) => farm.revokeToken(id, fate)),
                )
              }
            >
              {words.revoke}
            </Button>
          )
        }
        empty={<Empty icon={KeyRound} title={words.none} hint={words.noneHint} />}
      />
      {adding && <TokenDialog title={words.add} onClose={close} />}
    </Page>
  );
}
