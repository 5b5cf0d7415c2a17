import { describeDuration } from '#contracts';
import type { Control } from './device.ts';
import { Halt } from './outcome.ts';

/** A control that also ends with the signal. */
export function narrowed(control: Control, also: AbortSignal): Control {
  const signal = AbortSignal.any([control.signal, also]);
  const permit = (): void => {
    control.permit();
    signal.throwIfAborted();
  };
  return { signal, permit };
}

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
  const limited = narrowed(control, limit.signal);
  const { signal } = limited;
  try {
    limited.permit();
    return await work(limited);
  } catch (error) {
    // Whatever broke once control had ended, the end is the cause.
    throw signal.aborted ? signal.reason : error;
  } finally {
    clearTimeout(timer);
  }
}
