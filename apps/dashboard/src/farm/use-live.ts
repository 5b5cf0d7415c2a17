import { useDocumentVisibility } from '@mantine/hooks';
import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useState } from 'react';
import type { StreamEvent } from '#client';
import { farm } from './farm.ts';

/** A busy farm sends many events a second. A query is read again at most this often, by the first part of its key. */
const REFRESH_MS: Record<string, number> = {
  history: 10_000,
  inbox: 3000,
  queue: 1000,
  batch: 1000,
  batches: 1000,
  tasks: 1000,
};
const TICK_MS = 200;

const listeners = new Set<(event: StreamEvent) => void>();

/** The starts of the keys of the queries that an event outdates, with a slash between their parts. */
function outdatedBy(event: StreamEvent): string[] {
  switch (event.type) {
    case 'devices':
      return ['devices', 'exploration'];
    case 'task': {
      const ended = event.task.verdict === null ? [] : ['history', 'inbox'];
      return ['tasks', 'queue', `trace/${event.task.id}`, `streamed-trace/${event.task.id}`, ...ended];
    }
    case 'exploration':
      return ['exploration', `stretch/${event.id}`];
    case 'steps':
      return [`trace/${event.task_id}`];
    case 'batch':
      return ['batches', 'queue', `batch/${event.batch.id}`];
    default:
      return [];
  }
}

/** For a view that takes events in by itself, since its query is too large to read again each time. */
export function useFarmEvent(listener: (event: StreamEvent) => void): void {
  const hear = useEffectEvent(listener);
  useEffect(() => {
    const own = (event: StreamEvent): void => hear(event);
    listeners.add(own);
    return () => void listeners.delete(own);
  }, []);
}

/** Keeps every query on the page up to date. Tells whether the farm is in touch. */
export function useLive(): boolean {
  const queries = useQueryClient();
  const [live, setLive] = useState(true);
  // A browser allows six connections to a farm, so a hidden tab gives its stream back.
  const visible = useDocumentVisibility() === 'visible';

  useEffect(() => {
    if (!visible) return undefined;
    const stale = new Set<string>();
    const hear = (event: StreamEvent): void => {
      setLive(event.type !== 'disconnected');
      // What is being read may predate the stream, so it is read again afterwards, and not cut off.
      if (event.type === 'ready')
        for (const { queryKey } of queries.getQueryCache().getAll()) stale.add(String(queryKey[0]));
      for (const name of outdatedBy(event)) stale.add(name);
      for (const listener of listeners) listener(event);
    };
    const readAt = new Map<string, number>();
    const timer = setInterval(() => {
      for (const name of stale) {
        const queryKey = name.split('/');
        const restMs = REFRESH_MS[queryKey[0] ?? ''];
        // A read that is under way may have missed the news, so it stays stale until that one is back.
        if (queries.isFetching({ queryKey }) > 0 || Date.now() < (readAt.get(name) ?? 0) + (restMs ?? 0))
          continue;
        stale.delete(name);
        if (restMs) readAt.set(name, Date.now());
        void queries.invalidateQueries({ queryKey });
      }
    }, TICK_MS);
    const leave = new AbortController();
    farm.follow(hear, leave.signal).catch(() => queries.invalidateQueries({ queryKey: ['me'] }));
    return () => {
      clearInterval(timer);
      leave.abort();
    };
  }, [queries, visible]);
  return live;
}
