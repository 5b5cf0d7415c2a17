import { AppShell, Badge, Button, Container, Group, Text } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import type { Identity } from '#contracts';
import { farm, isSignedOut } from '../farm/farm.ts';
import { useLive } from '../farm/use-live.ts';
import { Loaded } from './loaded.tsx';
import { SignInForm } from './sign-in-form.tsx';

const reload = (): void => location.reload();

/** The frame of every page. A visitor who is not signed in gets the form, and then the page that they asked for. */
export function Shell({ children }: { children: (me: Identity) => ReactNode }): ReactNode {
  const me = useQuery({ queryKey: ['me'], queryFn: () => farm.me(), refetchOnWindowFocus: false });
  const signIn = useMutation({ mutationFn: (code: string) => farm.signIn(code), onSuccess: reload });
  if (isSignedOut(me.error)) return <SignInForm signIn={signIn} />;
  return <Loaded query={me}>{(identity) => <Frame me={identity}>{children(identity)}</Frame>}</Loaded>;
}

function Frame({ me, children }: { me: Identity; children: ReactNode }): ReactNode {
  const live = useLive();
  const onDevices = usePathname().startsWith('/devices');
  const signOut = useMutation({ mutationFn: () => farm.signOut(), onSuccess: reload });
  return (
    <AppShell header={{ height: 56 }} py="lg">
      <AppShell.Header>
        <Container size="xl" h="100%">
          <Group h="100%" gap="xs" wrap="nowrap">
            <Text fw={700} size="lg" mr="sm" visibleFrom="xs">
              Tapfarm
            </Text>
            <Tab href="/" label="Tasks" current={!onDevices} />
            <Tab href="/devices/" label="Devices" current={onDevices} />
            <Group ml="auto" gap="sm" wrap="nowrap">
              {!live && (
                <Badge color="orange" role="status">
                  Reconnecting
                </Badge>
              )}
              <Text size="sm" c="dimmed" visibleFrom="sm">
                {me.name} · {me.project}
              </Text>
              <Button variant="default" size="xs" onClick={() => signOut.mutate()}>
                Sign out
              </Button>
            </Group>
          </Group>
        </Container>
      </AppShell.Header>
      <AppShell.Main>
        <Container size="xl">{children}</Container>
      </AppShell.Main>
    </AppShell>
  );
}

function Tab({ href, label, current }: { href: string; label: string; current: boolean }): ReactNode {
  return (
    <Button
      component={Link}
      href={href}
      size="compact-md"
      variant={current ? 'light' : 'subtle'}
      color={current ? undefined : 'gray'}
      aria-current={current ? 'page' : undefined}
    >
      {label}
    </Button>
  );
}
