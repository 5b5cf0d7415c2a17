import { Button, Menu } from '@mantine/core';
import { Pause, Play, RotateCw, Square } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { FarmError } from '#client';
import type { Trace } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import { links } from '../kit/links.ts';
import { MoreMenu } from '../kit/more-menu.tsx';
import { ReportMenu } from '../kit/report-menu.tsx';
import { useRequestId } from '../kit/request-id.ts';
import { useAction, useConfirm } from '../kit/use-action.tsx';
import { useDeletion } from '../kit/use-deletion.ts';
import { useMenuDialog } from '../kit/use-menu-dialog.ts';
import { defineWords, useCommonWords } from '../kit/words.ts';
import { BuildForm, CaseForm, FavouriteForm, ReviewForm } from './task-forms.tsx';

const useWords = defineWords({
  pause: ['Pause', '暂停'],
  resume: ['Resume', '继续'],
  release: ['Let the device go', '释放设备'],
  used: ['Someone has used the device since', '设备在此期间被使用过'],
  usedBody: ['The app may no longer be where this task left it.', '应用可能已不在任务暂停时的状态。'],
  anyway: ['Resume anyway', '仍然继续'],
  cancel: ['Cancel task', '取消任务'],
  cancelTitle: ['Cancel this task?', '取消这个任务？'],
  cancelBody: [
    'Its input stops at once, and it cannot be resumed. Its steps so far are kept.',
    '操作会立即停止，且无法继续。已执行的步骤会保留。',
  ],
  stop: ['Stop it', '停止任务'],
  rerun: ['Run again', '重新运行'],
  build: ['Run on another build', '用其他构建运行'],
  more: ['More actions', '更多操作'],
  review: ['Review', '人工复验'],
  case: ['Save as a case', '保存为用例'],
  favourite: ['Save as a favourite', '加入收藏'],
  deleteBody: [
    (steps: number, blobs: number) =>
      `This cannot be undone. Steps to be deleted: ${steps}. Screenshots, logs and other files: ${blobs}.`,
    (steps: number, blobs: number) =>
      `将删除 ${steps} 个步骤，以及 ${blobs} 个截图、日志等文件，且无法恢复。`,
  ],
});

export function TaskActions({ trace }: { trace: Trace }): ReactNode {
  const may = useMay('tester');
  if (trace.verdict === null) return may && <Steering trace={trace} />;
  return may ? <Afterwards trace={trace} /> : <ReportMenu of={{ task_id: trace.id }} />;
}

function Steering({ trace: { id, status, attempts } }: { trace: Trace }): ReactNode {
  const [words, confirm] = [useWords(), useConfirm()];
  const pause = useAction(() => farm.pause(id));
  const release = useAction(() => farm.releaseDevice(id));
  const cancel = useAction(() => farm.cancel(id));
  const insist = useAction(() => farm.resume(id, { confirm: true }));
  const resume = useAction(() =>
    farm.resume(id).catch((error: unknown) => {
      if (!(error instanceof FarmError && error.code === 'device_used')) throw error;
      confirm({ title: words.used, body: words.usedBody, confirm: words.anyway }, () => insist.mutate());
    }),
  );
  return (
    <>
      {status === 'paused' || status === 'pausing' ? (
        <Button leftSection={<Play size={16} />} loading={resume.isPending} onClick={() => resume.mutate()}>
          {words.resume}
        </Button>
      ) : (
        <Button
          variant="default"
          leftSection={<Pause size={16} />}
          loading={pause.isPending}
          onClick={() => pause.mutate()}
        >
          {words.pause}
        </Button>
      )}
      {status === 'paused' && attempts.at(-1)?.verdict === null && (
        <Button variant="default" loading={release.isPending} onClick={() => release.mutate()}>
          {words.release}
        </Button>
      )}
      <Button
        variant="default"
        leftSection={<Square size={14} />}
        loading={cancel.isPending || cancel.isSuccess}
        onClick={() =>
          confirm({ title: words.cancelTitle, body: words.cancelBody, confirm: words.stop }, () =>
            cancel.mutate(),
          )
        }
      >
        {words.cancel}
      </Button>
    </>
  );
}

const FORMS = { build: BuildForm, review: ReviewForm, case: CaseForm, favourite: FavouriteForm };

function Afterwards({ trace }: { trace: Trace }): ReactNode {
  const [words, common, router, requestId] = [useWords(), useCommonWords(), useRouter(), useRequestId()];
  const { id } = trace;
  const { dialog, open, close, menu } = useMenuDialog<keyof typeof FORMS>();
  const rerun = useAction(() => farm.rerun(id, { request_id: requestId(id) }), {
    onDone: (task) => router.push(links.task(task.id)),
  });
  const deletion = useDeletion(
    (own, how) => farm.batches.deleteTask(own, how),
    ({ steps, blobs }) => words.deleteBody(steps, blobs),
    () => router.replace(links.tasks()),
  );
  const Form = dialog && FORMS[dialog];
  return (
    <>
      <Button leftSection={<RotateCw size={16} />} loading={rerun.isPending} onClick={() => rerun.mutate()}>
        {words.rerun}
      </Button>
      <ReportMenu of={{ task_id: id }} />
      <MoreMenu ref={menu} label={words.more} loading={deletion.busy}>
        {trace.execution_target === 'android' && (
          <Menu.Item onClick={() => open('build')}>{words.build}</Menu.Item>
        )}
        {trace.status === 'finished' && <Menu.Item onClick={() => open('review')}>{words.review}</Menu.Item>}
        <Menu.Item onClick={() => open('case')}>{words.case}</Menu.Item>
        <Menu.Item onClick={() => open('favourite')}>{words.favourite}</Menu.Item>
        {!trace.batch && (
          <Menu.Item color="red" onClick={() => deletion.ask({ id, name: `#${trace.number} ${trace.name}` })}>
            {common.delete}
          </Menu.Item>
        )}
      </MoreMenu>
      {Form && <Form title={words[dialog]} trace={trace} onClose={close} />}
    </>
  );
}
