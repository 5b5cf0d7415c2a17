import { type Control, type Crash, DeviceFault } from './device.ts';
import { Halt } from './outcome.ts';
import type { Stage } from './stage.ts';
import { narrowed } from './time-limit.ts';

/** The app under test has crashed or hung. */
export class AppCrash extends Halt {
  readonly log: string;

  constructor({ kind, app, cause, log }: Crash) {
    super('failed', `${app} ${kind === 'anr' ? 'stopped responding' : 'crashed'}: ${cause}`);
    this.log = log;
  }
}

/** Runs the work under a control that also ends when an app under test crashes. */
export async function withCrashWatch<Result>(
  { device, watched }: Stage,
  control: Control,
  work: (watching: Control) => Promise<Result>,
): Promise<Result> {
  const crashed = new AbortController();
  const unwatch = device.watchCrashes((news) => {
    if (news instanceof DeviceFault) crashed.abort(news);
    else if (watched.has(news.app)) crashed.abort(new AppCrash(news));
  });
  return work(narrowed(control, crashed.signal)).finally(unwatch);
}
