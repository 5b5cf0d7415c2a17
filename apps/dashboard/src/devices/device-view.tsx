'use client';

import { ActionIcon, Alert, Button, Paper, Tabs, Tooltip } from '@mantine/core';
import {
  CircleAlert,
  Hand as HandIcon,
  History,
  type LucideIcon,
  SlidersHorizontal,
  Stethoscope,
  Unplug,
} from 'lucide-react';
import { parseAsString, parseAsStringLiteral, useQueryState } from 'nuqs';
import { type ReactNode, useState } from 'react';
import type { Device, NamedElement } from '#contracts';
import { Conversation } from '../explorations/conversation.tsx';
import { NewExploration } from '../explorations/new-exploration.tsx';
import { StepsPane } from '../explorations/steps-pane.tsx';
import { useExploration } from '../explorations/use-exploration.ts';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import { useDevices } from '../farm/queries.ts';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { Empty, Loaded } from '../kit/loaded.tsx';
import { Page } from '../kit/page.tsx';
import { useAction } from '../kit/use-action.tsx';
import { defineWords } from '../kit/words.ts';
import { DeviceMenu, MendButton } from './device-menu.tsx';
import { DeviceBadge, DeviceDoing, nameOf } from './device-state.tsx';
import classes from './devices.module.css';
import { ElementsPane } from './elements-pane.tsx';
import { LogPane } from './log-pane.tsx';
import { reserve, useReservations } from './reservations.ts';
import { Stage } from './stage.tsx';
import { useHand } from './use-hand.ts';
import { usePicture } from './use-picture.tsx';

const useWords = defineWords({
  devices: ['Devices', '设备'],
  device: ['Device', '设备'],
  missing: ['There is no such device', '没有这台设备'],
  pool: [(name: string) => `pool ${name}`, (name: string) => `设备池 ${name}`],
  driver: [(name: string) => `${name} driver`, (name: string) => `${name} 驱动`],
  reserve: ['Reserve', '占用'],
  reserveWith: ['Reserve with a name or plugins', '占用并设置名称或插件'],
  diagnose: ['Diagnose it', '诊断此设备'],
  history: ['Its history', '此设备的运行历史'],
  release: ['Release', '释放'],
  run: ['Run a task', '运行任务'],
  steps: ['Steps', '步骤'],
  talk: ['Conversation', '对话'],
  elements: ['Elements', '元素'],
  log: ['Logcat', '日志'],
  watching: ['You are watching.', '你正在旁观。'],
  autopilot: ['The autopilot has the phone.', '手机正由自动执行操作。'],
  replaying: ['Replaying the steps.', '正在回放步骤。'],
  unheld: ['Reserve this device to drive it', '占用设备后即可操作'],
  unheldHint: [
    'What you do on its screen is recorded as steps, which you can replay and save as a case. Or give the autopilot a goal in words.',
    '你在屏幕上的操作会录制为步骤，可回放并保存为用例；也可以用自然语言给出目标，交给自动执行。',
  ],
  holderOnly: ['Elements are listed while you drive the device', '由你操作设备时，才会列出元素'],
  past: ['Past explorations', '历史探索'],
});

const TABS = ['steps', 'talk', 'elements', 'log'] as const;

export function DeviceView(): ReactNode {
  const [words, query] = [useWords(), useDevices()];
  const [id] = useQueryState('id', parseAsString.withDefault(''));
  const device = query.data?.devices.find((each) => each.id === id);
  if (device) return <Desk key={id} device={device} />;
  return (
    <Page title={words.device} back={{ href: '/devices/', label: words.devices }}>
      <Loaded query={query}>{() => <Empty icon={Unplug} title={words.missing} />}</Loaded>
    </Page>
  );
}

