import { useDocumentVisibility } from '@mantine/hooks';
import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { StreamEvent } from '#client';
import { farm } from './farm.ts';

/** A busy farm sends many events a second, and each query is read again at most this often. */
const REFRESH_MS = 200;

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
      if (event.type === 'ready') void queries.invalidateQueries();
      if (event.type === 'devices') stale.add('devices');
      if (event.type === 'task') stale.add('tasks').add(`trace/${event.task.id}`);
      if (event.type === 'steps') stale.add(`trace/${event.task_id}`);
    };
    const timer = setInterval(() => {
      for (const name of stale) {
        const queryKey = name.split('/');
        // A read that is under way may have missed the news, so it stays stale until that one is back.
        if (queries.isFetching({ queryKey }) > 0) continue;
        stale.delete(name);
        void queries.invalidateQueries({ queryKey });
      }
    }, REFRESH_MS);
    const leave = new AbortController();
    farm.follow(hear, leave.signal).catch(() => queries.invalidateQueries({ queryKey: ['me'] }));
    return () => {
      clearInterval(timer);
      leave.abort();
    };
  }, [queries, visible]);
  return live;
}
