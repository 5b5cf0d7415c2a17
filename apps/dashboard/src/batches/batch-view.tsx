'use client';

import { Alert, Anchor, Group, Paper, SegmentedControl, Tabs } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Info, Layers } from 'lucide-react';
import { useQueryState } from 'nuqs';
import { type ReactNode, useCallback, useEffect } from 'react';
import type { Batch } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import { Causes } from '../kit/causes.tsx';
import { Facts } from '../kit/facts.tsx';
import { SearchField } from '../kit/fields.tsx';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { Empty, Loaded } from '../kit/loaded.tsx';
import { NoMatch } from '../kit/no-match.tsx';
import { Page } from '../kit/page.tsx';
import { When } from '../kit/time.tsx';
import { defineWords } from '../kit/words.ts';
import { BatchActions } from './batch-actions.tsx';
import { BatchSummary } from './batch-summary.tsx';
import { ItemDrawer } from './item-drawer.tsx';
import { ItemGrid } from './item-grid.tsx';
import { ItemList } from './item-list.tsx';
import { BatchBadge, useTriggerWords } from './standing.tsx';
import { type Head, useHead, usePlace } from './use-grid.ts';
import { useOptionFacts } from './use-option-facts.ts';

const useWords = defineWords({
  batches: ['Batches', '批次'],
  list: ['Items', '条目'],
  grid: ['Grid', '矩阵'],
  causes: ['Causes', '失败原因'],
  settings: ['Settings', '设置'],
  search: ['Search by name, number or reason', '按名称、编号或原因搜索'],
  columns: ['Columns', '列'],
  matrix: ['By matrix', '按设备矩阵'],
  devices: ['By device', '按设备'],
  noMatch: ['No item fits these filters', '没有符合筛选条件的条目'],
  none: ['It has no cases yet', '还没有用例'],
  noneHint: ['Add cases to the draft, and then start it.', '先向草稿添加用例，再启动。'],
  copyOf: ['Rerun of an earlier batch', '重跑自较早的批次'],
  supersededBy: ['Open the newer batch', '打开较新的批次'],
  by: ['Made by', '创建者'],
  started: ['Started', '开始时间'],
  finished: ['Ended', '结束时间'],
});

const VIEWS = ['list', 'grid', 'causes', 'settings'] as const;

export function BatchView(): ReactNode {
  const [id, setId] = useQueryState('id', { defaultValue: '0' });
  return <Named key={id} id={id} onId={setId} />;
}

function Named({ id, onId }: { id: string; onId: (id: string) => unknown }): ReactNode {
  const query = useQuery({ queryKey: ['batch', id], queryFn: () => farm.batches.get(id) });
  const head = useHead(id);
  // An address may give its number, and events name it by its id.
  const own = query.data?.id ?? id;
  useEffect(() => {
    if (own !== id) onId(own);
  }, [own, id, onId]);
  return <Loaded query={query}>{(batch) => <Shown batch={batch} head={head} />}</Loaded>;
}

