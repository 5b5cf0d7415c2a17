import { Anchor, Text } from '@mantine/core';
import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Task } from '#contracts';
import { farm } from '../farm/farm.ts';
import { Causes } from '../kit/causes.tsx';
import type { Column } from '../kit/data-table.tsx';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { PagedTable } from '../kit/loaded-table.tsx';
import { Empty } from '../kit/loaded.tsx';
import { Section } from '../kit/page.tsx';
import { TaskBadges } from '../kit/standing.tsx';
import { When, Took } from '../kit/time.tsx';
import { usePaged } from '../kit/use-paged.ts';
import { defineWords } from '../kit/words.ts';
import { useCaseWords } from './words.ts';

const useWords = defineWords({
  runs: ['Runs', '运行记录'],
  causes: ['Why it failed, in the last 30 days', '最近 30 天的失败原因'],
  trend: ['Its pass rate, time and cost', '通过率、耗时与费用'],
  task: ['Task', '任务'],
  result: ['Result', '结果'],
  reason: ['Reason', '原因'],
  version: ['Version', '版本'],
  device: ['Device', '设备'],
  took: ['Took', '耗时'],
  when: ['When', '时间'],
  none: ['It has not run yet', '还没有运行过'],
});

export function CaseRuns({ id, branch }: { id: string; branch: string }): ReactNode {
  const [own, words] = [useWords(), useCaseWords()];
  const tasks = usePaged(['tasks', 'of-case', id, branch], async (before) => {
    const page = await farm.tasks({ case: id, branch, before });
    return [page.tasks, page.next_before];
  });
  const columns: Column<Task>[] = [
    {
      header: own.task,
      tight: true,
      cell: (task) => (
        <Anchor component={Link} href={links.task(task.id)} inherit fw={500}>
          {words.task(task.number)}
        </Anchor>
      ),
    },
    { header: own.result, tight: true, cell: (task) => <TaskBadges task={task} /> },
    {
      header: own.reason,
      from: 'sm',
      cell: ({ reason }) => (
        <Text inherit c="dimmed" lineClamp={2}>
          {reason}
        </Text>
      ),
    },
    { header: own.version, from: 'sm', tight: true, cell: (task) => task.saved_case?.version },
    { header: own.device, from: 'md', tight: true, cell: ({ attempts }) => attempts.at(-1)?.device.serial },
    {
      header: own.took,
      from: 'md',
      tight: true,
      align: 'right',
      cell: (task) => <Took task={task} />,
    },
    { header: own.when, tight: true, cell: (task) => <When at={task.created_at} /> },
  ];
  return (
    <>
      {tasks.data?.some(({ verdict }) => verdict === 'failed') && (
        <Section title={own.causes}>
          <Causes scope={{ case: id, branch }} limit={3} />
        </Section>
      )}
      <Section
        title={own.runs}
        actions={
          <Anchor component={Link} href={links.overview({ case: id, branch })} size="sm">
            {own.trend}
          </Anchor>
        }
      >
        <PagedTable
          bare
          paged={tasks}
          label={own.runs}
          columns={columns}
          rowKey={({ id }) => id}
          empty={<Empty icon={History} title={own.none} />}
        />
      </Section>
    </>
  );
}
