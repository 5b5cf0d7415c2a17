import { Button } from '@mantine/core';
import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Decision, Patch } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useAskNote } from '../kit/ask-text.tsx';
import { useAction } from '../kit/use-action.tsx';
import { defineWords } from '../kit/words.ts';

const useWords = defineWords({
  accept: ['Accept', '接受'],
  force: ['Accept without proof', '不经验证直接接受'],
  forceHint: [
    'No replay has shown that the new steps work. This takes them into every case that has this change open.',
    '还没有回放证明新步骤可行。此操作会把它们写入所有含此待处理改动的用例。',
  ],
  reject: ['Reject', '拒绝'],
  rejectHint: [
    'The change is a fault of the app. Every case that has it fails at this step from now on, until the app is mended or the patch is reopened.',
    '表示这个变化是应用的缺陷。此后所有含此改动的用例都会在该步骤失败，直到应用修复或补丁被重新打开。',
  ],
  reopen: ['Reopen', '重新打开'],
});

export function Decide({ patch, onDone }: { patch: Patch; onDone: (decision: Decision) => void }): ReactNode {
  const [words, askNote] = [useWords(), useAskNote()];
  const { id, state } = patch;
  const accept = useAction(() => farm.patches.accept(id), { onDone });
  const reopen = useAction(() => farm.patches.reopen(id), { onDone });
  const ask = (kind: 'force' | 'reject'): void =>
    askNote({ title: words[kind], hint: words[`${kind}Hint`] }, async (note) => {
      onDone(
        await (kind === 'force'
          ? farm.patches.accept(id, { note, force: true })
          : farm.patches.reject(id, { note })),
      );
    });
  return (
    <>
      {state === 'rejected' && (
        <Button variant="default" loading={reopen.isPending} onClick={() => reopen.mutate()}>
          {words.reopen}
        </Button>
      )}
      {(state === 'open' || (state === 'accepted' && patch.needs_file)) && (
        <Button variant="default" onClick={() => ask('reject')}>
          {words.reject}
        </Button>
      )}
      {state === 'open' &&
        (patch.proof?.state === 'passed' ? (
          <Button
            leftSection={<Check size={16} />}
            loading={accept.isPending}
            onClick={() => accept.mutate()}
          >
            {words.accept}
          </Button>
        ) : (
          <Button variant="default" onClick={() => ask('force')}>
            {words.force}
          </Button>
        ))}
    </>
  );
}
