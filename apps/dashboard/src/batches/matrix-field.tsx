import { ActionIcon, Box, Button, Group, Input, Stack } from '@mantine/core';
import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DeviceSelector } from '#contracts';
import { useEnrolled } from '../farm/queries.ts';
import { DevicePicker } from '../kit/device-picker.tsx';
import { defineWords } from '../kit/words.ts';

const MOST = 50;

const useWords = defineWords({
  matrix: ['Matrix', '设备矩阵'],
  about: [
    'Every case runs once on each line. With none, it runs once.',
    '每个用例在每一行上各运行一次。留空则只运行一次。',
  ],
  line: [(n: number) => `Line ${n}`, (n: number) => `第 ${n} 行`],
  remove: [(n: number) => `Remove line ${n}`, (n: number) => `移除第 ${n} 行`],
  add: ['Add a line', '添加一行'],
  eachDevice: ['Every device', '每台设备'],
  eachLevel: ['Every API level', '每个 API 级别'],
});

interface Props {
  value: DeviceSelector[] | undefined;
  /** The pool that the batch asks for, which narrows the ready-made matrices. */
  pool: string | undefined;
  onChange: (value: DeviceSelector[] | undefined) => void;
}

export function MatrixField({ value = [], pool, onChange }: Props): ReactNode {
  const words = useWords();
  const devices = (useEnrolled() ?? []).filter(
    (each) => each.connection !== 'absent' && each.pool === (pool ?? each.pool),
  );
  const byLevel = devices.flatMap(({ pool: own, api_level: level }) =>
    level === null ? [] : [{ pool: own, min_api: level, max_api: level }],
  );
  const ready = {
    eachDevice: devices.map(({ host, serial }) => ({ id: `${host}/${serial}` })),
    eachLevel: [...new Map(byLevel.map((each) => [JSON.stringify(each), each])).values()].sort(
      (a, b) => a.min_api - b.min_api,
    ),
  };
  const set = (next: DeviceSelector[]): void => onChange(next.length > 0 ? next : undefined);
  return (
    <Input.Wrapper label={words.matrix} description={words.about} labelElement="div">
      <Stack gap="xs" mt={6}>
        {value.map((selector, at) => (
          <Group
            key={at}
            role="group"
            aria-label={words.line(at + 1)}
            gap="xs"
            wrap="nowrap"
            align="flex-end"
          >
            <Box flex={1} miw={0}>
              <DevicePicker value={selector} onChange={(next) => set(value.with(at, next ?? {}))} />
            </Box>
            <ActionIcon
              variant="subtle"
              color="gray"
              size="input-sm"
              aria-label={words.remove(at + 1)}
              onClick={() => set(value.toSpliced(at, 1))}
            >
              <X size={16} />
            </ActionIcon>
          </Group>
        ))}
        <Group gap="xs">
          <Button
            variant="default"
            size="xs"
            leftSection={<Plus size={14} />}
            disabled={value.length >= MOST}
            onClick={() => set([...value, {}])}
          >
            {words.add}
          </Button>
          {(['eachDevice', 'eachLevel'] as const).map(
            (key) =>
              ready[key].length > 1 &&
              ready[key].length <= MOST && (
                <Button key={key} variant="default" size="xs" onClick={() => set(ready[key])}>
                  {words[key]}
                </Button>
              ),
          )}
        </Group>
      </Stack>
    </Input.Wrapper>
  );
}
