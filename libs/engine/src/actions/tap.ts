import { describeValue, type Point, type TouchTarget } from '#contracts';
import { aim, holds, sameBounds, type Screen } from '#screen';
import { StepFailure } from '../outcome.ts';
import type { StepRun } from '../step-run.ts';

export async function tap(run: StepRun, target: TouchTarget): Promise<void> {
  if (Array.isArray(target)) {
    requireOnScreen(await run.settle(), target);
    run.target = undefined;
    run.touch = target;
  } else {
    const { bounds, point } = await run.until({
      what: `${describeValue(target)} to tap`,
      look: (screen) => aim(screen, target),
      agree: (earlier, later) => sameBounds(earlier.bounds, later.bounds),
    });
    run.target = bounds;
    run.touch = point;
  }
  await run.act({ kind: 'tap', point: run.touch });
}

export function requireOnScreen({ width, height }: Screen, point: Point): void {
  if (holds([0, 0, width, height], point)) return;
  throw new StepFailure(`${describeValue(point)} is off the screen, which is ${width} by ${height}`);
}
