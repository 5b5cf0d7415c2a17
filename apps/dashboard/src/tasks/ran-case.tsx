import { Button, Code, Modal, Stack, Text } from '@mantine/core';
import { Download } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import type { Trace } from '#contracts';
import { editableText } from '../cases/editable-text.ts';
import { useCaseWords } from '../cases/words.ts';
import { saveBlob } from '../kit/save-blob.ts';
import { defineWords } from '../kit/words.ts';

const useWords = defineWords({
  passed: [
    "The variables are the case's own. Values that were passed to the task outrank them, and are not shown.",
    '这里的变量是用例自带的。提交任务时传入的值优先于它们，且不在此显示。',
  ],
});

interface Props {
  title: string;
  trace: Trace;
  onClose: () => void;
}

/** A task's case, with its settings. One that had no attempt has nothing else to show. */
export function RanCase({ title, trace: { number, case: source }, onClose }: Props): ReactNode {
  const [words, own] = [useCaseWords(), useWords()];
  const text = useMemo(() => editableText(source), [source]);
  return (
    <Modal opened title={title} size="xl" onClose={onClose}>
      <Stack gap="sm">
        <Code block role="group" aria-label={words.case} tabIndex={0} mah="60vh">
          {text}
        </Code>
        <Text size="sm" c="dimmed">
          {own.passed}
        </Text>
        <Button
          ml="auto"
          variant="default"
          leftSection={<Download size={16} />}
          onClick={() => saveBlob(new Blob([text]), `task-${number}.yaml`)}
        >
          {words.download}
        </Button>
      </Stack>
    </Modal>
  );
}
