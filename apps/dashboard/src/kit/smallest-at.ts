import type { Bounds } from '#contracts';

/** The smallest of those under a point, and of equals the one that is drawn last. */
export function smallestAt<Box extends { bounds: Bounds }>(
  boxes: Box[],
  x: number,
  y: number,
): Box | undefined {
  const area = ({ bounds: [left, top, right, bottom] }: Box): number => (right - left) * (bottom - top);
  return boxes
    .filter(({ bounds: [left, top, right, bottom] }) => x >= left && x < right && y >= top && y < bottom)
    .sort((a, b) => area(b) - area(a))
    .at(-1);
}
