'use client';

import { Alert, Badge, Box, Stack, Text, TextInput } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { Server } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Host, HOST_TOKEN_DAYS } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useMay, useMe } from '../farm/me.ts';
import { useDevices } from '../farm/queries.ts';
import type { Column } from '../kit/data-table.tsx';
import { FormDialog, problemAt } from '../kit/form.tsx';
import { isLoopback } from '../kit/links.ts';
import { LoadedTable } from '../kit/loaded-table.tsx';
import { Empty } from '../kit/loaded.tsx';
import { AddButton, Page } from '../kit/page.tsx';
import { ShownOnce } from '../kit/shown-once.tsx';
import { When } from '../kit/time.tsx';
import { useAction } from '../kit/use-action.tsx';
import { defineWords, useCommonWords } from '../kit/words.ts';
import { type Days, DaysField, HostMenu } from './host-menu.tsx';

const useWords = defineWords({
  title: ['Hosts', '主机'],
  about: [
    'The machines that devices are attached to. Each runs a device agent, which dials out to the farm.',
    '连接设备的电脑。每台主机运行一个设备代理，由它主动连接平台。',
  ],
  add: ['Add a host', '添加主机'],
  none: ['No hosts yet', '还没有主机'],
  noneHint: [
    'Add the machine that your phones or emulators are attached to.',
    '添加连接了手机或模拟器的电脑。',
  ],
  state: ['State', '状态'],
  connected: ['connected', '已连接'],
  away: ['not connected', '未连接'],
  draining: ['draining', '正在排空'],
  drained: ['drained', '已排空'],
  stopping: ['stopping', '正在停止'],
  mismatched: ['wrong version', '版本不兼容'],
  no_token: ['no token', '无有效令牌'],
  held: [(n: number) => `${n} still in use`, (n: number) => `仍有 ${n} 台在使用`],
  drainedBy: [(by: string) => `Drained by ${by}`, (by: string) => `已由 ${by} 排空`],
  noToken: ['Its tokens are revoked or have expired.', '其令牌已被吊销或已过期。'],
  expiring: [
    'Its token expires soon. Make a new one, and restart its device agent with that.',
    '其令牌即将过期。请生成新令牌，并用它重启设备代理。',
  ],
  version: ['Version', '版本'],
  farmHas: [(version: string) => `The farm has ${version}`, (version: string) => `平台为 ${version}`],
  expires: ['Token expires', '令牌到期'],
  devices: ['Devices', '设备'],
  enrolled: [
    (n: number, all: number) => `${n} of ${all} enrolled`,
    (n: number, all: number) => `${all} 台中已纳管 ${n} 台`,
  ],
  seen: ['Last heard', '最近在线'],
  fleet: [
    'A further host needs a farm that runs on PostgreSQL, Redis and an S3 store, and must reach both the farm and its Redis.',
    '添加更多主机要求平台使用 PostgreSQL、Redis 和 S3 存储，且主机能访问平台及其 Redis。',
  ],
  start: [
    (name: string) => `Start the device agent on ${name}`,
    (name: string) => `在 ${name} 上启动设备代理`,
  ],
  once: [
    'Run this on that machine, with Tapfarm and adb installed. Its token is shown this once.',
    '在已安装 Tapfarm 和 adb 的那台电脑上运行此命令。其中的令牌仅显示这一次。',
  ],
  loopback: [
    'This address works only on this machine. Put in the one by which the host reaches the farm.',
    '此地址仅在本机有效。请换成主机能访问到平台的地址。',
  ],
  waiting: ['Waiting for it to connect…', '等待连接…'],
  joined: ['It has connected. Enrol its devices on the Devices page.', '已连接。请到设备页面纳管它的设备。'],
});

function HostState({ host: { state, detail, drained, held } }: { host: Host }): ReactNode {
  const words = useWords();
  const notes = [
    state === 'mismatched' && detail,
    state === 'connected' && detail !== null && words.expiring,
    state === 'no_token' && words.noToken,
    drained && [words.drainedBy(drained.by), drained.reason].filter(Boolean).join(': '),
    (state === 'draining' || state === 'stopping') && words.held(held),
  ].filter((note) => typeof note === 'string');
  return (
    <Stack gap={2} align="flex-start">
      <Badge color={state === 'connected' ? 'green' : 'orange'}>{words[state]}</Badge>
      {notes.map((note) => (
        <Text key={note} size="xs" c="dimmed" style={{ overflowWrap: 'anywhere' }}>
          {note}
        </Text>
      ))}
    </Stack>
  );
}

