import { Button, Group, Loader, Paper, Text } from '@mantine/core';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCaseWords } from '../cases/words.ts';
import { defineWords } from '../kit/words.ts';

const useWords = defineWords({
  import: [(count: string) => `Import ${count}`, (count: string) => `导入 ${count}`],
  another: ['Choose the file again', '重新选择文件'],
  reading: ['Reading', '正在读取'],
});

interface Props {
  icon: LucideIcon;
  name: string;
  cases: number;
  reading: boolean;
  ready: boolean;
  save: { isPending: boolean; mutate: () => void };
  onChooseAgain: () => void;
}

/** What has been chosen, and the button that imports it. */
export function ImportBar({
  icon: Icon,
  name,
  cases,
  reading,
  ready,
  save,
  onChooseAgain,
}: Props): ReactNode {
  const [words, shared] = [useWords(), useCaseWords()];
  return (
    <Paper p="sm">
      <Group gap="xs">
        <Icon size={20} />
        <Text fw={600} flex="1 1 200px" style={{ overflowWrap: 'anywhere' }}>
          {name}
        </Text>
        {reading && <Loader size="sm" role="status" aria-label={words.reading} data-loading />}
        <Button variant="default" onClick={onChooseAgain}>
          {words.another}
        </Button>
        <Button disabled={reading || !ready} loading={save.isPending} onClick={() => save.mutate()}>
          {words.import(shared.count(cases))}
        </Button>
      </Group>
    </Paper>
  );
}
