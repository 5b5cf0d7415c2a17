'use client';

import { Badge, Button, Group, NativeSelect, Paper, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { notifications } from '@mantine/notifications';
import { useQuery } from '@tanstack/react-query';
import { UserPlus, Users } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Person, Role } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useMay, useMe } from '../farm/me.ts';
import { type Column, DataTable } from '../kit/data-table.tsx';
import { Empty, Loaded } from '../kit/loaded.tsx';
import { Page } from '../kit/page.tsx';
import { When } from '../kit/time.tsx';
import { useAction } from '../kit/use-action.tsx';
import { defineWords, useCommonWords } from '../kit/words.ts';
import { InviteDialog, OpenInvitations } from './invitations.tsx';
import { PersonMenu } from './person-menu.tsx';
import { useTokenFate } from './use-token-fate.tsx';
import { useAccessWords } from './words.ts';

const useWords = defineWords({
  title: ['People', '成员'],
  about: [
    (project: string) => `Who may sign in, and their role in “${project}”.`,
    (project: string) => `可以登录的成员，以及他们在“${project}”中的角色。`,
  ],
  invite: ['Invite', '邀请'],
  nobody: ['Nobody has an account yet', '还没有成员'],
  nobodyHint: [
    'Invite yourself and your team, so that each has a name, a password and a role.',
    '邀请你自己和团队成员，让每个人都有自己的姓名、密码和角色。',
  ],
  you: ['You', '你'],
  none: ['None', '无'],
  elsewhere: ['Other projects', '其他项目'],
  signsIn: ['Signs in by', '登录方式'],
  awaiting: ['Reset link', '重置链接'],
  last: ['Last sign-in', '上次登录'],
  invitedBy: ['Invited by', '邀请人'],
  revoked: [(name: string) => `${name} (revoked)`, (name: string) => `${name}（已撤销）`],
});

function RoleChoice({ person }: { person: Person }): ReactNode {
  const [access, common, change] = [useAccessWords(), useCommonWords(), useTokenFate()];
  const set = useAction((role: Role) => change((tokens) => farm.people.setRole(person.id, role, tokens)), {
    onDone: (made) => made && notifications.show({ message: common.saved, color: 'teal' }),
  });
  const roles = Role.options.map((value) => ({ value, label: access[value] }));
  return (
    <NativeSelect
      size="xs"
      w={96}
      aria-label={`${access.role}: ${person.email}`}
      data={roles}
      value={set.isPending ? set.variables : (person.role ?? '')}
      onChange={({ currentTarget: { value } }) => set.mutate(Role.parse(value))}
    />
  );
}

export function PeoplePage(): ReactNode {
  const [words, access, common, me, mayInvite] = [
    useWords(),
    useAccessWords(),
    useCommonWords(),
    useMe(),
    useMay('admin'),
  ];
  const people = useQuery({ queryKey: ['people'], queryFn: () => farm.people.list() });
  const [inviting, { open, close }] = useDisclosure();
  const isMe = ({ id }: Person): boolean => id === me.person?.id;
  const elsewhere: Column<Person> = {
    header: words.elsewhere,
    from: 'lg',
    cell: ({ roles }) =>
      Object.entries(roles)
        .filter(([name]) => name !== me.project)
        .map(([name, role]) => `${name} (${access[role]})`)
        .join(', ') || '—',
  };
  const columns: Column<Person>[] = [
    {
      header: common.name,
      sortBy: ({ name }) => name,
      cell: (person) => (
        <>
          <Group gap={6}>
            <Text size="sm" fw={500}>
              {person.name}
            </Text>
            {isMe(person) && (
              <Badge color="gray" size="sm">
                {words.you}
              </Badge>
            )}
          </Group>
          <Text size="xs" c="dimmed">
            {person.email}
          </Text>
        </>
      ),
    },
    {
      header: access.role,
      tight: true,
      cell: (person) =>
        person.farm_admin ? (
          access.farmAdmin
        ) : isMe(person) ? (
          access[me.role]
        ) : person.role ? (
          <RoleChoice person={person} />
        ) : (
          words.none
        ),
    },
    ...(me.farm_admin ? [elsewhere] : []),
    {
      header: words.signsIn,
      from: 'lg',
      tight: true,
      cell: ({ password, oidc }) =>
        [password && access.password, oidc && access.sso].filter(Boolean).join(', ') || words.awaiting,
    },
    {
      header: words.invitedBy,
      from: 'md',
      cell: ({ invited_by: all }) =>
        all.map(({ name, revoked }) => (revoked ? words.revoked(name) : name)).join(', ') || '—',
    },
    {
      header: words.last,
      from: 'sm',
      tight: true,
      sortBy: (row) => row.signed_in_at ?? '',
      cell: (row) => <When at={row.signed_in_at} />,
    },
  ];
  return (
    <Page
      title={words.title}
      about={words.about(me.project)}
      actions={
        mayInvite && (
          <Button leftSection={<UserPlus size={16} />} onClick={open}>
            {words.invite}
          </Button>
        )
      }
    >
      <Loaded query={people}>
        {({ people: rows }) => (
          <>
            <Paper>
              <DataTable
                label={words.title}
                rows={rows}
                rowKey={({ id }) => id}
                columns={columns}
                actions={(person) =>
                  !isMe(person) && (me.farm_admin || !person.farm_admin) && <PersonMenu person={person} />
                }
                empty={<Empty icon={Users} title={words.nobody} hint={words.nobodyHint} />}
              />
            </Paper>
            <OpenInvitations />
          </>
        )}
      </Loaded>
      {inviting && <InviteDialog onClose={close} />}
    </Page>
  );
}
