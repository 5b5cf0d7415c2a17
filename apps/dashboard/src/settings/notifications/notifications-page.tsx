'use client';

import { Button, Group, Menu, Paper, Text } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { useQuery } from '@tanstack/react-query';
import { Bell } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Channel, Delivery } from '#contracts';
import { farm } from '../../farm/farm.ts';
import { useMay } from '../../farm/me.ts';
import { DataTable } from '../../kit/data-table.tsx';
import { Empty, Loaded } from '../../kit/loaded.tsx';
import { ActionItem, ConfirmItem } from '../../kit/menu-items.tsx';
import { RowMenu } from '../../kit/more-menu.tsx';
import { AddButton, Page } from '../../kit/page.tsx';
import { ShownOnce } from '../../kit/shown-once.tsx';
import { StandingBadge } from '../../kit/standing.tsx';
import { useAction } from '../../kit/use-action.tsx';
import { useCommonWords } from '../../kit/words.ts';
import { ChannelDialog } from './channel-dialog.tsx';
import { Deliveries } from './deliveries.tsx';
import { useWords } from './words.ts';

const POLL_MS = 400;
/** A try has 15 s. */
const TEST_MS = 25_000;

/** Gives the delivery once its one try has ended, or as it stands after too long. */
async function sendTest(name: string): Promise<Delivery> {
  const deadline = Date.now() + TEST_MS;
  let delivery = await farm.notifications.test(name);
  while (delivery.status === 'pending' && Date.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    delivery = await farm.notifications.delivery(delivery.id);
  }
  return delivery;
}

export function NotificationsPage(): ReactNode {
  const [words, common, mayChange] = [useWords(), useCommonWords(), useMay('admin')];
  const query = useQuery({ queryKey: ['channels'], queryFn: () => farm.notifications.list() });
  const [editing, edit] = useState<{ channel?: Channel }>();
  const [secret, setSecret] = useState<string | null>(null);

  const test = useAction(async (name: string) => {
    const { status, reason } = await sendTest(name);
    if (status !== 'delivered') throw new Error(reason ?? words.stillPending);
    notifications.show({ message: words.taken(name), color: 'teal' });
  });
  const actions = (channel: Channel): ReactNode => (
    <Group gap={4} wrap="nowrap">
      <Button
        size="compact-xs"
        variant="default"
        loading={test.isPending && test.variables === channel.name}
        onClick={() => test.mutate(channel.name)}
      >
        {words.test}
      </Button>
      <RowMenu name={channel.name}>
        <Menu.Item onClick={() => edit({ channel })}>{common.edit}</Menu.Item>
        <ActionItem
          verb={channel.paused ? words.resume : words.pause}
          act={() => farm.notifications.change(channel.name, { paused: !channel.paused })}
        />
        <ConfirmItem
          verb={common.delete}
          name={channel.name}
          body={words.deleteBody}
          act={() => farm.notifications.delete(channel.name)}
        />
      </RowMenu>
    </Group>
  );
  return (
    <Page
      title={words.title}
      about={words.about}
      actions={mayChange && <AddButton label={words.add} onClick={() => edit({})} />}
    >
      <Loaded query={query}>
        {({ channels }) => (
          <>
            <Paper>
              <DataTable
                label={words.channels}
                rows={channels}
                rowKey={({ id }) => id}
                empty={<Empty icon={Bell} title={words.none} hint={words.noneHint} />}
                columns={[
                  {
                    header: common.name,
                    cell: ({ name, paused }) => (
                      <Group gap="xs">
                        {name} {paused && <StandingBadge standing="paused" />}
                      </Group>
                    ),
                  },
                  { header: words.kind, from: 'xs', tight: true, cell: ({ kind }) => words[kind] },
                  {
                    header: words.on,
                    from: 'sm',
                    cell: ({ on, branches, schedules }) => (
                      <>
                        {words[on]}{' '}
                        <Text size="xs" c="dimmed">
                          {[...branches, ...schedules].join(', ')}
                        </Text>
                      </>
                    ),
                  },
                ]}
                actions={mayChange && actions}
              />
            </Paper>
            {channels.length > 0 && <Deliveries channels={channels} />}
          </>
        )}
      </Loaded>
      {editing && (
        <ChannelDialog
          channel={editing.channel}
          onClose={() => edit(undefined)}
          onSaved={(saved) => {
            edit(undefined);
            setSecret(saved.secret);
          }}
        />
      )}
      {secret !== null && (
        <ShownOnce title={words.secret} about={words.once} text={secret} onClose={() => setSecret(null)} />
      )}
    </Page>
  );
}
