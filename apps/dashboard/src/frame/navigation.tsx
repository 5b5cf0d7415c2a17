import { Badge, NavLink, Stack } from '@mantine/core';
import {
  Bandage,
  CalendarClock,
  Compass,
  FileCheck,
  FileText,
  Gauge,
  History,
  Layers,
  ListOrdered,
  type LucideIcon,
  Settings,
  Smartphone,
} from 'lucide-react';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { useInbox } from '../farm/queries.ts';
import { Link } from '../kit/link.tsx';
import { defineWords } from '../kit/words.ts';

const useWords = defineWords({
  overview: ['Overview', '概览'],
  devices: ['Devices', '设备'],
  tasks: ['Tasks', '任务'],
  queue: ['Queue', '队列'],
  cases: ['Cases', '用例'],
  inbox: ['Inbox', '待审核'],
  batches: ['Batches', '批次'],
  schedules: ['Schedules', '定时计划'],
  explorations: ['Explorations', '探索'],
  reports: ['Reports', '报告'],
  settings: ['Settings', '设置'],
});

/** Each with the first parts of the paths that belong to it. The first is where it leads. */
const PLACES: [keyof ReturnType<typeof useWords>, LucideIcon, string[]][] = [
  ['overview', Gauge, ['']],
  ['devices', Smartphone, ['devices', 'device']],
  ['tasks', History, ['tasks', 'task', 'run']],
  ['queue', ListOrdered, ['queue']],
  ['cases', FileCheck, ['cases', 'case', 'import', 'favourites']],
  ['inbox', Bandage, ['inbox', 'patches', 'patch']],
  ['batches', Layers, ['batches', 'batch']],
  ['schedules', CalendarClock, ['schedules', 'schedule']],
  ['explorations', Compass, ['explorations', 'exploration']],
  ['reports', FileText, ['reports']],
  ['settings', Settings, ['settings']],
];

export function Navigation({ onChoose }: { onChoose: () => void }): ReactNode {
  const words = useWords();
  const here = usePathname().split('/')[1] ?? '';
  const totals = useInbox().data?.totals;
  const waiting = Object.values(totals ?? {}).reduce((sum, count) => sum + count, 0);
  return (
    <Stack gap={2}>
      {PLACES.map(([name, Icon, paths]) => (
        <NavLink
          key={name}
          component={Link}
          href={paths[0] ? `/${paths[0]}/` : '/'}
          label={words[name]}
          leftSection={<Icon size={18} />}
          rightSection={
            name === 'inbox' &&
            waiting > 0 && (
              <Badge color="grape" size="sm">
                {waiting}
              </Badge>
            )
          }
          active={paths.includes(here)}
          aria-current={paths.includes(here) ? 'page' : undefined}
          onClick={onChoose}
          bdrs="md"
          fw={500}
        />
      ))}
    </Stack>
  );
}
