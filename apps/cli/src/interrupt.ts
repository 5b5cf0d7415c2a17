import { once } from 'node:events';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Aborts at the first Ctrl-C or stop signal, so that a command can tidy up. A second one ends it at once. */
export function interruption(): AbortSignal {
  const first = new AbortController();
  abortInTurn([first]);
  return first.signal;
}

/** Each Ctrl-C or stop signal aborts the next of these. One more ends the process. */
export function abortInTurn(stages: AbortController[]): void {
  const onSignal = (): void => (stages.find(({ signal }) => !signal.aborted) ?? process.exit(130)).abort();
  for (const signal of SIGNALS) process.on(signal, onSignal);
}

/** CI and npx may deliver one signal twice, which must not leave the batch running. Winding down takes seconds. */
export function cancellation(): AbortSignal {
  const cancelled = new AbortController();
  for (const signal of SIGNALS) process.on(signal, () => cancelled.abort());
  return cancelled.signal;
}

export async function aborted(signal: AbortSignal): Promise<undefined> {
  if (!signal.aborted) await once(signal, 'abort');
}
