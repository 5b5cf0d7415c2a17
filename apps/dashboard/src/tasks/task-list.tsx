'use client';

import { Anchor, Box, Button, Text } from '@mantine/core';
import { History, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { causeOf, type Task, type TaskFilter, withoutScreen } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import type { Column } from '../kit/data-table.tsx';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { PagedTable } from '../kit/loaded-table.tsx';
import { Empty } from '../kit/loaded.tsx';
import { NoMatch } from '../kit/no-match.tsx';
import { Page } from '../kit/page.tsx';
import { TaskBadges } from '../kit/standing.tsx';
import { ownZone, Took, When } from '../kit/time.tsx';
import { usePaged } from '../kit/use-paged.ts';
import { defineWords } from '../kit/words.ts';
import { TaskFilters, useTaskFilters } from './task-filters.tsx';

const useWords = defineWords({
  tasks: ['Tasks', '任务'],
  start: ['Start a task', '开始任务'],
  none: ['No tasks yet', '还没有任务'],
  noneHint: [
    'A task runs a goal in words, or a saved case, and keeps the evidence of every step.',
    '任务会执行一段文字目标或已保存的用例，并保留每一步的证据。',
  ],
  nothing: ['No task matches', '没有匹配的任务'],
  number: ['No.', '编号'],
  verdict: ['Verdict', '结论'],
  task: ['Task', '任务'],
  from: ['Case and batch', '用例与批次'],
  batch: [(number: number) => `Batch ${number}`, (number: number) => `批次 ${number}`],
  device: ['Device', '设备'],
  computer: ['The computer', '电脑'],
  took: ['Took', '耗时'],
  submitted: ['Submitted', '提交时间'],
});

export function TaskList(): ReactNode {
  const [words, mayRun] = [useWords(), useMay('tester')];
  const [filters, setFilters] = useTaskFilters();
  const given = Object.entries(filters)
    .map(([key, value]) => [key, typeof value === 'string' ? value.trim() || null : value])
    .filter(([, value]) => value !== null);
  const filter = Object.fromEntries(given) as TaskFilter;
  const tasks = usePaged(['tasks', 'list', filter], async (before) => {
    const page = await farm.tasks({
      ...filter,
      before,
      time_zone: ownZone(),
    });
    return [page.tasks, page.next_before];
  });
  const [first] = tasks.data ?? [];
  const names = {
    cause: first && causeOf(first)?.title,
    case: first?.saved_case?.id === filter.case ? first?.saved_case?.number : undefined,
    batch: first?.batch?.id === filter.batch ? first?.batch?.number.toString() : undefined,
    device: first?.attempts.find(({ device }) => device.id === filter.device)?.device.serial,
  };

  const columns: Column<Task>[] = [
    {
      header: words.number,
      tight: true,
      from: 'sm',
      cell: ({ number }) => (
        <Text size="sm" c="dimmed">
          {number}
        </Text>
      ),
    },
    { header: words.verdict, tight: true, from: 'sm', cell: (task) => <TaskBadges task={task} /> },
    {
      header: words.task,
      cell: (task) => (
        <>
          <Anchor component={Link} href={links.task(task.id)} size="sm" fw={500} lineClamp={2}>
            {task.name}
          </Anchor>
          {task.verdict !== 'passed' && task.reason && (
            <Text size="xs" c="dimmed" lineClamp={1}>
              {withoutScreen(task.reason)}
            </Text>
          )}
          <Box hiddenFrom="sm" mt={4}>
            <TaskBadges task={task} />
          </Box>
        </>
      ),
    },
    {
      header: words.from,
      tight: true,
      from: 'lg',
      cell: ({ saved_case: saved, batch }) => (
        <>
          {saved && (
            <Anchor component={Link} href={links.case(saved.id)} size="sm" display="block" maw={160} truncate>
              {saved.number}
            </Anchor>
          )}
          {batch && (
            <Anchor component={Link} href={links.batch(batch.id)} size="sm" display="block">
              {words.batch(batch.number)}
            </Anchor>
          )}
        </>
      ),
    },
    {
      header: words.device,
      tight: true,
      from: 'md',
      cell: ({ attempts, execution_target: target }) => (
        <Text size="sm" maw={180} truncate>
          {target === 'computer' ? words.computer : attempts.at(-1)?.device.serial}
        </Text>
      ),
    },
    {
      header: words.took,
      tight: true,
      align: 'right',
      from: 'sm',
      cell: (task) => <Took task={task} />,
    },
    {
      header: words.submitted,
      tight: true,
      cell: ({ created_at: at }) => (
        <Text size="sm" c="dimmed">
          <When at={at} />
        </Text>
      ),
    },
  ];
  const empty =
    given.length > 0 ? (
      <NoMatch title={words.nothing} onClear={() => setFilters(null)} />
    ) : (
      <Empty icon={History} title={words.none} hint={words.noneHint}>
        {mayRun && (
          <Button component={Link} href={links.run()}>
            {words.start}
          </Button>
        )}
      </Empty>
    );
  return (
    // On a wider screen the frame has this button.
    <Page
      title={words.tasks}
      actions={
        mayRun && (
          <Button component={Link} href={links.run()} hiddenFrom="sm" leftSection={<Play size={16} />}>
            {words.start}
          </Button>
        )
      }
    >
      <TaskFilters names={names} />
      <PagedTable paged={tasks} label={words.tasks} columns={columns} rowKey={({ id }) => id} empty={empty} />
    </Page>
  );
}
