import { type Bounds, describeValue, type Point, type Spot, type Target, type TouchTarget } from '#contracts';
import {
  aim,
  type Aim,
  appWindows,
  displayOf,
  type Element,
  holds,
  isInPath,
  pointIn,
  sameBounds,
  type Screen,
  uncoveredPart,
  windowsOver,
} from '#screen';
import type { Wait } from '../observer.ts';
import { StepFailure } from '../outcome.ts';
import type { StepRun } from '../step-run.ts';

/** Waits for one target that is still, uncovered and, unless it is only to be read, enabled. */
export function aiming(target: Target, anyState = false): Wait<Aim> {
  return {
    look: (screen) => aim(screen, target, { anyState }),
    agree: (earlier, later, screens) =>
      sameBounds(earlier.bounds, later.bounds) && !isInPath(later.point, ...screens),
    again: ({ bounds }, last) => 'point' in last && holds(bounds, last.point),
  };
}

/** Where to put a finger. `verb` completes "Waited 10 s for X to …". */
export async function touchPoint(run: StepRun, target: TouchTarget, verb: string): Promise<Point> {
  const { found } = run;
  if (Array.isArray(target)) {
    found.target = undefined;
    return (found.touch = onScreen(await run.settle(), target));
  }
  const { bounds, point } = await run.until(`${describeValue(target)} to ${verb}`, aiming(target));
  found.target = bounds;
  return (found.touch = point);
}

/** Places several targets on one and the same still screen. Only the first need be enabled. */
export async function touchPoints(run: StepRun, targets: TouchTarget[], verb: string): Promise<Point[]> {
  if (targets.every((target) => Array.isArray(target))) {
    const screen = await run.settle();
    return targets.map((spot) => onScreen(screen, spot));
  }
  return run.until<Point[]>(`${targets.map(describeValue).join(' and ')} to ${verb}`, {
    look: (screen) => {
      const points: Point[] = [];
      for (const [at, target] of targets.entries()) {
        const seen = Array.isArray(target)
          ? { value: { point: onScreen(screen, target) } }
          : aim(screen, target, { anyState: at > 0 });
        if ('why' in seen) return { why: () => `as for ${describeValue(target)}, ${seen.why()}` };
        points.push(seen.value.point);
      }
      return { value: points };
    },
    agree: (earlier, later) => earlier.join() === later.join(),
  });
}

export function onScreen(screen: Screen, spot: Spot): Point {
  const { width, height } = screen;
  const fits = spot.every((part, axis) => typeof part === 'string' || part < (axis === 0 ? width : height));
  if (fits) return pointIn(displayOf(screen), spot);
  throw new StepFailure(`${describeValue(spot)} is off the screen, which is ${width} by ${height}`);
}

/** The part of a container that is clear of the keyboard and the bars: a stroke over keys would type. */
export function touchableArea(screen: Screen, container: Element | undefined): Bounds | undefined {
  return container && uncoveredPart(container, windowsOver(screen, container));
}

/** Where a gesture goes: in the step's container, or else anywhere in the app. */
export async function gestureArea(run: StepRun): Promise<{ screen: Screen; area: Bounds }> {
  const { in: container } = run.step;
  const element =
    container === undefined
      ? undefined
      : (await run.until(describeValue(container), aiming(container))).element;
  const screen = (element && run.stage.observer.lastSeen) ?? (await run.settle());
  const area = touchableArea(screen, element ?? appWindows(screen)[0]?.elements[0]);
  if (!area) throw new StepFailure('It is covered, so there is nowhere to touch');
  run.found.target = element && area;
  return { screen, area };
}
