// Every view's address. The dashboard is plain files, so what it shows is named in the query.
import { type CaseDetail, MAIN_LINE } from '#contracts';

function at(path: string, query: Record<string, string | number | undefined>): string {
  const given = Object.entries(query).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, String(value)]],
  );
  const page = path ? `/${path}/` : '/';
  return given.length > 0 ? `${page}?${new URLSearchParams(given).toString()}` : page;
}

export const links = {
  overview: (of: { case?: string; branch?: string; device?: string }): string => at('', of),
  task: (id: string, more: { attempt?: number; step?: number } = {}): string => at('task', { id, ...more }),
  tasks: (
    filter: Partial<
      Record<
        'text' | 'verdict' | 'case' | 'folder' | 'branch' | 'batch' | 'device' | 'cause' | 'since' | 'until',
        string
      >
    > = {},
  ): string => at('tasks', filter),
  run: (
    start: {
      case?: string;
      branch?: string;
      version?: number;
      device?: string;
      goal?: string;
      build?: string;
    } = {},
  ): string => at('run', start),
  device: (id: string): string => at('device', { id }),
  exploration: (id: string): string => at('exploration', { id }),
  case: (
    id: string,
    more: { version?: number; branch?: string; tab?: 'edit' | 'versions'; to?: number } = {},
  ): string => at('case', { id, ...more }),
  /** A case as it has just been saved: for a later version, what has changed. */
  revision: ({ id, version: { number, branch, parent } }: CaseDetail): string =>
    at('case', {
      id,
      branch: branch === MAIN_LINE ? undefined : branch,
      ...(parent !== null && { tab: 'versions', to: number }),
    }),
  newCase: (folder?: string): string => at('case', { folder }),
  cases: (filter: { folder?: string; tag?: string; branch?: string; state?: string } = {}): string =>
    at('cases', filter),
  favourite: (name?: string): string => at('favourites', { name }),
  patch: (id: string | number): string => at('patch', { id }),
  batch: (id: string): string => at('batch', { id }),
  reports: (of: { task_id?: string; batch_id?: string } = {}): string => at('reports', of),
  schedule: (name?: string): string => at('schedule', { name }),
  editSchedule: (name: string): string => at('schedule', { name, edit: 'true' }),
  deliveries: (batch: number): string => at('settings/notifications', { batch }),
  diagnosis: (device?: string): string => at('settings/diagnosis', { device }),
  addSecret: (name: string, project: string): string => at('settings/secrets', { add: name, project }),
  newBatch: (
    of: {
      sheet?: string;
      branch?: string;
      folder?: string;
      tag?: string;
      cases?: string;
      build?: string;
    } = {},
  ): string => at('batches/new', of),
};

/** An address with this host works only on the machine that has it. */
export function isLoopback(hostname: string): boolean {
  return /^(?:localhost|127\.[\d.]+|\[::1\])$/.test(hostname);
}
