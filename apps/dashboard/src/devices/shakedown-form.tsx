import { Button, Checkbox, Group, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Device, ShakedownRequest } from '#contracts';
import { farm } from '../farm/farm.ts';
import { Findings } from '../kit/findings.tsx';
import { Form } from '../kit/form.tsx';
import { Trouble } from '../kit/loaded.tsx';
import { saveBlob } from '../kit/save-blob.ts';
import { defineWords } from '../kit/words.ts';

const useWords = defineWords({
  about: [
    'Tries what the drivers assume of this device. It can take a minute, and the device gets no work meanwhile.',
    '在该设备上逐项验证驱动所依赖的功能。可能需要一分钟，期间设备不接任务。',
  ],
  try_input: [
    'Also wake it, and open, touch and turn its Settings',
    '同时唤醒设备，并打开、点按和旋转“设置”',
  ],
  install_server: ['Install the on-device server, if it is missing', '如缺少设备端服务，则安装'],
  start: ['Start', '开始'],
  save: ['Save for a bug report', '保存以便报告问题'],
  scrubbed: [
    'The file is scrubbed of personal data. Read it before you share it.',
    '文件已去除个人信息，分享前请先查看。',
  ],
  breaks: [(what: string) => `Until this is mended, ${what}`, (what: string) => `修复前的影响：${what}`],
  untried: [(names: string) => `Not tried: ${names}`, (names: string) => `未验证：${names}`],
});

export function ShakedownForm({ device }: { device: Device }): ReactNode {
  const words = useWords();
  const [request, setRequest] = useState<ShakedownRequest>({});
  const { mutate, data, error, isPending } = useMutation({
    mutationFn: () => farm.shakeDown(device.id, request),
  });
  const trials = data?.trials ?? [];
  const untried = trials.filter(({ state }) => state === 'skipped').map(({ name }) => name);
  const findings = (['fault', 'warning', 'ok'] as const).flatMap((state) =>
    trials
      .filter((trial) => trial.state === state)
      .map(({ name, ms, found, breaks }) => ({
        state,
        about: `${name} (${ms} ms)`,
        found,
        remedy: breaks && words.breaks(breaks),
      })),
  );
  return (
    <Form onSubmit={() => !isPending && mutate()}>
      <Text size="sm">{words.about}</Text>
      {(['try_input', 'install_server'] as const).map((option) => (
        <Checkbox
          key={option}
          label={words[option]}
          checked={request[option] ?? false}
          onChange={({ currentTarget: { checked } }) => setRequest({ ...request, [option]: checked })}
        />
      ))}
      <Trouble error={error} />
      <Group justify="flex-end" gap="xs">
        {data && (
          <Button variant="default" onClick={() => saveBlob(new Blob([data.transcript]), 'shakedown.txt')}>
            {words.save}
          </Button>
        )}
        <Button type="submit" loading={isPending}>
          {words.start}
        </Button>
      </Group>
      {data && (
        <>
          <Text size="sm" c="dimmed">
            {words.scrubbed}
          </Text>
          <Findings findings={findings} />
          {untried.length > 0 && <Text size="sm">{words.untried(untried.join(', '))}</Text>}
        </>
      )}
    </Form>
  );
}
