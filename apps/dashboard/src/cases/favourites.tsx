'use client';

import { Anchor, Button, Group, Menu } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Play, Star } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import type { FavouriteList, FavouriteRun } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import type { Column } from '../kit/data-table.tsx';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { LoadedTable } from '../kit/loaded-table.tsx';
import { Empty } from '../kit/loaded.tsx';
import { ConfirmItem } from '../kit/menu-items.tsx';
import { RowMenu } from '../kit/more-menu.tsx';
import { Page } from '../kit/page.tsx';
import { useRequestId } from '../kit/request-id.ts';
import { When } from '../kit/time.tsx';
import { useAction } from '../kit/use-action.tsx';
import { useMenuDialog } from '../kit/use-menu-dialog.ts';
import { defineWords, useCommonWords } from '../kit/words.ts';
import { FavouritePage } from './favourite-form.tsx';
import { FavouriteRunDialog } from './favourite-run.tsx';
import { LibraryTabs } from './library-tabs.tsx';
import { useCaseWords } from './words.ts';

const useWords = defineWords({
  kind: ['Runs as', '类型'],
  task: ['A task', '任务'],
  batch: ['A batch', '批次'],
  by: ['By', '修改人'],
  none: ['No favourites yet', '还没有收藏'],
  noneHint: [
    'Add a case, a task or a batch from its menu, and run it again from here with the same settings.',
    '在用例、任务或批次的菜单中加入收藏，之后可在这里用相同的设置再次运行。',
  ],
  run: [(name: string) => `Run ${name}`, (name: string) => `运行 ${name}`],
  changed: ['Run with changes', '修改设置后运行'],
  deleteBody: ['Its cases and its runs stay.', '相关用例和运行记录会保留。'],
});
type Row = FavouriteList['favourites'][number];

export function Favourites(): ReactNode {
  const [name] = useQueryState('name');
  return name === null ? <List /> : <FavouritePage name={name} />;
}

function List(): ReactNode {
  const [own, words, common, tester] = [useWords(), useCaseWords(), useCommonWords(), useMay('tester')];
  const list = useQuery({ queryKey: ['favourites'], queryFn: () => farm.favourites.list() });
  const columns: Column<Row>[] = [
    {
      header: common.name,
      sortBy: ({ name }) => name,
      cell: ({ name }) => (
        <Anchor component={Link} href={links.favourite(name)} inherit fw={500}>
          {name}
        </Anchor>
      ),
    },
    { header: own.kind, tight: true, from: 'xs', cell: ({ kind }) => own[kind] },
    { header: own.by, tight: true, from: 'md', cell: (row) => row.updated_by },
    {
      header: words.changed,
      tight: true,
      from: 'sm',
      sortBy: (row) => row.updated_at,
      cell: (row) => <When at={row.updated_at} />,
    },
  ];
  return (
    <Page title={words.favourites}>
      <LibraryTabs />
      <LoadedTable
        query={list}
        rowsOf={({ favourites }) => favourites}
        label={words.favourites}
        columns={columns}
        actions={tester && (({ name }) => <Actions name={name} />)}
        rowKey={({ id }) => id}
        empty={<Empty icon={Star} title={own.none} hint={own.noneHint} />}
      />
    </Page>
  );
}

function Actions({ name }: { name: string }): ReactNode {
  const [own, words, common, router, requestId] = [
    useWords(),
    useCaseWords(),
    useCommonWords(),

    useRouter(),
    useRequestId(),
  ];
  const { dialog, open, close, menu } = useMenuDialog<'run'>();
  const start = async (changes: FavouriteRun): Promise<void> => {
    const { task, batch } = await farm.favourites.run(name, {
      ...changes,
      request_id: requestId([name, changes]),
    });
    router.push(task ? links.task(task.id) : links.batch(batch?.id ?? ''));
  };
  const run = useAction(() => start({}));

  return (
    <Group gap="xs" wrap="nowrap">
      <Button
        size="xs"
        variant="default"
        aria-label={own.run(name)}
        leftSection={<Play size={14} />}
        loading={run.isPending}
        onClick={() => run.mutate()}
      >
        {words.run}
      </Button>
      <RowMenu ref={menu} name={name}>
        <Menu.Item onClick={() => open('run')}>{own.changed}</Menu.Item>
        <ConfirmItem
          verb={common.delete}
          name={name}
          body={own.deleteBody}
          act={() => farm.favourites.delete(name)}
        />
      </RowMenu>
      {dialog && <FavouriteRunDialog title={own.run(name)} run={start} onClose={close} />}
    </Group>
  );
}
