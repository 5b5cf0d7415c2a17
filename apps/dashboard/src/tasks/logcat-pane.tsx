import { SegmentedControl, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { ScrollText } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { TraceStep } from '#contracts';
import { farm } from '../farm/farm.ts';
import { readOnce } from '../farm/queries.ts';
import { Empty, Loaded } from '../kit/loaded.tsx';
import { LogView } from '../kit/log-view.tsx';
import { defineWords } from '../kit/words.ts';
import { hasRun } from './reading.ts';
import classes from './trace.module.css';
import type { TracedAttempt } from './use-trace.ts';

const useWords = defineWords({
  later: ['The log comes when the attempt ends', '日志在本次尝试结束后生成'],
  none: ['There is no log', '没有日志'],
  step: ['This step', '本步骤'],
  whole: ['Whole attempt', '全部'],
});

export function LogcatPane({
  attempt,
  step,
}: {
  attempt: TracedAttempt;
  step: TraceStep | undefined;
}): ReactNode {
  const words = useWords();
  const [scope, setScope] = useState('step');
  const index = scope === 'step' ? step?.index : undefined;
  const unrun = scope === 'step' && step !== undefined && !hasRun(step);
  const query = useQuery({
    queryKey: ['logcat', attempt.id, index],
    queryFn: () => (unrun ? '' : farm.recordings.logcat(attempt.id, { step: index })),
    enabled: attempt.logcat_url !== null,
    staleTime: readOnce,
  });
  const lines = useMemo(() => (query.data ?? '').split('\n').filter(Boolean), [query.data]);
  if (attempt.logcat_url === null)
    return (
      <Empty
        icon={ScrollText}
        title={attempt.verdict ? words.none : words.later}
        hint={attempt.logcat_note}
      />
    );
  return (
    <div className={classes.column}>
      <LogView
        lines={lines}
        instead={query.data === undefined ? <Loaded query={query}>{() => null}</Loaded> : undefined}
      >
        <SegmentedControl
          size="xs"
          value={scope}
          onChange={setScope}
          data={[
            { value: 'step', label: words.step },
            { value: 'whole', label: words.whole },
          ]}
        />
      </LogView>
      {attempt.logcat_note && (
        <Text size="xs" c="dimmed">
          {attempt.logcat_note}
        </Text>
      )}
    </div>
  );
}
