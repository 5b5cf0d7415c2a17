import { Button } from '@mantine/core';
import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Empty } from './loaded.tsx';
import { defineWords } from './words.ts';

const useWords = defineWords({ clear: ['Clear the filters', '清除筛选'] });

/** In the place of a list that its filters have emptied. */
export function NoMatch({ title, onClear }: { title: string; onClear: () => unknown }): ReactNode {
  return (
    <Empty icon={SearchX} title={title}>
      <Button variant="default" onClick={() => void onClear()}>
        {useWords().clear}
      </Button>
    </Empty>
  );
}
