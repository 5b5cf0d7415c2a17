import { setTimeout } from 'node:timers/promises';

/** Waits, and on an abort throws the signal's own reason, which carries the verdict. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  if (ms > 0) await setTimeout(ms, undefined, { signal }).catch(() => undefined);
  signal.throwIfAborted();
}
