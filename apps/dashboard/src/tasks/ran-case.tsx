import { Button, Code, Modal, Stack } from '@mantine/core';
import { Download } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import type { Trace } from '#contracts';
import { editableText } from '../cases/editable-text.ts';
import { useCaseWords } from '../cases/words.ts';
import { saveBlob } from '../kit/save-blob.ts';

interface Props {
  title: string;
  trace: Trace;
  onClose: () => void;
}

/** What a task was given, with its settings and variables. One that had no attempt has nothing else to show. */
export function RanCase({ title, trace: { number, case: source }, onClose }: Props): ReactNode {
  const words = useCaseWords();
  const text = useMemo(() => editableText(source), [source]);
  return (
    <Modal opened title={title} size="xl" onClose={onClose}>
      <Stack gap="sm">
        <Code block role="group" aria-label={words.case} tabIndex={0} mah="60vh">
          {text}
        </Code>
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
