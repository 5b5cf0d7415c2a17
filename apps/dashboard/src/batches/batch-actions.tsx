import { Button, Menu } from '@mantine/core';
import { Pause, Play, Plus, RotateCcw } from 'lucide-react';
import dynamic from 'next/dynamic';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import type { Batch, Deletion } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { ActionItem, ConfirmItem } from '../kit/menu-items.tsx';
import { MoreMenu } from '../kit/more-menu.tsx';
import { ReportMenu } from '../kit/report-menu.tsx';
import { useRequestId } from '../kit/request-id.ts';
import { saveBlob } from '../kit/save-blob.ts';
import { useAction } from '../kit/use-action.tsx';
import { useDeletion } from '../kit/use-deletion.ts';
import { useMenuDialog } from '../kit/use-menu-dialog.ts';
import { defineWords, useCommonWords } from '../kit/words.ts';
import { useDialogWords } from './dialog-words.ts';

const DIALOGS = {
  addCases: dynamic(async () => (await import('./batch-dialogs.tsx')).AddCasesDialog),
  cap: dynamic(async () => (await import('./batch-dialogs.tsx')).CapDialog),
  rerun: dynamic(async () => (await import('./batch-dialogs.tsx')).RerunDialog),
  favourite: dynamic(async () => (await import('./batch-dialogs.tsx')).BatchFavouriteDialog),
};

const useWords = defineWords({
  start: ['Start', '启动'],
  pause: ['Pause', '暂停'],
  failures: ['Rerun the failures', '重跑未通过项'],
  sheet: ['Download the imported sheet', '下载导入的原表格'],
  deliveries: ['Its notifications', '通知发送记录'],
  cancel: ['Cancel the batch', '取消批次'],
  cancelBody: [
    'Its running tasks stop, and the rest will not run. The results so far stay.',
    '运行中的任务将停止，其余不再运行。已有的结果会保留。',
  ],
  deleteBody: [
    ({ items, tasks, steps, blobs }: Deletion) =>
      `This deletes for good: items (${items}), tasks (${tasks}), steps (${steps}), and screenshots, logs and other files (${blobs}).`,
    ({ items, tasks, steps, blobs }: Deletion) =>
      `将永久删除 ${items} 个条目、${tasks} 个任务、${steps} 个步骤，以及 ${blobs} 个截图、日志等文件。`,
  ],
  shared: [
    (n: number) => ` Files that something else uses stay (${n}).`,
    (n: number) => `另有 ${n} 个文件仍被使用，将会保留。`,
  ],
});

export function BatchActions({ batch }: { batch: Batch }): ReactNode {
  const [words, named, common] = [useWords(), useDialogWords(), useCommonWords()];
  const [may, router, requestId] = [useMay('tester'), useRouter(), useRequestId()];
  const { dialog, open, close, menu } = useMenuDialog<keyof typeof DIALOGS>();
  const { id, status, final, totals, options } = batch;
  const steer = useAction((verb: 'start' | 'pause' | 'continue') => farm.batches[verb](id));
  const rerun = useAction(() => farm.batches.copy(id, { start: true, request_id: requestId([id, totals]) }), {
    onDone: (made) => router.push(links.batch(made.id)),
  });

  const saveSheet = async (): Promise<void> => {
    const { name, file } = await farm.sheets.stored(batch.sheet_id ?? '');
    saveBlob(await farm.downloadFile(file), name ?? 'sheet');
  };
  const deletion = useDeletion(
    (own, how) => farm.batches.delete(own, how),
    (loss) => words.deleteBody(loss) + (loss.shared_blobs > 0 ? words.shared(loss.shared_blobs) : ''),
    () => router.replace('/batches/'),
  );

  const report = status !== 'draft' && <ReportMenu of={{ batch_id: id }} sheet={batch.sheet_id !== null} />;
  if (!may) return report;
  const ended = totals.total - totals.pending;
  const going = status === 'running' || status === 'paused';
  const Dialog = dialog && DIALOGS[dialog];
  return (
    <>
      {status === 'draft' && (
        <>
          <Button
            leftSection={<Play size={16} />}
            disabled={totals.total === 0}
            loading={steer.isPending}
            onClick={() => steer.mutate('start')}
          >
            {words.start}
          </Button>
          <Button variant="default" leftSection={<Plus size={16} />} onClick={() => open('addCases')}>
            {named.addCases}
          </Button>
        </>
      )}
      {status === 'running' && (
        <Button
          variant="default"
          leftSection={<Pause size={16} />}
          loading={steer.isPending}
          onClick={() => steer.mutate('pause')}
        >
          {words.pause}
        </Button>
      )}
      {status === 'paused' && (
        <Button
          leftSection={<Play size={16} />}
          loading={steer.isPending}
          onClick={() => (options.max_cost === undefined ? steer.mutate('continue') : open('cap'))}
        >
          {named.continue}
        </Button>
      )}
      {final && ended > totals.passed && (
        <Button
          leftSection={<RotateCcw size={16} />}
          loading={rerun.isPending || rerun.isSuccess}
          onClick={() => rerun.mutate()}
        >
          {words.failures}
        </Button>
      )}
      {report}
      <MoreMenu ref={menu} loading={deletion.busy}>
        {ended > 0 && status !== 'draft' && (
          <Menu.Item onClick={() => open('rerun')}>{named.rerun}</Menu.Item>
        )}
        {totals.total > 0 && <Menu.Item onClick={() => open('favourite')}>{named.favourite}</Menu.Item>}
        {batch.sheet_id && <ActionItem verb={words.sheet} act={saveSheet} />}
        {final && (
          <Menu.Item component={Link} href={links.deliveries(batch.number)}>
            {words.deliveries}
          </Menu.Item>
        )}
        {status === 'running' && <Menu.Item onClick={() => open('cap')}>{named.cap}</Menu.Item>}
        {going && (
          <ConfirmItem
            verb={words.cancel}
            name={batch.name}
            body={words.cancelBody}
            act={() => farm.batches.cancel(id)}
          />
        )}
        {(final || status === 'draft') && (
          <Menu.Item color="red" onClick={() => deletion.ask(batch)}>
            {common.delete}
          </Menu.Item>
        )}
      </MoreMenu>
      {Dialog && <Dialog batch={batch} onClose={close} />}
    </>
  );
}
