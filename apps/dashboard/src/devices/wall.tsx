'use client';

import { Group, NativeSelect, Paper } from '@mantine/core';
import { Smartphone } from 'lucide-react';
import { parseAsString, useQueryStates } from 'nuqs';
import { type ReactNode, useDeferredValue, useMemo } from 'react';
import type { Device } from '#contracts';
import { useDevices } from '../farm/queries.ts';
import { SearchField } from '../kit/fields.tsx';
import { Empty, Loaded } from '../kit/loaded.tsx';
import { NoMatch } from '../kit/no-match.tsx';
import { Page } from '../kit/page.tsx';
import { useStandingWords } from '../kit/standing.tsx';
import { defineWords } from '../kit/words.ts';
import classes from './devices.module.css';
import { useReservations } from './reservations.ts';
import { Tile } from './tile.tsx';

const useWords = defineWords({
  title: ['Devices', '设备'],
  text: ['Search model, serial or holder', '搜索型号、序列号或使用者'],
  state: ['State', '状态'],
  host: ['Host', '主机'],
  pool: ['Pool', '设备池'],
  android: ['Android version', 'Android 版本'],
  any: [(what: string) => `${what}: any`, (what: string) => `${what}：不限`],
  none: ['No devices yet', '还没有设备'],
  noneHint: [
    'Start an emulator, or attach a phone with USB debugging on. It shows up here by itself.',
    '请启动模拟器，或连接已开启 USB 调试的手机。设备会自动出现在这里。',
  ],
  noMatch: ['No device fits these filters', '没有符合筛选条件的设备'],
});

const FACETS = ['state', 'host', 'pool', 'android'] as const;
const given = parseAsString.withDefault('');
const FILTERS = { text: given, state: given, host: given, pool: given, android: given };
type Filters = Record<keyof typeof FILTERS, string>;

function fits(device: Device, filters: Filters): boolean {
  const { model, serial, stable_id: stableId, detail } = device;
  return (
    FACETS.every((facet) => filters[facet] === '' || filters[facet] === device[facet]) &&
    [model, serial, stableId, detail].join(' ').toLowerCase().includes(filters.text.trim().toLowerCase())
  );
}

export function Wall(): ReactNode {
  const [words, standings, query] = [useWords(), useStandingWords(), useDevices()];
  const [filters, setFilters] = useQueryStates(FILTERS);
  const all = query.data?.devices ?? [];
  const counts = [...Map.groupBy(all, ({ state }) => state)].sort(([one], [other]) =>
    one.localeCompare(other),
  );
  const optionsOf = (facet: (typeof FACETS)[number]): { value: string; label: string }[] =>
    [...new Set([...all.map((device) => device[facet] ?? ''), filters[facet]])]
      .filter(Boolean)
      .sort((one, other) => one.localeCompare(other, 'en', { numeric: true }))
      .map((value) => ({
        value,
        label: facet === 'state' ? (standings[value as Device['state']] ?? value) : value,
      }));
  return (
    <Page
      title={words.title}
      about={counts.map(([state, { length }]) => `${length} ${standings[state]}`).join(' · ')}
    >
      {all.length > 0 && (
        <Group gap="xs">
          <SearchField
            flex="3 1 240px"
            hint={words.text}
            value={filters.text}
            onChange={(typed) => setFilters({ text: typed })}
          />
          {FACETS.map((facet) => (
            <NativeSelect
              key={facet}
              flex="1 1 160px"
              aria-label={words[facet]}
              value={filters[facet]}
              data={[{ value: '', label: words.any(words[facet]) }, ...optionsOf(facet)]}
              onChange={({ target }) => void setFilters({ [facet]: target.value })}
            />
          ))}
        </Group>
      )}
      <Loaded query={query}>
        {({ devices }) => <Tiles devices={devices} filters={filters} onClear={() => void setFilters(null)} />}
      </Loaded>
    </Page>
  );
}

function Tiles({
  devices,
  filters,
  onClear,
}: {
  devices: Device[];
  filters: Filters;
  onClear: () => void;
}): ReactNode {
  const [words, reservations] = [useWords(), useReservations()];
  const fitting = useMemo(() => devices.filter((device) => fits(device, filters)), [devices, filters]);
  // A hundred tiles are drawn in slices, between which a key or a click gets its turn.
  const shown = useDeferredValue(fitting, fitting.slice(0, 12));
  if (fitting.length > 0) {
    return (
      <div className={classes.wall}>
        {shown.map((device) => (
          <Tile
            key={device.id}
            device={device}
            mine={reservations?.some((own) => own.device.id === device.id) ?? false}
          />
        ))}
      </div>
    );
  }
  return (
    <Paper>
      {devices.length === 0 ? (
        <Empty icon={Smartphone} title={words.none} hint={words.noneHint} />
      ) : (
        <NoMatch title={words.noMatch} onClear={onClear} />
      )}
    </Paper>
  );
}
