import type { Attempt } from './task.ts';

export const DAY_MS = 86_400_000;

/** From dispatch to verdict; 0 while it runs. */
export function durationOf({ created_at: from, finished_at: to }: Attempt): number {
  return to === null ? 0 : Date.parse(to) - Date.parse(from);
}

export function describeDuration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${Number((ms / 1000).toFixed(1))} s`;
}
