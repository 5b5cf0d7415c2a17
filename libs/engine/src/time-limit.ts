import { describeDuration } from '#contracts';
import type { Control } from './device.ts';
import { Halt } from './outcome.ts';

/** Runs the work under a control that also ends after `ms`. `what` completes "… may take at most 60 s". */
export async function withTimeLimit<Result>(
  control: Control,
  ms: number,
  what: string,
  work: (limited: Control) => Promise<Result>,
): Promise<Result> {
  const limit = new AbortController();
  const timer = setTimeout(
    () => limit.abort(new Halt('blocked', `${what} may take at most ${describeDuration(ms)}`)),
    ms,
  );
  const signal = AbortSignal.any([control.signal, limit.signal]);
  const permit = (): void => {
    control.permit();
    signal.throwIfAborted();
  };
  try {
    permit();
    return await work({ signal, permit });
  } catch (error) {
    // Whatever broke once control had ended, the end is the cause.
    throw signal.aborted ? signal.reason : error;
  } finally {
    clearTimeout(timer);
  }
}
