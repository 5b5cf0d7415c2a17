import { Button, Menu } from '@mantine/core';
import { modals } from '@mantine/modals';
import type { ReactNode } from 'react';
import type { Device } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import { askText } from '../kit/ask-text.tsx';
import { ActionItem, ConfirmItem } from '../kit/menu-items.tsx';
import { MoreMenu } from '../kit/more-menu.tsx';
import { useAction } from '../kit/use-action.tsx';
import { defineWords } from '../kit/words.ts';
import { EnrolForm, PinForm } from './device-forms.tsx';
import { nameOf } from './device-state.tsx';
import { ShakedownForm } from './shakedown-form.tsx';

const useWords = defineWords({
  manage: [(name: string) => `Manage ${name}`, (name: string) => `管理 ${name}`],
  enrol: ['Enrol', '纳管'],
  change: ['Change pool or driver', '更改设备池或驱动'],
  setPin: ['Set its PIN', '设置锁屏 PIN'],
  clearPin: ['Forget its PIN', '清除锁屏 PIN'],
  shakeDown: ['Try the drivers on it', '验证驱动'],
  drain: ['Drain', '排空'],
  quarantine: ['Quarantine', '隔离'],
  reason: ['Reason', '原因'],
  drainHint: [
    'It finishes what it is doing, and takes no new work.',
    '设备会完成当前工作，之后不再接收新任务。',
  ],
  quarantineHint: [
    'It stops at once. A task on it is blocked, not failed, and is tried again if its case allows.',
    '设备立即停用。其上的任务记为阻塞而非失败；用例允许时会重试。',
  ],
  restore: ['Put back in service', '恢复使用'],
  withdraw: ['Withdraw', '取消纳管'],
  withdrawing: [
    'The farm leaves it alone, once its present holder has finished.',
    '当前使用者结束后，平台不再操作该设备。',
  ],
  end: ['End the reservation', '结束占用'],
  ending: [
    'Its holder loses the device. What was recorded is kept.',
    '占用者将失去该设备，已录制的内容会保留。',
  ],
});

function open(verb: string, device: Device, children: ReactNode): void {
  modals.open({ title: `${verb}: ${nameOf(device)}`, children });
}

/** The one thing that would bring a device into use, for one who may do it. */
export function MendButton({ device, size }: { device: Device; size?: string }): ReactNode {
  const [words, manages] = [useWords(), useMay('farm admin')];
  const { id, state, cause, emulator } = device;
  const act = useAction(() => (device.enrolled ? farm.service.restore(id) : farm.enrol(id)));
  const enrols = state === 'not_enrolled';
  if (manages && (cause === 'locked' || cause === 'pin_refused')) {
    return (
      <Button
        size={size}
        variant="default"
        onClick={() => open(words.setPin, device, <PinForm device={device} />)}
      >
        {words.setPin}
      </Button>
    );
  }
  if (!manages || !(enrols || (device.enrolled && (cause === 'drained' || cause === 'quarantined'))))
    return null;
  // A phone's driver is a choice with a risk in it.
  const ask = (): void => open(words.enrol, device, <EnrolForm device={device} />);
  return (
    <Button
      size={size}
      variant="default"
      loading={act.isPending}
      onClick={enrols && !emulator ? ask : () => act.mutate()}
    >
      {enrols ? words.enrol : words.restore}
    </Button>
  );
}

export function DeviceMenu({ device, large }: { device: Device; large?: boolean }): ReactNode {
  const [words, manages, isAdmin] = [useWords(), useMay('farm admin'), useMay('admin')];
  if (!(manages ? device.enrolled : isAdmin && device.exploration_id !== null)) return null;
  return (
    <MoreMenu label={words.manage(device.serial)} {...(!large && { inRow: true, size: 'sm' })}>
      <Items device={device} />
    </MoreMenu>
  );
}

/** Apart, so that a wall's closed menus cost nothing. */
function Items({ device }: { device: Device }): ReactNode {
  const [words, manages, name] = [useWords(), useMay('farm admin'), nameOf(device)];
  const { id, set_aside: aside, exploration_id: leaseId } = device;

  const setAside = (how: 'drain' | 'quarantine'): ReactNode => (
    <Menu.Item
      onClick={() =>
        askText({
          title: `${words[how]}: ${name}`,
          hint: words[`${how}Hint`],
          label: words.reason,
          optional: how === 'drain',
          maxLength: 500,
          verb: words[how],
          act: (reason) =>
            how === 'drain'
              ? farm.service.drain(id, { reason: reason || undefined })
              : farm.service.quarantine(id, { reason }),
        })
      }
    >
      {words[how]}
    </Menu.Item>
  );
  return (
    <>
      {leaseId !== null && (
        <ConfirmItem
          mild
          verb={words.end}
          name={name}
          body={words.ending}
          act={() => farm.release(leaseId)}
        />
      )}
      {manages && (
        <>
          <Menu.Item onClick={() => open(words.change, device, <EnrolForm device={device} />)}>
            {words.change}
          </Menu.Item>
          <Menu.Item onClick={() => open(words.setPin, device, <PinForm device={device} />)}>
            {words.setPin}
          </Menu.Item>
          {device.has_pin && <ActionItem verb={words.clearPin} act={() => farm.service.clearPin(id)} />}
          <Menu.Item onClick={() => open(words.shakeDown, device, <ShakedownForm device={device} />)}>
            {words.shakeDown}
          </Menu.Item>
          {aside ? (
            <ActionItem verb={words.restore} act={() => farm.service.restore(id)} />
          ) : (
            setAside('drain')
          )}
          {aside?.as !== 'quarantined' && setAside('quarantine')}
          <Menu.Divider />
          <ConfirmItem
            verb={words.withdraw}
            name={name}
            body={words.withdrawing}
            act={() => farm.withdraw(id)}
          />
        </>
      )}
    </>
  );
}
