import type { TouchTarget } from '#contracts';
import { pause } from '../pause.ts';
import type { StepRun } from '../step-run.ts';
import { touchPoint } from './aim.ts';

/** Android's own threshold is 400 ms, or up to 1.5 s by an accessibility setting. */
const LONG_PRESS_MS = 800;

export async function tap(run: StepRun, target: TouchTarget): Promise<void> {
  const { times, delay_ms: delayMs = 0 } = run.step;
  const { observer } = run.stage;
  if (times !== undefined) run.found.completed_taps = 0;
  for (let done = 0; done < (times ?? 1); done++) {
    if (done > 0) {
      // The author wants the same target again, so there is no next page to wait for.
      observer.trustLastInput();
      await pause(delayMs, run.signal);
    }
    await run.act({ kind: 'tap', point: await touchPoint(run, target, 'tap') });
    if (times !== undefined) run.found.completed_taps = done + 1;
  }
}

export async function doubleTap(run: StepRun, target: TouchTarget): Promise<void> {
  await run.act({ kind: 'double_tap', point: await touchPoint(run, target, 'tap twice') });
}

export async function longPress(run: StepRun, target: TouchTarget): Promise<void> {
  const point = await touchPoint(run, target, 'press');
  await run.act({ kind: 'long_press', point, ms: run.step.hold_ms ?? LONG_PRESS_MS });
}
