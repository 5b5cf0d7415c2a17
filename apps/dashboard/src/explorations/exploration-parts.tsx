import { Badge } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Exploration } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useDeletion } from '../kit/use-deletion.ts';
import { defineWords } from '../kit/words.ts';

export const useExplorationWords = defineWords({
  title: ['Explorations', '探索'],
  new: ['New exploration', '新建探索'],
  numbered: [(n: number) => `Exploration ${n}`, (n: number) => `探索 ${n}`],
  open: ['open', '进行中'],
  running: ['running', '运行中'],
  pausing: ['pausing', '正在暂停'],
  paused: ['paused', '已暂停'],
  suspended: ['suspended', '已挂起'],
  ended: ['ended', '已结束'],
  deleting: [
    (entries: number, goals: number) =>
      `Entries that go: ${entries}. Goals that go, with their traces: ${goals}. Cases that were saved from it stay.`,
    (entries: number, goals: number) =>
      `将删除 ${entries} 条记录、${goals} 个目标及其执行记录。已保存的用例不受影响。`,
  ],
});

const COLOURS = {
  open: 'blue',
  running: 'blue',
  pausing: 'blue',
  paused: 'violet',
  suspended: 'orange',
  ended: 'gray',
};

export function ExplorationBadge({ exploration: { state } }: { exploration: Exploration }): ReactNode {
  return <Badge color={COLOURS[state]}>{useExplorationWords()[state]}</Badge>;
}

export function useExplorationDeletion(onDeleted?: () => void): (exploration: Exploration) => void {
  const words = useExplorationWords();
  const { ask } = useDeletion(
    (id, how) => farm.explorations.delete(id, how),
    ({ entries, goals }) => words.deleting(entries, goals),
    onDeleted,
  );
  return ({ id, number }) => ask({ id, name: words.numbered(number) });
}