function Desk({ device }: { device: Device }): ReactNode {
  const { id, serial, host, android, pool, driver, state, cause } = device;
  const [words, mayDrive] = [useWords(), useMay('tester')];
  const [tab, setTab] = useQueryState('tab', parseAsStringLiteral(TABS).withDefault('steps'));
  const [pointed, setPointed] = useState<NamedElement>();
  const [replaying, setReplaying] = useState(false);
  const [naming, setNaming] = useState(false);
  const lease = useReservations(id)?.find((own) => own.device.id === id);
  const exploration = useExploration(device.exploration_id).data;
  const isMine = lease !== undefined && lease.id === exploration?.id;
  const hasPhone = isMine && (exploration.state === 'open' || exploration.state === 'paused');
  const picture = usePicture(id, 'full', true);
  const hand = useHand(hasPhone && !replaying ? lease.id : undefined, picture.shown);
  const toggle = useAction<unknown>(() => (lease ? farm.release(lease.id) : reserve(id, { device: { id } })));

  const facts = [
    exploration?.name,
    `${serial} · ${host}`,
    android && `Android ${android}`,
    words.pool(pool),
    driver && words.driver(driver),
  ]
    .filter(Boolean)
    .join(' · ');
  const goalRuns = exploration?.state === 'running' || exploration?.state === 'pausing';
  const note = isMine
    ? replaying
      ? words.replaying
      : goalRuns && words.autopilot
    : state === 'busy' && (
        <>
          <DeviceDoing device={device} />
          <br />
          {words.watching}
        </>
      );
  const unheld = (
    <Empty icon={HandIcon} title={words.unheld} hint={words.unheldHint}>
      <Button component={Link} href="/explorations/" variant="subtle">
        {words.past}
      </Button>
    </Empty>
  );
  const actions = (
    <>
      <MendButton device={device} />
      {mayDrive && !lease && device.enrolled && !cause && (
        <Button component={Link} href={links.run({ device: `${host}/${serial}` })} variant="default">
          {words.run}
        </Button>
      )}
      {mayDrive && (lease ?? (device.enrolled && !cause)) && (
        <Button
          variant={lease ? 'default' : 'filled'}
          disabled={!lease && state !== 'idle'}
          loading={toggle.isPending}
          onClick={() => toggle.mutate()}
        >
          {lease ? words.release : words.reserve}
        </Button>
      )}
      {mayDrive && !lease && state === 'idle' && (
        <Tooltip label={words.reserveWith}>
          <ActionIcon
            variant="default"
            size="input-sm"
            aria-label={words.reserveWith}
            onClick={() => setNaming(true)}
          >
            <SlidersHorizontal size={16} />
          </ActionIcon>
        </Tooltip>
      )}
      {device.enrolled && (
        <IconLink icon={History} label={words.history} href={links.overview({ device: id })} />
      )}
      <IconLink icon={Stethoscope} label={words.diagnose} href={links.diagnosis(id)} />
      <DeviceMenu device={device} large />
    </>
  );
  return (
    <Page
      title={nameOf(device)}
      back={{ href: '/devices/', label: words.devices }}
      badges={<DeviceBadge device={device} mine={lease !== undefined} />}
      about={facts}
      actions={actions}
    >
      {naming && <NewExploration deviceId={id} onClose={() => setNaming(false)} />}
      {cause && (
        <Alert color="orange" icon={<CircleAlert />}>
          <DeviceDoing device={device} />
        </Alert>
      )}
      <div className={classes.desk}>
        <Stage picture={picture} hand={hand} note={note} pointed={pointed} onPoint={setPointed} />
        <Paper className={classes.side}>
          <Tabs
            value={tab}
            onChange={(value) => void setTab(value as typeof tab)}
            keepMountedMode="display-none"
            display="contents"
          >
            <Tabs.List>
              {TABS.map((name) => (
                <Tabs.Tab key={name} value={name} px="sm">
                  {words[name]}
                </Tabs.Tab>
              ))}
            </Tabs.List>
            <Tabs.Panel value="steps" className={classes.pane}>
              {exploration ? (
                <StepsPane
                  key={exploration.id}
                  exploration={exploration}
                  driving={hasPhone ? { busy: hand?.busy ?? false, onReplaying: setReplaying } : undefined}
                />
              ) : (
                unheld
              )}
            </Tabs.Panel>
            <Tabs.Panel value="talk" className={classes.pane}>
              {exploration ? (
                <Conversation key={exploration.id} exploration={exploration} holds={isMine} />
              ) : (
                unheld
              )}
            </Tabs.Panel>
            <Tabs.Panel value="elements" className={classes.pane}>
              {tab === 'elements' &&
                (hand ? (
                  <ElementsPane hand={hand} onPoint={setPointed} />
                ) : (
                  <Empty icon={HandIcon} title={words.holderOnly} />
                ))}
            </Tabs.Panel>
            <Tabs.Panel value="log" className={classes.pane}>
              <LogPane deviceId={id} active={tab === 'log'} />
            </Tabs.Panel>
          </Tabs>
        </Paper>
      </div>
    </Page>
  );
}

function IconLink({ icon: Icon, label, href }: { icon: LucideIcon; label: string; href: string }): ReactNode {
  return (
    <Tooltip label={label}>
      <ActionIcon component={Link} href={href} variant="default" size="input-sm" aria-label={label}>
        <Icon size={16} />
      </ActionIcon>
    </Tooltip>
  );
}