export function HostsPage(): ReactNode {
  const [words, common, mayAdd] = [useWords(), useCommonWords(), useMay('farm admin')];
  const [adding, { open, close }] = useDisclosure();

  const origin = useMe().public_url ?? location.origin;
  const [made, setMade] = useState<{ name: string; token: string; earlier: string[] }>();
  const query = useQuery({
    queryKey: ['devices', 'hosts'],
    queryFn: () => farm.hosts(),
    refetchInterval: made ? 2000 : 15_000,
  });
  const version = query.data?.version;
  const devices = useDevices().data?.devices ?? [];
  const show = (host: string, token: string): void => {
    const { tokens = [] } = query.data?.hosts.find((each) => each.name === host) ?? {};
    setMade({ name: host, token, earlier: tokens.map(({ id }) => id) });
  };
  const hasJoined = ({ name: host, connected, tokens }: Host): boolean =>
    host === made?.name &&
    connected &&
    tokens.some(({ id, in_use: inUse }) => inUse && !made.earlier.includes(id));

  const tally = (host: Host): string => {
    const own = devices.filter((device) => device.host === host.name && device.connection !== 'absent');
    return own.length === 0 ? '—' : words.enrolled(own.filter(({ enrolled }) => enrolled).length, own.length);
  };
  const expiry: Column<Host> = {
    header: words.expires,
    from: 'md',
    tight: true,
    cell: ({ tokens }) => <When at={(tokens.find((token) => token.in_use) ?? tokens.at(-1))?.expires_at} />,
  };

  return (
    <Page
      title={words.title}
      about={words.about}
      actions={mayAdd && <AddButton label={words.add} onClick={open} />}
    >
      <LoadedTable
        query={query}
        rowsOf={(list) => list.hosts}
        label={words.title}
        rowKey={({ id }) => id}
        empty={<Empty icon={Server} title={words.none} hint={words.noneHint} />}
        columns={[
          {
            header: common.name,
            cell: (host) => <Box miw={96}>{host.name}</Box>,
            sortBy: (host) => host.name,
          },
          { header: words.state, cell: (host) => <HostState host={host} /> },
          {
            header: words.version,
            from: 'sm',
            tight: true,
            cell: (host) => (
              <>
                {host.version ?? '—'}
                {version && (host.version ?? version) !== version && (
                  <Text size="xs" c="dimmed">
                    {words.farmHas(version)}
                  </Text>
                )}
              </>
            ),
          },
          { header: words.devices, from: 'xs', tight: true, cell: tally },
          { header: words.seen, from: 'sm', tight: true, cell: ({ seen_at: at }) => <When at={at} /> },
          ...(mayAdd ? [expiry] : []),
        ]}
        actions={mayAdd && ((host) => <HostMenu host={host} onToken={(token) => show(host.name, token)} />)}
      />
      {adding && <AddDialog onAdded={show} onClose={close} />}
      {made && (
        <ShownOnce
          title={words.start(made.name)}
          about={words.once}
          text={`TAPFARM_URL=${origin} TAPFARM_TOKEN=${made.token} tapfarm agent`}
          onClose={() => setMade(undefined)}
        >
          {isLoopback(new URL(origin).hostname) && <Alert color="yellow">{words.loopback}</Alert>}
          <Text size="sm" role="status">
            {query.data?.hosts.some(hasJoined) ? words.joined : words.waiting}
          </Text>
        </ShownOnce>
      )}
    </Page>
  );
}

function AddDialog({
  onAdded,
  onClose,
}: {
  onAdded: (name: string, token: string) => void;
  onClose: () => void;
}): ReactNode {
  const [words, common] = [useWords(), useCommonWords()];
  const [name, setName] = useState('');
  const [days, setDays] = useState<Days>(HOST_TOKEN_DAYS);
  const add = useAction(() => farm.addHost(name, { expires_in_days: days }), {
    inPlace: true,
    onDone: ({ token }) => {
      onClose();
      onAdded(name, token);
    },
  });
  return (
    <FormDialog title={words.add} submit={common.add} action={add} fields={['name']} onClose={onClose}>
      <TextInput
        label={common.name}
        required
        data-autofocus
        placeholder="rack-1"
        error={problemAt(add.error, 'name')}
        value={name}
        onChange={({ target }) => setName(target.value.trim())}
      />
      <DaysField days={days} onChange={setDays} />
      <Text size="sm" c="dimmed">
        {words.fleet}
      </Text>
    </FormDialog>
  );
}
