// What processes use, as Linux tells it.
import { procFile } from '../../tests/support/processes.ts';
import type { Lab } from './lab.ts';

const TICK_MS = 10;

export function childrenOf(pid: number): number[] {
  return procFile(pid, `task/${pid}/children`).split(' ').filter(Boolean).map(Number);
}

/** With its children's, since PostgreSQL works in those. */
export function cpuMs(pid: number): number {
  const fields = procFile(pid, 'stat').split(') ')[1]?.split(' ') ?? [];
  const ticks = fields.slice(11, 15).reduce((sum, each) => sum + Number(each), 0);
  return childrenOf(pid).reduce((sum, child) => sum + cpuMs(child), ticks * TICK_MS);
}

/** In millions of bytes: the resident set now, or at its highest. */
export function memoryMb(pid: number, which: 'VmRSS' | 'VmHWM' = 'VmRSS'): number {
  const kib = new RegExp(`${which}:\\s*(\\d+)`).exec(procFile(pid, 'status'))?.[1];
  return (Number(kib) * 1024) / 1e6;
}

/** Gives the way to read the CPU time of each part of the lab since this call, in milliseconds. */
export function meterCpu({
  hosts,
  replicas,
  services: { servers },
}: Lab): () => [part: string, ms: number][] {
  const parts = Object.entries({
    'Device agents': hosts.map(({ agent }) => agent.pid),
    API: replicas.map(({ pid }) => pid),
    PostgreSQL: [servers.postgres.pid],
    Redis: [servers.redis.pid],
    MinIO: [servers.minio.pid],
    adb: hosts.flatMap(({ rack }) => rack.adbPid ?? []),
    'The simulator': hosts.map(({ rack }) => rack.pid),
  });
  const read = (): number[] => parts.map(([, pids]) => pids.reduce((sum, pid) => sum + cpuMs(pid), 0));
  const before = read();
  return () => read().map((ms, at) => [parts[at]?.[0] ?? '', ms - (before[at] ?? 0)]);
}
