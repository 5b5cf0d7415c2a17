import { ActionIcon, type ActionIconProps, Group, Menu, Tooltip, Button } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import {
  ArrowLeft,
  Circle,
  Crosshair,
  Ellipsis,
  LayoutGrid,
  type LucideIcon,
  PackagePlus,
  Square,
} from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import type { Step } from '#contracts';
import { farm } from '../farm/farm.ts';
import { Loaded } from '../kit/loaded.tsx';
import { ActionItem } from '../kit/menu-items.tsx';
import { saveBlob } from '../kit/save-blob.ts';
import { defineWords } from '../kit/words.ts';
import type { Hand } from './use-hand.ts';

const useWords = defineWords({
  back: ['Back', '返回'],
  home: ['Home', '主屏幕'],
  recents: ['Recent apps', '最近任务'],
  launch: ['Launch an app', '启动应用'],
  launchShort: ['Launch', '启动'],
  inspect: ['Pick an element to assert', '选择要断言的元素'],
  install: ['Install an APK', '安装 APK'],
  more: ['More keys', '更多按键'],
  keyboard: ['Close the keyboard', '收起键盘'],
  rotate: ['Rotate', '旋转屏幕'],
  notifications: ['Open the notifications', '打开通知栏'],
  louder: ['Volume up', '音量加'],
  softer: ['Volume down', '音量减'],
  screenshot: ['Save a screenshot', '保存截图'],
  unlock: ['Wake and unlock', '唤醒并解锁'],
});

type ToolProps = { icon: LucideIcon; label: string } & ActionIconProps &
  Omit<ComponentProps<'button'>, 'style'>;

function Tool({ icon: Icon, label, ...more }: ToolProps): ReactNode {
  return (
    <Tooltip label={label}>
      <ActionIcon variant="default" size="lg" aria-label={label} {...more}>
        <Icon size={16} />
      </ActionIcon>
    </Tooltip>
  );
}

interface Props {
  hand: Hand;
  inspecting: boolean;
  onInspect: () => void;
  installing: boolean;
  onInstall: () => void;
}

export function Controls({ hand, inspecting, onInspect, installing, onInstall }: Props): ReactNode {
  const words = useWords();
  const { width = 0, height = 0 } = hand.screen ?? {};
  const shoot = async (): Promise<void> =>
    saveBlob(await (await farm.screenshot(hand.leaseId)).blob(), 'screenshot.jpg');
  const rest: [string, Step][] = [
    [words.keyboard, { hide_keyboard: true }],
    [words.rotate, { orientation: width > height ? 'portrait' : 'landscape' }],
    [words.notifications, { key: 'notifications' }],
    [words.louder, { key: 'volume_up' }],
    [words.softer, { key: 'volume_down' }],
    [words.unlock, { key: 'unlock' }],
  ];
  return (
    <Group gap={6} justify="space-between">
      <ActionIcon.Group>
        <Tool icon={ArrowLeft} label={words.back} onClick={() => hand.run({ key: 'back' })} />
        <Tool icon={Circle} label={words.home} onClick={() => hand.run({ key: 'home' })} />
        <Tool icon={Square} label={words.recents} onClick={() => hand.run({ key: 'recents' })} />
        <Menu position="top">
          <Menu.Target>
            <Tool icon={Ellipsis} label={words.more} />
          </Menu.Target>
          <Menu.Dropdown>
            {rest.map(([name, step]) => (
              <Menu.Item key={name} onClick={() => hand.run(step)}>
                {name}
              </Menu.Item>
            ))}
            <Menu.Divider />
            <ActionItem verb={words.screenshot} act={shoot} />
          </Menu.Dropdown>
        </Menu>
      </ActionIcon.Group>
      <Menu position="top">
        <Menu.Target>
          <Button
            variant="default"
            h={34}
            px="xs"
            size="xs"
            leftSection={<LayoutGrid size={16} />}
            aria-label={words.launch}
          >
            {words.launchShort}
          </Button>
        </Menu.Target>
        <Menu.Dropdown mah={360} miw={220} style={{ overflowY: 'auto' }}>
          <Apps hand={hand} />
        </Menu.Dropdown>
      </Menu>
      <ActionIcon.Group>
        <Tool icon={PackagePlus} label={words.install} loading={installing} onClick={onInstall} />
        <Tool
          icon={Crosshair}
          label={words.inspect}
          variant={inspecting ? 'filled' : 'default'}
          aria-pressed={inspecting}
          onClick={onInspect}
        />
      </ActionIcon.Group>
    </Group>
  );
}

/** An app is started afresh, as a case starts it. */
function Apps({ hand }: { hand: Hand }): ReactNode {
  const query = useQuery({ queryKey: ['apps', hand.leaseId], queryFn: () => farm.live.apps(hand.leaseId) });
  return (
    <Loaded query={query}>
      {({ apps }) =>
        apps.toSorted().map((app) => (
          <Menu.Item key={app} onClick={() => hand.run({ launch: app, start: 'restart' })}>
            {app}
          </Menu.Item>
        ))
      }
    </Loaded>
  );
}
