'use client';

import { Box, Button, Paper, Text, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { KeyRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { farm } from '../farm/farm.ts';
import { useMay, useMe } from '../farm/me.ts';
import { DataTable } from '../kit/data-table.tsx';
import { Link } from '../kit/link.tsx';
import { Empty } from '../kit/loaded.tsx';
import { Page, Section } from '../kit/page.tsx';
import { useAction } from '../kit/use-action.tsx';
import { defineWords, useCommonWords } from '../kit/words.ts';
import { useProvider } from './doorway.tsx';
import { CredentialForm, PasswordField } from './fields.tsx';
import { useAccessWords } from './words.ts';

const FORM_WIDTH = 380;

const useWords = defineWords({
  title: ['Your account', '我的账号'],
  token: [
    (name: string) => `This browser is signed in with the token "${name}"`,
    (name: string) => `此浏览器使用令牌“${name}”登录`,
  ],
  tokenHint: [
    'An invitation gives you an account of your own, with a name and a password.',
    '接受邀请后，你就会有自己的账号、姓名和密码。',
  ],
  invite: ['Invite yourself', '邀请自己'],
  nameShown: [
    'Others see it on your tasks, and on devices that you hold.',
    '其他人会在你的任务和你占用的设备上看到它。',
  ],
  current: ['Current password', '当前密码'],
  change: ['Change the password', '修改密码'],
  changeMeans: ['Changing it signs your other browsers out.', '修改后，你的其他浏览器会退出登录。'],
  changed: ['The password is changed', '密码已修改'],
  linked: [(name: string) => `You can sign in with ${name}.`, (name: string) => `你可以使用 ${name} 登录。`],
  link: [(name: string) => `Link ${name}`, (name: string) => `关联 ${name}`],
  linkMeans: ['Once it is linked, either way signs you in.', '关联后，两种方式都可以登录。'],
  roles: ['Your roles', '我的角色'],
});

function PasswordSection({ email }: { email: string }): ReactNode {
  const [words, access] = [useWords(), useAccessWords()];
  const [changes, setChanges] = useState(0);
  const change = useAction(
    ({ current = '', password = '' }: Record<string, string>) =>
      farm.account.changePassword({ current, password }),
    {
      inPlace: true,
      done: words.changed,
      onDone: () => setChanges(changes + 1),
    },
  );
  return (
    <Section title={access.password} about={words.changeMeans}>
      <Box maw={FORM_WIDTH}>
        <CredentialForm key={changes} action={change} submit={words.change} look="quiet">
          <input hidden readOnly autoComplete="username" value={email} />
          <PasswordField name="current" label={words.current} />
          <PasswordField fresh />
        </CredentialForm>
      </Box>
    </Section>
  );
}

function ProviderSection({ linked }: { linked: boolean }): ReactNode {
  const [words, access, provider] = [useWords(), useAccessWords(), useProvider()];
  const link = useMutation({
    mutationFn: ({ password = '' }: Record<string, string>) => farm.account.linkOidc(password),
    onSuccess: ({ url }) => location.assign(url),
  });
  if (!provider) return null;
  return (
    <Section title={access.sso} about={!linked && words.linkMeans}>
      {linked ? (
        <Text size="sm">{words.linked(provider)}</Text>
      ) : (
        <Box maw={FORM_WIDTH}>
          <CredentialForm action={link} submit={words.link(provider)} look="quiet">
            <PasswordField label={words.current} />
          </CredentialForm>
        </Box>
      )}
    </Section>
  );
}

export function AccountPage(): ReactNode {
  const [words, access, common, me, mayInvite] = [
    useWords(),
    useAccessWords(),
    useCommonWords(),
    useMe(),
    useMay('admin'),
  ];
  const rename = useAction(({ name = '' }: Record<string, string>) => farm.account.rename(name), {
    inPlace: true,
    done: common.saved,
  });
  const { person } = me;
  return (
    <Page title={words.title} about={person?.email}>
      {person ? (
        <>
          <Section title={common.name} about={words.nameShown}>
            <Box maw={FORM_WIDTH}>
              <CredentialForm action={rename} submit={common.save} look="quiet">
                <TextInput
                  name="name"
                  aria-label={access.yourName}
                  defaultValue={me.name}
                  maxLength={100}
                  autoComplete="name"
                  required
                />
              </CredentialForm>
            </Box>
          </Section>
          {person.password && <PasswordSection email={person.email} />}
          <ProviderSection linked={person.oidc} />
        </>
      ) : (
        <Paper>
          <Empty icon={KeyRound} title={words.token(me.name)} hint={words.tokenHint}>
            {mayInvite && (
              <Button component={Link} href="/settings/people/">
                {words.invite}
              </Button>
            )}
          </Empty>
        </Paper>
      )}
      <Section title={words.roles}>
        <DataTable
          label={words.roles}
          rows={me.projects}
          rowKey={({ name }) => name}
          empty={null}
          columns={[
            { header: access.project, cell: ({ name }) => name },
            {
              header: access.role,
              tight: true,
              cell: ({ role }) => access[me.farm_admin ? 'farmAdmin' : role],
            },
          ]}
        />
      </Section>
    </Page>
  );
}
