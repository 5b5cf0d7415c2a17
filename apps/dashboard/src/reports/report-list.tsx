'use client';

import { Anchor, Badge, Button, Menu, Text } from '@mantine/core';
import { FileText } from 'lucide-react';
import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { describeSize, type ReportFile } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import type { Column } from '../kit/data-table.tsx';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { PagedTable } from '../kit/loaded-table.tsx';
import { Empty } from '../kit/loaded.tsx';
import { ConfirmItem } from '../kit/menu-items.tsx';
import { RowMenu } from '../kit/more-menu.tsx';
import { Page } from '../kit/page.tsx';
import { useReportWords } from '../kit/report-menu.tsx';
import { ShareDialog, useShareWords } from '../kit/share-dialog.tsx';
import { When } from '../kit/time.tsx';
import { useMenuDialog } from '../kit/use-menu-dialog.ts';
import { usePaged } from '../kit/use-paged.ts';
import { defineWords, useCommonWords } from '../kit/words.ts';

const useWords = defineWords({
  title: ['Reports', '报告'],
  about: ['What has been exported. The farm keeps each for 7 days.', '已导出的报告，每份保留 7 天。'],
  ofTask: ['Those of one task.', '仅显示一个任务的报告。'],
  ofBatch: ['Those of one batch.', '仅显示一个批次的报告。'],
  all: ['Show all', '显示全部'],
  report: ['Report', '报告'],
  of: ['Of', '来源'],
  task: ['Task', '任务'],
  batch: ['Batch', '批次'],
  size: ['Size', '大小'],
  by: ['By', '导出人'],
  made: ['Made', '创建时间'],
  expires: ['Expires', '过期时间'],
  queued: ['queued', '排队中'],
  building: ['being made', '生成中'],
  failed: ['not made', '生成失败'],
  snapshot: ['made before the run ended', '生成时运行尚未结束'],
  none: ['No reports', '没有报告'],
  noneHint: [
    'Use Export on a task or a batch. The file then stays here, to download again or to share.',
    '在任务或批次页面点击“导出”，文件会保留在这里，可再次下载或分享。',
  ],
  deleting: [
    'Links to it stop working. Its task or batch stays, and can be exported again.',
    '指向它的链接将失效。任务或批次不受影响，可重新导出。',
  ],
});
/** No event tells that a report is ready. */
const POLL_MS = 2000;

export function ReportList(): ReactNode {
  const words = useWords();
  const [of, setOf] = useQueryStates({ task_id: parseAsString, batch_id: parseAsString });
  const filter = { task_id: of.task_id ?? undefined, batch_id: of.batch_id ?? undefined };
  const paged = usePaged(
    ['reports', filter],
    async (before) => {
      const page = await farm.reports.list({ ...filter, before });
      return [page.reports, page.next_before];
    },
    (reports) => reports.some(({ finished_at: at }) => at === null) && POLL_MS,
  );

  const columns: Column<ReportFile>[] = [
    { header: words.report, cell: (report) => <Named report={report} /> },
    {
      header: words.of,
      tight: true,
      cell: ({ task_id: task, batch_id: batch }) => (
        <Anchor component={Link} href={task ? links.task(task) : links.batch(batch ?? '')} size="sm">
          {task ? words.task : words.batch}
        </Anchor>
      ),
    },
    {
      header: words.size,
      from: 'sm',
      tight: true,
      align: 'right',
      cell: ({ size }) => size !== null && describeSize(size),
    },
    { header: words.by, from: 'md', cell: (report) => report.requested_by },
    { header: words.made, from: 'sm', tight: true, cell: (report) => <When at={report.created_at} /> },
    { header: words.expires, from: 'md', tight: true, cell: (report) => <When at={report.expires_at} /> },
  ];
  const scope = filter.task_id ? words.ofTask : filter.batch_id && words.ofBatch;
  return (
    <Page
      title={words.title}
      about={`${words.about} ${scope ?? ''}`}
      actions={
        scope && (
          <Button variant="default" onClick={() => void setOf(null)}>
            {words.all}
          </Button>
        )
      }
    >
      <PagedTable
        paged={paged}
        label={words.title}
        columns={columns}
        actions={(report) => <Actions report={report} />}
        rowKey={({ id }) => id}
        empty={<Empty icon={FileText} title={words.none} hint={words.noneHint} />}
      />
    </Page>
  );
}

function Named({
  report: { name, url, format, status, reason, snapshot },
}: {
  report: ReportFile;
}): ReactNode {
  const [words, formats] = [useWords(), useReportWords()];
  return (
    <>
      {status === 'ready' ? (
        <Anchor href={url ?? undefined} download size="sm" fw={500}>
          {name}
        </Anchor>
      ) : (
        <Badge color={status === 'failed' ? 'red' : 'gray'}>{words[status]}</Badge>
      )}
      <Text size="xs" c="dimmed">
        {[formats[format], snapshot && words.snapshot, reason].filter(Boolean).join(' · ')}
      </Text>
    </>
  );
}

function Actions({ report: { id, url, format, name: given } }: { report: ReportFile }): ReactNode {
  const [words, common, sharing, formats] = [useWords(), useCommonWords(), useShareWords(), useReportWords()];
  const mayDelete = useMay('tester');
  const { dialog, open, close, menu } = useMenuDialog<'share'>();

  const name = given ?? formats[format];
  if (!url && !mayDelete) return null;
  return (
    <>
      <RowMenu ref={menu} name={name}>
        {url && <Menu.Item onClick={() => open('share')}>{sharing.share}</Menu.Item>}
        {mayDelete && (
          <ConfirmItem
            verb={common.delete}
            name={name}
            body={words.deleting}
            act={() => farm.reports.delete(id)}
          />
        )}
      </RowMenu>
      {dialog && url && <ShareDialog name={name} url={url} onClose={close} />}
    </>
  );
}
