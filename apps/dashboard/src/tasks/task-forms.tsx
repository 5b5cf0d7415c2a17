import { Checkbox, Group, Radio, Text, Textarea } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { notifications } from '@mantine/notifications';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import type { ReviewRequest, Trace } from '#contracts';
import { useDestination } from '../cases/destination.tsx';
import { farm } from '../farm/farm.ts';
import { BuildDialog } from '../kit/build-dialog.tsx';
import { FavouriteDialog } from '../kit/favourite-dialog.tsx';
import { FormDialog } from '../kit/form.tsx';
import { links } from '../kit/links.ts';
import { useStandingWords } from '../kit/standing.tsx';
import { useAction } from '../kit/use-action.tsx';
import { defineWords, useCommonWords } from '../kit/words.ts';

const useWords = defineWords({
  reviewAbout: [
    "Your verdict counts in batches, reports and history. The run's own is kept beside it.",
    '你的结论将用于批次、报告和历史统计，原始结果仍会保留。',
  ],
  verdict: ['Verdict', '结论'],
  reason: ['Reason', '原因'],
  effect: [
    'The task’s steps take the place of the case’s. Its name, tags and settings stay.',
    '本任务的步骤会取代用例原有的步骤，名称、标签和设置保持不变。',
  ],
  exact: ['Save the exact steps that it ran', '保存实际执行的精确步骤'],
  exactAbout: [
    'In the place of the words, so that the case needs no model.',
    '用精确步骤代替文字描述，运行时无需模型。',
  ],
});

interface Props {
  title: string;
  trace: Trace;
  onClose: () => void;
}

export function ReviewForm({ title, trace, onClose }: Props): ReactNode {
  const [words, common, standings] = [useWords(), useCommonWords(), useStandingWords()];
  const [verdict, setVerdict] = useState<ReviewRequest['verdict']>(
    trace.verdict === 'passed' ? 'passed' : 'failed',
  );
  const [reason, setReason] = useInputState('');
  const review = useAction(() => farm.review(trace.id, { verdict, reason }), {
    inPlace: true,
    onDone: onClose,
  });
  return (
    <FormDialog title={title} size="md" submit={common.save} action={review} onClose={onClose}>
      <Text size="sm" c="dimmed">
        {words.reviewAbout}
      </Text>
      <Radio.Group label={words.verdict} value={verdict} onChange={setVerdict}>
        <Group mt={4}>
          {(['passed', 'failed'] as const).map((each) => (
            <Radio key={each} value={each} label={standings[each]} />
          ))}
        </Group>
      </Radio.Group>
      <Textarea
        label={words.reason}
        required
        data-autofocus
        rows={3}
        maxLength={2000}
        value={reason}
        onChange={setReason}
      />
    </FormDialog>
  );
}

export function CaseForm({ title, trace, onClose }: Props): ReactNode {
  const [words, common, router] = [useWords(), useCommonWords(), useRouter()];
  const { name, branch, saved_case: saved } = trace;
  const { filing, fields } = useDestination({ name, branch, likely: saved?.id, effect: words.effect });
  const [exact, setExact] = useInputState(false);
  const save = useAction(() => farm.saveTask(trace.id, { ...filing, exact }), {
    inPlace: true,
    onDone: (revision) => {
      for (const message of revision.warnings)
        notifications.show({ message, color: 'yellow', autoClose: false });
      router.push(links.revision(revision));
    },
  });
  return (
    <FormDialog
      title={title}
      submit={common.save}
      action={save}
      ready={filing !== undefined}
      onClose={onClose}
    >
      {fields}
      {trace.taped && (
        <Checkbox label={words.exact} description={words.exactAbout} checked={exact} onChange={setExact} />
      )}
    </FormDialog>
  );
}

export function BuildForm({ trace: { id }, ...dialog }: Props): ReactNode {
  return <BuildDialog {...dialog} rerun={(request) => farm.rerun(id, request)} />;
}

export function FavouriteForm({ trace: { id, name }, ...dialog }: Props): ReactNode {
  return <FavouriteDialog {...dialog} suggested={name} of={{ from_task: id }} />;
}
