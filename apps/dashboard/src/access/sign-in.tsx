'use client';

import { Anchor, Button, Text, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useQueryState } from 'nuqs';
import { type ReactNode, useEffect, useState } from 'react';
import type { Identity } from '#contracts';
import { farm, isSignedOut } from '../farm/farm.ts';
import { Trouble } from '../kit/loaded.tsx';
import { defineWords } from '../kit/words.ts';
import { Doorway, ProviderButton } from './doorway.tsx';
import { CredentialForm, PasswordField } from './fields.tsx';
import { useAccessWords, useRefusal } from './words.ts';

const useWords = defineWords({
  token: ['Token', '令牌'],
  byToken: ['Use a token instead', '改用令牌登录'],
  byPassword: ['Use a password instead', '改用密码登录'],
  replace: ['Switch to another sign-in?', '要切换登录身份吗？'],
  replaceMeans: [
    (name: string) =>
      `You are signed in as ${name}. This link would sign you in as whoever made it, and they could see what you then enter, secrets included. Use it only if you made it, or trust its maker.`,
    (name: string) =>
      `你当前以 ${name} 的身份登录。此链接会让你改用其创建者的身份登录，对方将能看到你之后输入的内容，包括密钥。请仅在链接由你本人或你信任的人创建时使用。`,
  ],
  stay: ['Stay signed in', '保持当前登录'],
  useLink: ['Use the link', '使用此链接'],
  help: [
    'No account, or no password? An admin can give you a link. On the farm\'s own machine, "tapfarm dashboard" prints one.',
    '没有账号或忘记密码？管理员可以给你一个链接。在平台所在的机器上，运行 "tapfarm dashboard" 也会输出一个。',
  ],
});

/** Only a page of this farm. */
function pageAt(next: string | null): string {
  const url = URL.canParse(next ?? '/', location.origin) ? new URL(next ?? '/', location.origin) : undefined;
  return url?.origin === location.origin ? url.href : '/';
}

/** With no `next`, it stands in for the page that was asked for, which then loads again. */
export function SignInForm({
  next,
  refusal = null,
}: {
  next?: string;
  refusal?: Error | string | null;
}): ReactNode {
  const [words, access, explain] = [useWords(), useAccessWords(), useRefusal()];
  const [byToken, setByToken] = useState(false);
  const signIn = useMutation({
    mutationFn: ({ token, email = '', password = '' }: Record<string, string>) =>
      token === undefined ? farm.account.signIn({ email, password }) : farm.signIn(token),
    onSuccess: () => (next === undefined ? location.reload() : location.replace(pageAt(next))),
  });
  return (
    <Doorway title={access.signIn}>
      {signIn.isIdle && <Trouble error={explain(refusal)} />}
      <CredentialForm key={String(byToken)} action={signIn} submit={access.signIn} look="wide">
        {byToken ? (
          <PasswordField name="token" label={words.token} />
        ) : (
          <>
            <TextInput
              name="email"
              type="email"
              label={access.email}
              autoComplete="username"
              required
              withAsterisk={false}
              autoFocus
            />
            <PasswordField />
          </>
        )}
      </CredentialForm>
      <ProviderButton
        start={() => ({ next: (next ?? location.pathname + location.search).slice(0, 2000) })}
      />
      <Text size="xs" c="dimmed">
        {words.help}
      </Text>
      <Anchor
        component="button"
        type="button"
        size="sm"
        w="fit-content"
        onClick={() => {
          setByToken(!byToken);
          signIn.reset();
        }}
      >
        {byToken ? words.byPassword : words.byToken}
      </Anchor>
    </Doorway>
  );
}

function signedInAs(): Promise<Identity | undefined> {
  return farm.me().catch((error: unknown) => {
    if (isSignedOut(error)) return undefined;
    throw error;
  });
}

/** Where a sign-in link leads, and where single sign-on comes back to when it is refused. */
export function SignInPage(): ReactNode {
  const [[next], [refused]] = [useQueryState('next'), useQueryState('refused')];
  const words = useWords();
  const enter = (): void => location.replace(pageAt(next));
  const {
    mutate,
    error,
    data: question,
  } = useMutation({
    // Anyone can send a link, and so could have its reader work in the sender's project unawares.
    mutationFn: async ({ code, agreed }: { code: string; agreed?: true }) => {
      const me = agreed ? undefined : await signedInAs();
      if (me) return { code, name: me.person?.email ?? me.name };
      await farm.signIn(code);
      enter();
      return undefined;
    },
  });
  useEffect(() => {
    const redeem = (): void => {
      const code = location.hash.slice(1);
      if (!code) return;
      history.replaceState(null, '', location.pathname + location.search);
      mutate({ code });
    };
    redeem();
    addEventListener('hashchange', redeem);
    return () => removeEventListener('hashchange', redeem);
  }, [mutate]);
  if (question)
    return (
      <Doorway title={words.replace} about={words.replaceMeans(question.name)}>
        <Button onClick={enter}>{words.stay}</Button>
        <Button variant="default" onClick={() => mutate({ code: question.code, agreed: true })}>
          {words.useLink}
        </Button>
      </Doorway>
    );
  return <SignInForm next={next ?? '/'} refusal={error ?? refused} />;
}
