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

/** Runs something for which the clock stands still. */
export type Untimed = (work: () => Promise<void>) => Promise<void>;

/** Runs the work under a control that also ends after `ms`. `what` completes "… may take at most 60 s". */
export async function withTimeLimit<Result>(
  control: Control,
  ms: number,
  what: string,
  work: (limited: Control, untimed: Untimed) => Promise<Result>,
): Promise<Result> {
  const limit = new AbortController();
  const end = (): void =>
    limit.abort(new Halt('blocked', `${what} may take at most ${describeDuration(ms)}`));
  let [timer, due] = [setTimeout(end, ms), performance.now() + ms];
  const untimed: Untimed = async (aside) => {
    const left = due - performance.now();
    clearTimeout(timer);
    await aside().finally(() => ([timer, due] = [setTimeout(end, left), performance.now() + left]));
  };
  const limited = narrowed(control, limit.signal);
  const { signal } = limited;
  try {
    limited.permit();
    return await work(limited, untimed);
  } catch (error) {
    // Whatever broke once control had ended, the end is the cause.
    throw signal.aborted ? signal.reason : error;
  } finally {
    clearTimeout(timer);
  }
}
