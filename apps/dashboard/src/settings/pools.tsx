import { Switch } from '@mantine/core';
import { Smartphone } from 'lucide-react';
import type { ReactNode } from 'react';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import { usePools } from '../farm/queries.ts';
import { LoadedTable } from '../kit/loaded-table.tsx';
import { Empty } from '../kit/loaded.tsx';
import { Section } from '../kit/page.tsx';
import { useAction, useConfirm } from '../kit/use-action.tsx';
import { defineWords } from '../kit/words.ts';

const useWords = defineWords({
  title: ['Pools', '设备池'],
  about: [
    'Android takes an older version, or another signature, only after an uninstall. Such a task is blocked, unless a farm admin allows that for its pool.',
    '安装旧版本或不同签名的应用前必须先卸载。除非平台管理员允许该设备池卸载，否则这类任务会被阻塞。',
  ],
  pool: ['Pool', '设备池'],
  devices: ['Devices', '设备数'],
  uninstall: ['May uninstall', '允许卸载'],
  ask: [(name: string) => `Allow uninstalls in ${name}?`, (name: string) => `允许在 ${name} 中卸载应用？`],
  askBody: [
    'An uninstall erases the app’s data on the device. This holds for every project that uses the pool.',
    '卸载会清除设备上该应用的数据。此设置对使用该设备池的所有项目生效。',
  ],
  allow: ['Allow', '允许'],
  none: ['No pools yet', '还没有设备池'],
  noneHint: ['A device joins one when it is enrolled.', '设备纳管后会加入设备池。'],
});

export function Pools(): ReactNode {
  const [words, confirm, mayChange] = [useWords(), useConfirm(), useMay('farm admin')];
  const query = usePools();
  const change = useAction(([name, allow]: [string, boolean]) =>
    farm.builds.setPool(name, { allow_uninstall: allow }),
  );
  const allow = (name: string): void =>
    confirm({ title: words.ask(name), body: words.askBody, confirm: words.allow }, () =>
      change.mutate([name, true]),
    );
  return (
    <Section title={words.title} about={words.about}>
      <LoadedTable
        bare
        query={query}
        rowsOf={(pools) => pools}
        label={words.title}
        rowKey={({ name }) => name}
        empty={<Empty icon={Smartphone} title={words.none} hint={words.noneHint} />}
        columns={[
          { header: words.pool, cell: ({ name }) => name },
          { header: words.devices, cell: ({ devices }) => devices, tight: true, align: 'right' },
          {
            header: words.uninstall,
            tight: true,
            cell: ({ name, allow_uninstall: allowed }) => (
              <Switch
                aria-label={`${words.uninstall}: ${name}`}
                checked={allowed}
                disabled={!mayChange}
                onChange={() => (allowed ? change.mutate([name, false]) : allow(name))}
              />
            ),
          },
        ]}
      />
    </Section>
  );
}