function Shown({ batch, head }: { batch: Batch; head: Head }): ReactNode {
  const [words, triggers] = [useWords(), useTriggerWords()];
  const [{ view, item }, set] = usePlace();
  const { id, trigger } = batch;
  const origin = [triggers[trigger.kind], trigger.name ?? (trigger.kind === 'manual' && batch.submitted_by)]
    .filter(Boolean)
    .join(': ');
  const originHref =
    trigger.url ?? (trigger.kind === 'schedule' && trigger.name ? links.schedule(trigger.name) : undefined);
  const about = (
    <Group gap="md" style={{ rowGap: 0, overflowWrap: 'anywhere' }}>
      <span>#{batch.number}</span>
      <span>{batch.branch}</span>
      {originHref ? (
        <Anchor component={Link} href={originHref} rel="noreferrer" inherit>
          {origin}
        </Anchor>
      ) : (
        <span>{origin}</span>
      )}
      <When at={batch.created_at} />
      {batch.copy_of && (
        <Anchor component={Link} href={links.batch(batch.copy_of)} inherit>
          {words.copyOf}
        </Anchor>
      )}
    </Group>
  );
  return (
    <Page
      title={batch.name}
      badges={<BatchBadge batch={batch} />}
      about={about}
      back={{ href: '/batches/', label: words.batches }}
      actions={<BatchActions batch={batch} />}
    >
      {batch.reason && (
        <Alert color={batch.status === 'paused' ? 'violet' : 'gray'} icon={<Info />} py="xs" role="status">
          {batch.reason}{' '}
          {batch.superseded_by && (
            <Anchor component={Link} href={links.batch(batch.superseded_by)} inherit underline="always">
              {words.supersededBy}
            </Anchor>
          )}
        </Alert>
      )}
      <BatchSummary batch={batch} labels={head.query.data?.labels} />
      <Tabs
        value={view}
        onChange={(chosen) => void set({ view: VIEWS.find((each) => each === chosen) ?? null })}
      >
        <Tabs.List mb="sm">
          {VIEWS.map((each) => (
            <Tabs.Tab key={each} value={each}>
              {words[each]}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value={view}>
          {(view === 'list' || view === 'grid') && <Items batch={batch} head={head} />}
          {view === 'causes' && (
            <Paper p="md">
              <Causes scope={{ batch: id, since: batch.created_at }} limit={20} />
            </Paper>
          )}
          {view === 'settings' && <Settings batch={batch} />}
        </Tabs.Panel>
      </Tabs>
      <ItemDrawer id={id} position={Math.max(0, item ?? 0)} onClose={() => void set({ item: null })} />
    </Page>
  );
}

function Items({
  batch: {
    id,
    status,
    totals,
    options: { matrix },
  },
  head: { filter, query },
}: {
  batch: Batch;
  head: Head;
}): ReactNode {
  const words = useWords();
  const [{ view, text, columns }, set] = usePlace();
  const editable = useMay('tester') && status === 'draft';
  const open = useCallback((item: number) => void set({ item }), [set]);
  if (totals.total === 0)
    return (
      <Paper>
        <Empty icon={Layers} title={words.none} hint={words.noneHint} />
      </Paper>
    );
  // Another filter starts again at the top.
  const key = JSON.stringify(filter);
  return (
    <>
      <Group gap="xs" mb="sm" justify="space-between">
        <SearchField
          hint={words.search}
          flex="1 1 240px"
          maw={380}
          value={text}
          onChange={(typed) => set({ text: typed }, { history: 'replace' })}
        />
        {view === 'grid' && matrix && (
          <SegmentedControl
            aria-label={words.columns}
            value={columns}
            data={[
              { value: 'matrix', label: words.matrix },
              { value: 'devices', label: words.devices },
            ]}
            onChange={(chosen) => void set({ columns: chosen })}
          />
        )}
      </Group>
      <Loaded query={query}>
        {(head) => (
          <Paper>
            {head.total === 0 ? (
              <NoMatch title={words.noMatch} onClear={() => set({ show: null, label: null, text: null })} />
            ) : view === 'grid' ? (
              <ItemGrid
                key={key}
                id={id}
                filter={filter}
                head={head}
                matrix={matrix}
                byDevice={columns === 'devices'}
                onOpen={open}
              />
            ) : (
              <ItemList key={key} id={id} filter={filter} head={head} editable={editable} onOpen={open} />
            )}
          </Paper>
        )}
      </Loaded>
    </>
  );
}

function Settings({ batch }: { batch: Batch }): ReactNode {
  const words = useWords();
  const options = useOptionFacts({
    ...batch.options,
    priority: batch.priority,
    build_id: batch.build_id ?? undefined,
  });
  return (
    <Paper p="md">
      <Facts
        facts={[
          ...options,
          [words.by, batch.submitted_by],
          [words.started, batch.started_at && <When at={batch.started_at} exact />],
          [words.finished, batch.finished_at && <When at={batch.finished_at} exact />],
        ]}
      />
    </Paper>
  );
}
