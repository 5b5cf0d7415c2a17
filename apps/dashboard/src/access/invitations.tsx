import { Button, Checkbox, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { type PassLink, Role } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useMe } from '../farm/me.ts';
import { DataTable } from '../kit/data-table.tsx';
import { FormDialog } from '../kit/form.tsx';
import { Trouble } from '../kit/loaded.tsx';
import { Section } from '../kit/page.tsx';
import { ShownLink } from '../kit/shown-link.tsx';
import { When } from '../kit/time.tsx';
import { useAction } from '../kit/use-action.tsx';
import { defineWords } from '../kit/words.ts';
import { RoleField } from './fields.tsx';
import { useAccessWords } from './words.ts';

const useWords = defineWords({
  title: ['Open invitations', '待接受的邀请'],
  about: ['If a link is lost, invite the same email again.', '如果链接丢失，再次邀请同一邮箱即可。'],
  by: ['Invited by', '邀请人'],
  withdraw: ['Withdraw', '撤回'],
  make: ['Make the link', '生成链接'],
  farmAdminMay: [
    'Reaches every project, and manages hosts, devices and the model',
    '可访问所有项目，并管理主机、设备和模型',
  ],
  link: ['Hand this link over', '请转交此链接'],
  until: ['It works once, until', '只能使用一次，有效期至'],
  inviteTo: [
    (project: string) => `Invite someone to “${project}”`,
    (project: string) => `邀请成员加入“${project}”`,
  ],
  handOver: [
    (email: string) =>
      `The farm sends no mail. Hand this link to ${email} and nobody else. It is shown this once.`,
    (email: string) => `平台不会发送邮件。请只把此链接交给 ${email}。它只显示这一次。`,
  ],
});

export function HandOver({ link, onClose }: { link: PassLink; onClose: () => void }): ReactNode {
  const words = useWords();
  return (
    <ShownLink
      title={words.link}
      about={words.handOver(link.email)}
      until={words.until}
      link={link}
      onClose={onClose}
    />
  );
}

export function InviteDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [words, access, me] = [useWords(), useAccessWords(), useMe()];
  const [email, setEmail] = useInputState('');
  const [role, setRole] = useState<Role>('tester');
  const [all, setAll] = useInputState(false);
  const invite = useAction(() => farm.people.invite({ email, role, farm_admin: all }), { inPlace: true });
  if (invite.data) return <HandOver link={invite.data} onClose={onClose} />;
  return (
    <FormDialog
      title={words.inviteTo(me.project)}
      size="md"
      submit={words.make}
      action={invite}
      onClose={onClose}
    >
      <TextInput
        type="email"
        label={access.email}
        required
        data-autofocus
        value={email}
        onChange={setEmail}
      />
      <RoleField choices={Role.options} value={role} onChange={setRole} />
      {me.farm_admin && (
        <Checkbox label={access.farmAdmin} description={words.farmAdminMay} checked={all} onChange={setAll} />
      )}
    </FormDialog>
  );
}

export function OpenInvitations(): ReactNode {
  const [words, access] = [useWords(), useAccessWords()];
  const { data, error } = useQuery({ queryKey: ['invitations'], queryFn: () => farm.people.invitations() });
  const withdraw = useAction((id: string) => farm.people.withdraw(id));
  if (!data?.invitations.length) return <Trouble error={error} title={words.title} />;
  return (
    <Section title={words.title} about={words.about}>
      <DataTable
        label={words.title}
        rows={data.invitations}
        rowKey={({ id }) => id}
        empty={null}
        columns={[
          { header: access.email, cell: ({ email }) => email },
          {
            header: access.role,
            tight: true,
            cell: (row) => access[row.farm_admin ? 'farmAdmin' : row.role],
          },
          { header: words.by, from: 'md', cell: (row) => row.created_by },
          { header: access.expires, from: 'sm', tight: true, cell: (row) => <When at={row.expires_at} /> },
        ]}
        actions={({ id, email }) => (
          <Button
            variant="subtle"
            color="gray"
            size="compact-sm"
            aria-label={`${words.withdraw}: ${email}`}
            onClick={() => withdraw.mutate(id)}
          >
            {words.withdraw}
          </Button>
        )}
      />
    </Section>
  );
}
