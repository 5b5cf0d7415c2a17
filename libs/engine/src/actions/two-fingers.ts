import type { Point } from '#contracts';
import { centreOf, heightOf, widthOf } from '#screen';
import type { StepRun } from '../step-run.ts';
import { gestureArea } from './aim.ts';

const GESTURE_MS = 600;
/** How far a finger goes from the middle, as a share of the container's shorter side. */
const REACH = 0.4;
const DEGREES_A_SEGMENT = 12;

/** Two fingers opposite each other. Each place is a share of the reach, and an angle in degrees. */
async function twoFingers(run: StepRun, places: [reach: number, angle: number][]): Promise<void> {
  const { area } = await gestureArea(run);
  const [x, y] = (run.found.touch = centreOf(area));
  const radius = Math.min(widthOf(area), heightOf(area)) * REACH;
  const fingers = [0, 180].map((side) =>
    places.map(([reach, angle]): Point => {
      const radians = ((angle + side) * Math.PI) / 180;
      return [
        Math.round(x + Math.cos(radians) * radius * reach),
        Math.round(y + Math.sin(radians) * radius * reach),
      ];
    }),
  );
  await run.act({ kind: 'gesture', fingers, ms: run.step.swipe_ms ?? GESTURE_MS });
}

export function pinch(run: StepRun, scale: number): Promise<void> {
  const [start, end] = scale > 1 ? [1 / scale, 1] : [1, scale];
  return twoFingers(run, [
    [start, 45],
    [end, 45],
  ]);
}

export function rotate(run: StepRun, degrees: number): Promise<void> {
  const segments = Math.max(1, Math.ceil(Math.abs(degrees) / DEGREES_A_SEGMENT));
  return twoFingers(
    run,
    Array.from({ length: segments + 1 }, (_, at) => [0.75, 45 + (degrees * at) / segments]),
  );
}
