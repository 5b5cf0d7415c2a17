'use client';

import { Badge, Button, Group, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { EVERY_POOL, type Project } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useMay, useMe } from '../farm/me.ts';
import { switchProject } from '../farm/project.ts';
import { LoadedTable } from '../kit/loaded-table.tsx';
import { AddButton, Page } from '../kit/page.tsx';
import { useAction } from '../kit/use-action.tsx';
import { defineWords, useCommonWords } from '../kit/words.ts';
import { Used, useBudgetWords } from './budget.tsx';
import { ProjectDialog } from './project-dialog.tsx';

const useWords = defineWords({
  title: ['Projects', '项目'],
  about: [
    'Each has its own cases, tasks, builds, secrets and people, and the pools and the monthly model budget that it is given.',
    '每个项目有各自的用例、任务、构建、密钥和成员。设备池和每月模型预算由平台管理员分配。',
  ],
  add: ['New project', '新建项目'],
  pools: ['Pools', '设备池'],
  all: ['All', '全部'],
  none: ['None', '无'],
  people: ['People', '成员'],
  current: ['Current', '当前'],
  open: ['Switch to it', '切换'],
});

export function ProjectsPage(): ReactNode {
  const [words, common, me, mayAdd] = [useWords(), useCommonWords(), useMe(), useMay('farm admin')];
  const projects = useQuery({ queryKey: ['projects'], queryFn: () => farm.projects() });
  const budgetWords = useBudgetWords();
  const [dialog, setDialog] = useState<{ project?: Project }>();
  const go = useAction(switchProject);
  return (
    <Page
      title={words.title}
      about={words.about}
      actions={mayAdd && <AddButton label={words.add} onClick={() => setDialog({})} />}
    >
      <LoadedTable
        query={projects}
        rowsOf={(list) => list.projects}
        label={words.title}
        rowKey={({ id }) => id}
        empty={null}
        columns={[
          {
            header: common.name,
            sortBy: ({ name }) => name,
            cell: ({ name }) => (
              <Text size="sm" fw={500}>
                {name}
              </Text>
            ),
          },
          {
            header: words.pools,
            cell: ({ pools }) => (pools.includes(EVERY_POOL) ? words.all : pools.join(', ') || words.none),
          },
          {
            header: budgetWords.cost,
            from: 'sm',
            tight: true,
            cell: ({ budget }) => <Used budget={budget} of="cost" />,
          },
          {
            header: budgetWords.tokens,
            from: 'md',
            tight: true,
            cell: ({ budget }) => <Used budget={budget} of="tokens" />,
          },
          {
            header: words.people,
            from: 'lg',
            tight: true,
            align: 'right',
            sortBy: ({ people }) => people,
            cell: ({ people }) => people,
          },
        ]}
        actions={(project) => (
          <Group gap="xs" justify="flex-end" wrap="nowrap">
            {project.name === me.project ? (
              <Badge color="gray">{words.current}</Badge>
            ) : (
              <Button
                variant="default"
                size="compact-sm"
                aria-label={`${words.open}: ${project.name}`}
                onClick={() => go.mutate(project.name)}
              >
                {words.open}
              </Button>
            )}
            <Button
              variant="default"
              size="compact-sm"
              aria-label={`${common.edit}: ${project.name}`}
              onClick={() => setDialog({ project })}
            >
              {common.edit}
            </Button>
          </Group>
        )}
      />
      {dialog && <ProjectDialog project={dialog.project} onClose={() => setDialog(undefined)} />}
    </Page>
  );
}
