import { Alert, Button, Group } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { DEFAULT_POOL, type Device, devicesNamed, type DeviceSelector } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import { Link } from '../kit/link.tsx';
import { defineWords } from '../kit/words.ts';

const useWords = defineWords({
  noModel: ['No model is set', '尚未配置模型'],
  noModelBody: [
    'Steps in words need one. A case of exact or recorded steps runs without.',
    '自然语言步骤需要模型。精确步骤或录制的用例无需模型即可运行。',
  ],
  askAdmin: ['Ask a farm admin to set one.', '请联系平台管理员配置。'],
  setModel: ['Set a model', '配置模型'],
  saved: ['Run a saved case', '运行已保存的用例'],
  record: ['Record one on a device', '在设备上录制'],
  noDevice: ['No device fits', '没有符合条件的设备'],
  noneEnrolled: [
    'No device is enrolled yet. Attach a phone or start an emulator, and enrol it.',
    '还没有已纳管的设备。请连接手机或启动模拟器，然后纳管。',
  ],
  noneMatch: [
    'No enrolled device matches this choice of device, pool and API level.',
    '已纳管的设备均不符合所选的设备、设备池或 API 级别。',
  ],
  unsure: [
    'This does not affect a case that names its own pool or device.',
    '自带设备池或设备的用例不受影响。',
  ],
  use: [(pool: string) => `Use the pool ${pool}`, (pool: string) => `使用设备池 ${pool}`],
  devices: ['See the devices', '查看设备'],
  away: ['The devices that fit are unavailable', '符合条件的设备当前不可用'],
  awayBody: ['The task will wait until one is back.', '任务会排队，直到有设备恢复。'],
  noComputer: ['No host can run a computer task', '没有可运行电脑任务的主机'],
  noComputerBody: [
    'It needs a host with a plugin that is ready, such as "computer", which drives a browser.',
    '需要一台插件已就绪的主机，例如可操作浏览器的 computer 插件。',
  ],
  plugins: ['See the plugins', '查看插件'],
});

function Obstacle({
  title,
  body,
  children,
}: {
  title: string;
  body: string;
  children: ReactNode;
}): ReactNode {
  return (
    <Alert color="yellow" role="status" title={title} icon={<TriangleAlert />}>
      {body}
      <Group gap="xs" mt="xs">
        {children}
      </Group>
    </Alert>
  );
}

const WAY = { size: 'xs', variant: 'default' } as const;

/** `onSaved` is given where a goal could give way to a saved case. */
export function NoModel({ onSaved }: { onSaved: (() => void) | undefined }): ReactNode {
  const [words, may] = [useWords(), useMay('farm admin')];
  return (
    <Obstacle title={words.noModel} body={may ? words.noModelBody : `${words.noModelBody} ${words.askAdmin}`}>
      {may && (
        <Button {...WAY} component={Link} href="/settings/">
          {words.setModel}
        </Button>
      )}
      {onSaved && (
        <Button {...WAY} onClick={onSaved}>
          {words.saved}
        </Button>
      )}
      <Button {...WAY} component={Link} href="/devices/">
        {words.record}
      </Button>
    </Obstacle>
  );
}

/** Of the enrolled devices. The farm decides in the end; this is to say so before the task is blocked. */
export function fitting(
  devices: Device[],
  { id, pool = DEFAULT_POOL, min_api: min = 0, max_api: max = Infinity }: DeviceSelector,
): Device[] {
  const named =
    id === undefined ? devices.filter((device) => device.pool === pool) : devicesNamed(devices, id);
  return named.filter(({ api_level: level }) => (level ?? 0) >= min && (level ?? 0) <= max);
}

function poolsOf(devices: Device[]): string[] {
  return [...new Set(devices.map(({ pool }) => pool))].sort();
}

interface DeviceProps {
  enrolled: Device[];
  selector: DeviceSelector;
  onPool: (pool: string) => void;
  /** The cases are not known, and may name devices of their own. */
  unsure?: boolean;
}

export function NoDevice({ enrolled, selector, onPool, unsure }: DeviceProps): ReactNode {
  const words = useWords();
  const fit = fitting(enrolled, selector);
  if (fit.some(({ state }) => state !== 'unavailable')) return null;
  const others = poolsOf(enrolled).filter((pool) =>
    fitting(enrolled, { ...selector, id: undefined, pool }).some(({ state }) => state !== 'unavailable'),
  );
  const [title, body] =
    fit.length > 0
      ? [words.away, words.awayBody]
      : [words.noDevice, enrolled.length > 0 ? words.noneMatch : words.noneEnrolled];
  return (
    <Obstacle title={title} body={unsure && enrolled.length > 0 ? `${body} ${words.unsure}` : body}>
      {others.slice(0, 5).map((pool) => (
        <Button key={pool} {...WAY} onClick={() => onPool(pool)}>
          {words.use(pool)}
        </Button>
      ))}
      <Button {...WAY} component={Link} href="/devices/">
        {words.devices}
      </Button>
    </Obstacle>
  );
}

export function NoComputer(): ReactNode {
  const words = useWords();
  const hosts = useQuery({ queryKey: ['plugins'], queryFn: () => farm.plugins() }).data?.hosts;
  if (
    !hosts ||
    hosts.some(({ computer_slots: slots, plugins }) => slots.total > 0 && plugins.some(({ ready }) => ready))
  )
    return null;
  return (
    <Obstacle title={words.noComputer} body={words.noComputerBody}>
      <Button {...WAY} component={Link} href="/settings/plugins/">
        {words.plugins}
      </Button>
    </Obstacle>
  );
}

/** Where nothing is named and the farm has only one pool, that one is chosen, in plain sight. */
export function withOnlyPool(
  asked: DeviceSelector | undefined,
  enrolled: Device[] = [],
): DeviceSelector | undefined {
  const [only, another] = poolsOf(enrolled);
  return asked?.id || asked?.pool || !only || another || only === DEFAULT_POOL
    ? asked
    : { ...asked, pool: only };
}
