import { Select, SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import type { DeviceSelector } from '#contracts';
import { useDevices } from '../farm/queries.ts';
import { NumberField } from './fields.tsx';
import { compact } from './form-values.ts';
import { useErrorText } from './loaded.tsx';
import { defineWords } from './words.ts';

const useWords = defineWords({
  device: ['Device or pool', '设备或设备池'],
  own: ['As the case says, or the default pool', '按用例设置，或默认设备池'],
  pools: ['Any device of a pool', '设备池中的任一设备'],
  pool: [(name: string) => `Pool: ${name}`, (name: string) => `设备池：${name}`],
  devices: ['One device', '指定设备'],
  min: ['Lowest API level', '最低 API 级别'],
  max: ['Highest API level', '最高 API 级别'],
  any: ['Any', '不限'],
});

interface Props {
  value: DeviceSelector | undefined;
  onChange: (value: DeviceSelector | undefined) => void;
  /** What an empty field stands for. */
  empty?: string;
}

export function DevicePicker({ value = {}, onChange, empty }: Props): ReactNode {
  const [words, textOf] = [useWords(), useErrorText()];
  const { data, error } = useDevices();
  const all = data?.devices ?? [];
  const devices = all.filter(({ enrolled, connection }) => enrolled && connection !== 'absent');
  const labels = new Map(
    devices.map(({ host, serial, model }) => [
      `${host}/${serial}`,
      [model, `${host}/${serial}`].filter(Boolean).join(' · '),
    ]),
  );
  // What was chosen stays on offer: it may be named in another way, or be away for now.
  if (value.id !== undefined && !labels.has(value.id)) {
    const known = all.find(({ id }) => id === value.id);
    labels.set(value.id, known ? `${known.host}/${known.serial}` : value.id);
  }
  const pools = [
    ...new Set([...devices.map(({ pool }) => pool), ...(value.pool ? [value.pool] : [])]),
  ].sort();
  const set = (change: DeviceSelector): void => onChange(compact({ ...value, ...change }));
  return (
    <SimpleGrid type="container" cols={{ base: 1, '560px': 2 }} spacing="sm">
      <Select
        label={words.device}
        placeholder={empty ?? words.own}
        error={error && textOf(error)}
        searchable
        clearable
        data={[
          {
            group: words.pools,
            items: pools.map((pool) => ({ value: `pool:${pool}`, label: words.pool(pool) })),
          },
          { group: words.devices, items: [...labels].map(([id, label]) => ({ value: `id:${id}`, label })) },
        ]}
        value={
          value.id === undefined ? (value.pool === undefined ? null : `pool:${value.pool}`) : `id:${value.id}`
        }
        onChange={(chosen) =>
          set({ id: /^id:(.+)/.exec(chosen ?? '')?.[1], pool: /^pool:(.+)/.exec(chosen ?? '')?.[1] })
        }
      />
      <SimpleGrid cols={2} spacing="sm">
        {(
          [
            ['min_api', words.min],
            ['max_api', words.max],
          ] as const
        ).map(([key, label]) => (
          <NumberField
            key={key}
            label={label}
            placeholder={empty ?? words.any}
            min={1}
            max={1000}
            allowDecimal={false}
            hideControls
            value={value[key]}
            onChange={(given) => set({ [key]: given })}
          />
        ))}
      </SimpleGrid>
    </SimpleGrid>
  );
}
