import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/** A file about a process, on Linux. It is empty once the process has gone, which may be at any moment. */
export function procFile(pid: number | string, name: string) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

/** A zombie has ended, though it still has an id. */
export function runs(pid: string) {
  const state =
    process.platform === 'linux'
      ? /\) (\w)/.exec(procFile(pid, 'stat'))?.[1]
      : spawnSync('ps', ['-o', 'state=', '-p', pid], { encoding: 'utf8' }).stdout.trim();
  return Boolean(state) && !String(state).startsWith('Z');
}
