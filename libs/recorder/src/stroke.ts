import type { Bounds, Direction, Point, Spot } from '#contracts';
import { heightOf, type Screen, widthOf } from '#screen';
import type { Sample, Trail } from './raw/acts.ts';

/** Android's touch slop. */
const SLOP_DP = 8;

/** One finger's way over the display, in the pixels of a tree. */
export interface Stroke {
  from: Point;
  to: Point;
  ms: number;
  moved: boolean;
  /** How long it rested before it moved, and before it lifted. */
  holdMs: number;
  restMs: number;
  direction: Direction;
  /** Its way was much longer than the line between its ends. */
  curved: boolean;
}

export function rotationOf({ xml }: Screen): number {
  return Number(/<hierarchy[^>]*\srotation="([0-3])"/.exec(xml)?.[1] ?? 0);
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

export function directionOf(from: Point, to: Point): Direction {
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  return Math.abs(dx) > Math.abs(dy) ? (dx > 0 ? 'right' : 'left') : dy > 0 ? 'down' : 'up';
}

/** As Android's touch mapper turns a panel's coordinates. */
function pointOf({ u, v }: Sample, screen: Screen, rotation: number): Point {
  // oxfmt-ignore
  const [x, y] = ([[u, v], [v, 1 - u], [1 - u, 1 - v], [1 - v, u]][rotation] ?? [u, v]) as Point;
  const within = (share: number, size: number): number => (share === 1 ? size - 1 : Math.floor(share * size));
  return [within(x, screen.width), within(y, screen.height)];
}

export function strokeOf(trail: Trail, screen: Screen, scale: number): Stroke {
  const rotation = rotationOf(screen);
  const samples = trail.map((sample) => ({ point: pointOf(sample, screen, rotation), at: sample.at }));
  const first = { point: pointOf(trail[0], screen, rotation), at: trail[0].at };
  const last = samples.at(-1) ?? first;
  const [from, to] = [first.point, last.point];
  const awayFrom = (place: Point) => (sample: { point: Point }) =>
    distance(sample.point, place) > SLOP_DP * scale;
  const left = samples.find(awayFrom(from));
  const reach = samples.reduce(
    (most, { point }) => Math.max(most, distance(from, point) + distance(point, to)),
    0,
  );
  return {
    from,
    to,
    ms: last.at - first.at,
    moved: left !== undefined,
    holdMs: (left ?? last).at - first.at,
    restMs: last.at - (samples[samples.findLastIndex(awayFrom(to)) + 1] ?? last).at,
    direction: directionOf(from, to),
    curved: left !== undefined && reach > distance(from, to) * 1.3,
  };
}

export function sharesIn(bounds: Bounds, [x, y]: Point): Spot {
  const percent = (part: number, whole: number): string =>
    `${Number(Math.max(0, Math.min(100, (part / whole) * 100)).toFixed(1))}%`;
  return [percent(x - bounds[0], widthOf(bounds)), percent(y - bounds[1], heightOf(bounds))];
}
