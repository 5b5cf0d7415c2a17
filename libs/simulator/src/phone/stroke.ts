export interface Point {
  x: number;
  y: number;
}

/** Where a finger is, `t` milliseconds after it came down. It moves in a straight line between samples. */
export interface Sample extends Point {
  t: number;
}
export type Stroke = [Sample, ...Sample[]];

export const SLOP_DP = 8;
export const LONG_PRESS_MS = 400;

export const endOf = (stroke: Stroke): Sample => stroke.at(-1) ?? stroke[0];
export const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

export function positionAt(stroke: Stroke, t: number): Sample {
  const before = stroke.findLast((sample) => sample.t <= t) ?? stroke[0];
  const after = stroke.find((sample) => sample.t > t) ?? before;
  const share = after.t > before.t ? Math.max(0, t - before.t) / (after.t - before.t) : 0;
  return { x: before.x + (after.x - before.x) * share, y: before.y + (after.y - before.y) * share, t };
}
