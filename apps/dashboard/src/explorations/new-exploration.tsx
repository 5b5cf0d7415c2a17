import { Text, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { type DeviceSelector, type ExecutionTarget, type PluginGrants } from '#contracts';
import { reserve } from '../devices/reservations.ts';
import { useEnrolled } from '../farm/queries.ts';
import { DevicePicker } from '../kit/device-picker.tsx';
import { FormDialog } from '../kit/form.tsx';
import { links } from '../kit/links.ts';
import { PluginGrantsField } from '../kit/plugin-grants.tsx';
import { useRequestId } from '../kit/request-id.ts';
import { TargetSwitch } from '../kit/target-switch.tsx';
import { useAction } from '../kit/use-action.tsx';
import { defineWords, useCommonWords } from '../kit/words.ts';
import { NoComputer, withOnlyPool } from '../tasks/obstacles.tsx';
import { useExplorationWords } from './exploration-parts.tsx';

const useWords = defineWords({
  optional: ['Optional, such as Checkout as a guest', '可选，例如：游客结算'],
  usual: ['Default', '默认'],
  goalsOnly: [
    'It has no screen to drive. You give it goals, which it carries out with a host’s plugins.',
    '没有可操作的屏幕。你给出目标，由主机上的插件来完成。',
  ],
  granted: ['Tools on the host that each of its goals may use.', '每个目标都可以使用的主机工具。'],
  start: ['Start', '开始'],
});

interface Props {
  /** Given on a device's own page, where there is nothing to choose. */
  deviceId?: string;
  onClose: () => void;
}

export function NewExploration({ deviceId, onClose }: Props): ReactNode {
  const [words, shared, common] = [useWords(), useExplorationWords(), useCommonWords()];
  const [router, requestId] = [useRouter(), useRequestId()];
  const [name, setName] = useInputState('');
  const [target, setTarget] = useState<ExecutionTarget>('android');
  const [plugins, setPlugins] = useState<PluginGrants>();
  const [asked, setAsked] = useState<DeviceSelector | undefined>(deviceId ? { id: deviceId } : undefined);
  const device = withOnlyPool(asked, useEnrolled());
  const onPhone = target === 'android';
  const start = useAction(
    () => {
      const request = {
        name: name.trim() || undefined,
        plugins,
        ...(onPhone ? { device } : { execution_target: target }),
      };
      return reserve(requestId(request), request);
    },
    {
      inPlace: true,
      onDone: (lease) =>
        deviceId
          ? onClose()
          : router.push(onPhone ? links.device(lease.device.id) : links.exploration(lease.id)),
    },
  );
  return (
    <FormDialog title={shared.new} submit={words.start} action={start} onClose={onClose}>
      <TextInput
        label={common.name}
        placeholder={words.optional}
        data-autofocus
        maxLength={200}
        value={name}
        onChange={setName}
      />
      {!deviceId && <TargetSwitch value={target} onChange={setTarget} />}
      {!deviceId && onPhone && <DevicePicker value={device} onChange={setAsked} empty={words.usual} />}
      {!onPhone && (
        <>
          <Text size="sm" c="dimmed">
            {words.goalsOnly}
          </Text>
          <NoComputer />
        </>
      )}
      <PluginGrantsField value={plugins} onChange={setPlugins} about={words.granted} />
    </FormDialog>
  );
}
