import { Alert, Button, Group, Menu, Text } from '@mantine/core';
import { modals } from '@mantine/modals';
import { MousePointerClick, Play } from 'lucide-react';
import dynamic from 'next/dynamic';
import { type ReactNode, useState } from 'react';
import type { Case, Exploration } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import { Empty, Loaded } from '../kit/loaded.tsx';
import { MoreMenu } from '../kit/more-menu.tsx';
import { COLOURS, useStandingWords } from '../kit/standing.tsx';
import { useAction } from '../kit/use-action.tsx';
import { defineWords, useCommonWords } from '../kit/words.ts';
import classes from './explorations.module.css';
import { NeededSecret, useNeededSecrets } from './needed-secrets.tsx';
import { replay, type Replayed } from './replay.ts';
import { StepRows } from './step-rows.tsx';
import { useRecording } from './use-recording.ts';

const EditForm = dynamic(() => import('./step-dialogs.tsx').then((loaded) => loaded.EditForm));
const RunForm = dynamic(() => import('./step-dialogs.tsx').then((loaded) => loaded.RunForm));
const SaveForm = dynamic(() => import('./save-form.tsx').then((loaded) => loaded.SaveForm));

const useWords = defineWords({
  none: ['No steps yet', '还没有步骤'],
  noneHint: [
    'Launch your app with the button under the screen, then tap and type. Each thing that you do becomes a step.',
    '用屏幕下方的按钮启动应用，然后点击、输入。每个操作都会成为一个步骤。',
  ],
  replay: ['Replay', '回放'],
  replayed: [(verdict: string) => `Replay ${verdict}`, (verdict: string) => `回放${verdict}`],
  needsTask: [
    'Only a task can run or judge one of the steps in words. Save the case, and run it as a task.',
    '有自然语言步骤只能由任务执行或判定。请保存用例，并作为任务运行。',
  ],
  leftOut: [
    (keys: string) => `The steps passed, but without the case's ${keys}. Save it, and run it as a task.`,
    (keys: string) => `步骤已通过，但未应用用例的 ${keys}。请保存用例，并作为任务运行。`,
  ],
  write: ['Write a step', '编写步骤'],
  save: ['Save as a case', '保存为用例'],
  more: ['More for the steps', '更多步骤操作'],
  over: ['Start over', '重新录制'],
  reset: ['Bring back all that was done', '恢复全部原始操作'],
});

interface Props {
  exploration: Exploration;
  /** Given while the visitor has the phone. */
  driving?: { busy: boolean; onReplaying: (replaying: boolean) => void };
}

/** What has been recorded: to edit, replay, and save as a case. */
export function StepsPane({ exploration, driving }: Props): ReactNode {
  const { id } = exploration;
  const [words, common, standings, maySave] = [
    useWords(),
    useCommonWords(),
    useStandingWords(),
    useMay('tester'),
  ];
  const [replayed, setResult] = useState<Replayed & { count: number }>();
  const replaying = useAction(async (content: Case) => {
    change(content);
    driving?.onReplaying(true);
    try {
      setResult({ ...(await replay(id, content)), count: content.steps.length });
    } finally {
      driving?.onReplaying(false);
      // The replay is an entry too, and no part of the case.
      recording.replace(content, (await farm.explorations.get(id)).entry_count);
    }
  });
  const busy = replaying.isPending || (driving?.busy ?? false);
  const recording = useRecording(exploration, busy);
  const { data: content, stretchFrom: from } = recording;
  const { needed, known } = useNeededSecrets(content);
  const warnings = recording.warnings.filter(
    (warning) => !needed.some((name) => warning.includes(`secret ${name}.`)),
  );
  // Its verdict says nothing of steps that were recorded after it.
  const result = replayed?.count === content?.steps.length ? replayed : undefined;
  function change(next: Case | null): void {
    setResult(undefined);
    recording.replace(next);
  }

  const open = (title: string, children: ReactNode, size?: string): void =>
    void modals.open({ title, children, size });
  const explain = ({ needsTask, leftOut, reason }: Replayed): string =>
    needsTask ? words.needsTask : leftOut.length > 0 ? words.leftOut(leftOut.join(', ')) : reason;
  const small = { size: 'xs', variant: 'default', disabled: !content || busy } as const;
  return (
    <>
      {maySave && (
        <Group gap="xs">
          {driving && (
            <Button
              {...small}
              leftSection={<Play size={14} />}
              loading={replaying.isPending}
              onClick={() => content && replaying.mutate(content)}
            >
              {words.replay}
            </Button>
          )}
          <Button
            {...small}
            onClick={() =>
              content && open(common.edit, <EditForm content={content} onApply={change} />, 'xl')
            }
          >
            {common.edit}
          </Button>
          <MoreMenu label={words.more} size="input-xs" disabled={busy}>
            {driving && (
              <Menu.Item onClick={() => open(words.write, <RunForm leaseId={id} />, 'lg')}>
                {words.write}
              </Menu.Item>
            )}
            {driving && (
              <Menu.Item disabled={!content} onClick={() => change(null)}>
                {words.over}
              </Menu.Item>
            )}
            <Menu.Item
              disabled={!recording.reset}
              onClick={() => (setResult(undefined), recording.reset?.())}
            >
              {words.reset}
            </Menu.Item>
          </MoreMenu>
          <Button
            {...small}
            variant="filled"
            ml="auto"
            onClick={() =>
              content && open(words.save, <SaveForm explorationId={id} content={content} from={from} />, 'lg')
            }
          >
            {words.save}
          </Button>
        </Group>
      )}
      {content &&
        needed.map((name) => (
          <NeededSecret
            key={name}
            name={name}
            known={known}
            content={content}
            disabled={busy}
            onChange={change}
          />
        ))}
      {result && (
        <Alert
          p="xs"
          flex="none"
          styles={{ body: { gap: 0 } }}
          color={COLOURS[result.verdict]}
          title={words.replayed(standings[result.verdict])}
          className={classes.text}
        >
          {result.verdict === 'passed' ? undefined : explain(result)}
        </Alert>
      )}
      <Loaded query={recording}>
        {(whole) =>
          whole ? (
            <StepRows
              steps={whole.steps}
              receipts={result?.receipts}
              onChange={maySave && !busy ? (steps) => change({ ...whole, steps }) : undefined}
            />
          ) : (
            <Empty icon={MousePointerClick} title={words.none} hint={driving && words.noneHint} />
          )
        }
      </Loaded>
      {warnings.slice(0, 4).map((warning) => (
        <Text key={warning} size="xs" c="dimmed" className={classes.text}>
          {warning}
        </Text>
      ))}
    </>
  );
}
