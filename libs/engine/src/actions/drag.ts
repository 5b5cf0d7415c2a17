import type { ActionValues, Point } from '#contracts';
import { holds } from '#screen';
import { Halt, StepFailure } from '../outcome.ts';
import type { StepRun } from '../step-run.ts';
import { touchPoints } from './aim.ts';

const DRAG_MS = 600;

async function send(run: StepRun, from: Point, to: Point): Promise<void> {
  run.found.touch = from;
  await run.act({ kind: 'drag', from, to, holdMs: run.step.hold_ms ?? 0, ms: run.step.swipe_ms ?? DRAG_MS });
}

export async function drag(run: StepRun, { from, to }: ActionValues['drag']): Promise<void> {
  const [start, end] = (await touchPoints(run, [from, to], 'drag between')) as [Point, Point];
  await send(run, start, end);
}

/** A number, or a time in seconds. Two parts are hours and minutes. */
export function numberOf(reading: number | string): number {
  const parts = String(reading).split(':').map(Number);
  const [first = NaN, minutes, seconds = 0] = parts;
  return minutes === undefined ? first : first * 3600 + minutes * 60 + seconds;
}

export async function dragScale(
  run: StepRun,
  { ticks, from, to, moves }: ActionValues['drag_scale'],
): Promise<void> {
  const [one, other] = ticks.map(({ value }) => numberOf(value)) as [number, number];
  const [a, b] = (await touchPoints(run, [ticks[0].at, ticks[1].at], 'measure by')) as [Point, Point];
  if (one === other || a.join() === b.join())
    throw new Halt('blocked', 'The two ticks need different values and different places');

  const pointOf = (reading: number | string): Point => {
    const share = (numberOf(reading) - one) / (other - one);
    return [Math.round(a[0] + (b[0] - a[0]) * share), Math.round(a[1] + (b[1] - a[1]) * share)];
  };
  // Under a fixed pointer, it is the wanted value that has to come to where the pointer is.
  const [start, end] = moves === 'scale' ? [pointOf(to), pointOf(from)] : [pointOf(from), pointOf(to)];
  const { width = 0, height = 0 } = run.stage.observer.lastSeen ?? {};
  const outside = [start, end].find((point) => !holds([0, 0, width, height], point));
  if (outside)
    throw new StepFailure(
      `By these ticks the drag reaches [${outside.join(', ')}], off the screen. Drag a shorter way`,
    );
  if (start.join() === end.join()) return void run.notes.add('The two values are less than a pixel apart');
  const perUnit = Math.hypot(b[0] - a[0], b[1] - a[1]) / Math.abs(other - one);
  run.notes.add(
    `From [${start.join(', ')}] to [${end.join(', ')}], at ${Number(perUnit.toPrecision(4))} px a unit`,
  );
  await send(run, start, end);
}
