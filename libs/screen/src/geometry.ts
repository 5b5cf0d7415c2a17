import type { Bounds, Point, Spot } from '#contracts';

/** Past the edge of any screen. */
export const FAR = 1_000_000;

export function overlaps(a: Bounds, b: Bounds): boolean {
  return a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
}

export function intersect(a: Bounds, b: Bounds): Bounds | undefined {
  const left = Math.max(a[0], b[0]);
  const top = Math.max(a[1], b[1]);
  const right = Math.min(a[2], b[2]);
  const bottom = Math.min(a[3], b[3]);
  return left < right && top < bottom ? [left, top, right, bottom] : undefined;
}

export function widthOf(bounds: Bounds): number {
  return bounds[2] - bounds[0];
}

export function heightOf(bounds: Bounds): number {
  return bounds[3] - bounds[1];
}

export function areaOf(bounds: Bounds): number {
  return widthOf(bounds) * heightOf(bounds);
}

export function centreOf(bounds: Bounds): Point {
  return [(bounds[0] + bounds[2]) >> 1, (bounds[1] + bounds[3]) >> 1];
}

/** Shares are of the bounds and stay inside them. Pixels count from the top left corner, and may leave them. */
export function pointIn(bounds: Bounds, [x, y]: Spot): Point {
  return [bounds[0] + offset(x, widthOf(bounds)), bounds[1] + offset(y, heightOf(bounds))];
}

function offset(place: number | string, length: number): number {
  if (typeof place === 'number') return place;
  return Math.max(0, Math.min(length - 1, Math.floor((length * Number.parseFloat(place)) / 100)));
}

export function holds(bounds: Bounds, [x, y]: Point): boolean {
  return x >= bounds[0] && x < bounds[2] && y >= bounds[1] && y < bounds[3];
}

export function sameBounds(a: Bounds, b: Bounds): boolean {
  return a[0] === b[0] && a[1] === b[1] && a[2] === b[2] && a[3] === b[3];
}

export function encloses(outer: Bounds, inner: Bounds): boolean {
  return outer[0] <= inner[0] && outer[1] <= inner[1] && outer[2] >= inner[2] && outer[3] >= inner[3];
}

const MAX_DEAD_ENDS = 16;

/** A large rectangle of `bounds` that none of the obstacles reaches, of at least that area. */
export function freePart(bounds: Bounds, obstacles: Bounds[], least: number = 1): Bounds | undefined {
  // The largest side of each obstacle is tried first. It may be the one that later obstacles fill.
  const untried = [{ free: bounds, next: 0 }];
  for (let deadEnds = 0; deadEnds < MAX_DEAD_ENDS;) {
    const trial = untried.pop();
    if (!trial) break;
    let { next } = trial;
    let cut: Bounds | undefined;
    while (!cut && next < obstacles.length) cut = intersect(trial.free, obstacles[next++] ?? bounds);
    if (!cut) return trial.free;
    const [left, top, right, bottom] = trial.free;
    const sides: Bounds[] = [
      [cut[2], top, right, bottom],
      [left, top, cut[0], bottom],
      [left, cut[3], right, bottom],
      [left, top, right, cut[1]],
    ];
    const roomy = sides.filter((side) => areaOf(side) >= least).sort((a, b) => areaOf(a) - areaOf(b));
    if (roomy.length === 0) deadEnds++;
    for (const free of roomy) untried.push({ free, next });
  }
  return undefined;
}
