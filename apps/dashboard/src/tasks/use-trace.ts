import { useQuery, useQueryClient } from '@tanstack/react-query';
import { useMemo, useState } from 'react';
import type { ModelCall, Trace, TraceStep } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useFarmEvent } from '../farm/use-live.ts';

export type TracedAttempt = Trace['attempts'][number];

interface Read<Data> {
  data: Data | undefined;
  error: Error | null;
  refetch: () => unknown;
}

function merged(read: TraceStep[], streamed: TraceStep[]): TraceStep[] {
  const byIndex = new Map([...streamed, ...read].map((step) => [step.index, step]));
  return [...byIndex.values()].sort((a, b) => a.index - b.index);
}

/** A task's trace, which is read again only when the task itself changes. Its steps come from the stream. */
export function useTrace(id: string): Read<Trace> {
  const { data, error, refetch } = useQuery({
    queryKey: ['streamed-trace', id],
    queryFn: () => farm.trace(id),
  });
  // Apart from the query, so that a read which began before a step cannot drop it.
  const [streamed, setStreamed] = useState<Record<string, TraceStep[]>>({});
  useFarmEvent((event) => {
    if (event.type !== 'steps' || event.task_id !== id) return;
    setStreamed((all) => ({
      ...all,
      [event.attempt_id]: [...(all[event.attempt_id] ?? []), ...event.steps],
    }));
  });
  const trace = useMemo(
    () =>
      data && {
        ...data,
        attempts: data.attempts.map((each) => ({
          ...each,
          steps: merged(each.steps, streamed[each.id] ?? []),
        })),
      },
    [data, streamed],
  );
  return { data: trace, error, refetch };
}

const NO_CALLS: ModelCall[] = [];

/** Its requests to the model. Each is read once, since they are only ever added to. */
export function useModelCalls({ id, usage, attempts }: Trace): Read<ModelCall[]> {
  const queries = useQueryClient();
  const asked =
    usage.requests > 0 ||
    attempts.some(({ steps }) => steps.some(({ why, judgement, heal }) => why ?? judgement ?? heal));
  const { data, error, refetch } = useQuery({
    queryKey: ['trace', id, 'model-calls'],
    enabled: asked,
    queryFn: async ({ queryKey }) => {
      const known = queries.getQueryData<ModelCall[]>(queryKey) ?? [];
      return [...known, ...(await farm.allModelCalls(id, known.at(-1)?.number))];
    },
  });
  return { data: asked ? data : NO_CALLS, error, refetch };
}
