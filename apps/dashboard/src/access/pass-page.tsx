'use client';

import { Button, TextInput } from '@mantine/core';
import { useHash, useMounted } from '@mantine/hooks';
import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { PassView } from '#contracts';
import { farm } from '../farm/farm.ts';
import { Loaded, Trouble } from '../kit/loaded.tsx';
import { defineWords } from '../kit/words.ts';
import { Doorway, ProviderButton } from './doorway.tsx';
import { CredentialForm, PasswordField } from './fields.tsx';
import { useAccessWords, useRefusal } from './words.ts';

const useWords = defineWords({
  link: ['Your link', '你的链接'],
  join: [(project: string) => `Join the project “${project}”`, (project: string) => `加入项目“${project}”`],
  invited: [(role: string) => `Your role: ${role}.`, (role: string) => `你的角色：${role}。`],
  known: [' You have an account already, so sign in to accept.', '你已有账号，请登录以接受邀请。'],
  accept: ['Accept the invitation', '接受邀请'],
  reset: ['Set a new password', '设置新密码'],
  setPassword: ['Set it and sign in', '设置并登录'],
});

/** Where an invitation's or a reset's link leads. Opening it uses nothing up, so a chat's preview does no harm. */
export function PassPage(): ReactNode {
  const [words, access, explain] = [useWords(), useAccessWords(), useRefusal()];
  const [[hash], mounted] = [useHash(), useMounted()];
  const code = hash.slice(1);
  const pass = useQuery({
    queryKey: ['pass', code],
    queryFn: () => farm.account.pass(code),
    enabled: code !== '',
    staleTime: Infinity,
  });
  if (pass.data) return <PassForm key={code} code={code} pass={pass.data} />;
  const refusal = explain(mounted && code === '' ? 'link_ended' : pass.error);
  return (
    <Doorway title={words.link}>
      {refusal ? (
        <>
          <Trouble error={refusal} />
          <Button component="a" href="/" variant="default">
            {access.signIn}
          </Button>
        </>
      ) : (
        <Loaded query={pass}>{() => null}</Loaded>
      )}
    </Doorway>
  );
}

function PassForm({ code, pass }: { code: string; pass: PassView }): ReactNode {
  const [words, access] = [useWords(), useAccessWords()];
  const invitation = pass.kind === 'invitation';
  const use = useMutation({
    mutationFn: ({ name, password = '' }: Record<string, string>) =>
      invitation ? farm.account.accept({ code, name, password }) : farm.account.reset({ code, password }),
    onSuccess: () => location.replace('/'),
  });
  const about =
    words.invited(access[pass.farm_admin ? 'farmAdmin' : pass.role]) + (pass.known ? words.known : '');
  return (
    <Doorway
      title={invitation ? words.join(pass.project) : words.reset}
      about={invitation ? about : undefined}
    >
      <CredentialForm action={use} submit={invitation ? words.accept : words.setPassword} look="wide">
        <TextInput
          label={access.email}
          value={pass.email}
          autoComplete="username"
          variant="filled"
          readOnly
        />
        {!pass.known && (
          <TextInput
            name="name"
            label={access.yourName}
            autoComplete="name"
            maxLength={100}
            required
            withAsterisk={false}
            autoFocus
          />
        )}
        <PasswordField fresh={!invitation || !pass.known} />
      </CredentialForm>
      {invitation && <ProviderButton start={() => ({ invitation: code })} />}
    </Doorway>
  );
}
