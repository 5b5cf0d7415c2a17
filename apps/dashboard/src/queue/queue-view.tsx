'use client';

import { ActionIcon, Anchor, Button, Group, Pagination, Paper, Text } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ListOrdered, X } from 'lucide-react';
import { parseAsInteger, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { PAGE_SIZE, type QueuedTask, type QueuePage } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import { type Column, DataTable } from '../kit/data-table.tsx';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { Empty, Loaded } from '../kit/loaded.tsx';
import { Page, Section } from '../kit/page.tsx';
import { StandingBadge } from '../kit/standing.tsx';
import { When } from '../kit/time.tsx';
import { useAction, useConfirm } from '../kit/use-action.tsx';
import { defineWords } from '../kit/words.ts';
import { WhyItWaits } from './why-it-waits.tsx';

/** Devices and other projects' tasks change why a task waits, and send no event for the queue. */
const POLL_MS = 5000;

const useWords = defineWords({
  queue: ['Queue', '队列'],
  totals: [
    ({ running, paused, waiting }: QueuePage['totals']) =>
      `${running} running · ${paused} paused · ${waiting.toLocaleString('en')} waiting`,
    ({ running, paused, waiting }: QueuePage['totals']) =>
      `${running} 个运行中 · ${paused} 个已暂停 · ${waiting.toLocaleString('en')} 个排队中`,
  ],
  status: ['Status', '状态'],
  task: ['Task', '任务'],
  on: ['On', '设备'],
  pool: [(name: string) => `Pool: ${name}`, (name: string) => `设备池：${name}`],
  why: ['Why it waits', '等待原因'],
  since: ['Queued', '入队时间'],
  batch: ['Batch', '批次'],
  priority: [(n: number) => `priority ${n}`, (n: number) => `优先级 ${n}`],
  none: ['Nothing runs or waits', '没有运行或等待中的任务'],
  noneHint: [
    'Tasks show here in the order in which they get devices, each with why it waits.',
    '任务会按分配设备的顺序显示在这里，并说明等待原因。',
  ],
  run: ['New task', '新建任务'],
  coming: ['Still to come', '尚未入队'],
  comingAbout: ['A batch makes its tasks just ahead of the devices.', '批次会随设备空出逐步生成任务。'],
  items: ['Items with no task yet', '尚无任务的条目'],
  cancelOne: [(n: number) => `Cancel task #${n}`, (n: number) => `取消任务 #${n}`],
  cancelBody: [
    (name: string) => `“${name}” stops, and cannot be continued.`,
    (name: string) => `“${name}”将停止，且无法继续。`,
  ],
  cancel: ['Cancel the task', '取消任务'],
  previous: ['Previous page', '上一页'],
  next: ['Next page', '下一页'],
});

export function QueueView(): ReactNode {
  const words = useWords();
  const [asked, setPage] = useQueryState(
    'page',
    parseAsInteger.withDefault(1).withOptions({ history: 'push' }),
  );
  const query = useQuery({
    queryKey: ['queue', 'page', asked],
    queryFn: async () => {
      const read = (page: number): Promise<QueuePage> => farm.queue({ offset: (page - 1) * PAGE_SIZE });
      const wanted = Math.max(1, asked);
      const queue = await read(wanted);
      const { running, paused, waiting } = queue.totals;
      const pages = Math.max(1, Math.ceil((running + paused + waiting) / PAGE_SIZE));
      // The queue drains under a page that is left open.
      return { ...(wanted > pages ? await read(pages) : queue), page: Math.min(wanted, pages), pages };
    },
    placeholderData: keepPreviousData,
    refetchInterval: POLL_MS,
  });
  return (
    <Page title={words.queue} about={query.data && words.totals(query.data.totals)}>
      <Loaded query={query}>
        {({ tasks, batches, page, pages }) => (
          <>
            <Paper>
              <Tasks tasks={tasks} />
            </Paper>
            {pages > 1 && (
              <Pagination
                size="sm"
                mx="auto"
                total={pages}
                value={page}
                onChange={(next) => void setPage(next)}
                getControlProps={(control) => ({
                  'aria-label': control === 'next' ? words.next : words.previous,
                })}
              />
            )}
            {batches.length > 0 && <Coming batches={batches} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Tasks({ tasks }: { tasks: QueuedTask[] }): ReactNode {
  const [words, may, confirm] = [useWords(), useMay('tester'), useConfirm()];
  const cancel = useAction((id: string) => farm.cancel(id));
  const columns: Column<QueuedTask>[] = [
    { header: words.status, tight: true, cell: ({ status }) => <StandingBadge standing={status} /> },
    {
      header: words.task,
      cell: (task) => (
        <>
          <Anchor component={Link} href={links.task(task.id)} size="sm" fw={500} lineClamp={2}>
            {task.name}
          </Anchor>
          <Group gap="xs" fz="xs" c="dimmed" style={{ rowGap: 0 }}>
            <span>#{task.number}</span>
            {task.case !== null && <span>{task.case}</span>}
            {task.batch ? (
              <Anchor component={Link} href={links.batch(task.batch.id)} inherit>
                {words.batch} #{task.batch.number}
              </Anchor>
            ) : (
              <span>{task.submitted_by}</span>
            )}
            {task.priority !== 0 && <span>{words.priority(task.priority)}</span>}
          </Group>
          <Text component="div" size="sm" hiddenFrom="sm">
            <WhyItWaits task={task} />
          </Text>
        </>
      ),
    },
    { header: words.on, from: 'md', cell: ({ device, pool }) => device ?? (pool && words.pool(pool)) },
    { header: words.why, from: 'sm', cell: (task) => <WhyItWaits task={task} /> },
    { header: words.since, from: 'sm', tight: true, cell: ({ queued_at: at }) => <When at={at} /> },
  ];

  const empty = (
    <Empty icon={ListOrdered} title={words.none} hint={words.noneHint}>
      {may && (
        <Button component={Link} href={links.run()} variant="default">
          {words.run}
        </Button>
      )}
    </Empty>
  );
  return (
    <DataTable
      label={words.queue}
      rows={tasks}
      columns={columns}
      actions={
        may &&
        (({ id, number, name }) => (
          <ActionIcon
            variant="subtle"
            color="gray"
            aria-label={words.cancelOne(number)}
            title={words.cancelOne(number)}
            onClick={() =>
              confirm(
                { title: words.cancelOne(number), body: words.cancelBody(name), confirm: words.cancel },
                () => cancel.mutate(id),
              )
            }
          >
            <X size={16} />
          </ActionIcon>
        ))
      }
      rowKey={({ id }) => id}
      empty={empty}
    />
  );
}

function Coming({ batches }: Pick<QueuePage, 'batches'>): ReactNode {
  const words = useWords();
  const columns: Column<QueuePage['batches'][number]>[] = [
    { header: words.status, tight: true, cell: ({ status }) => <StandingBadge standing={status} /> },
    {
      header: words.batch,
      cell: ({ id, number, name }) => (
        <Anchor component={Link} href={links.batch(id)} size="sm" fw={500}>
          #{number} {name}
        </Anchor>
      ),
    },
    { header: words.items, align: 'right', cell: ({ items }) => items.toLocaleString('en') },
  ];
  return (
    <Section title={words.coming} about={words.comingAbout}>
      <DataTable label={words.coming} rows={batches} columns={columns} rowKey={({ id }) => id} empty={null} />
    </Section>
  );
}
