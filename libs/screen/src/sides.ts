import type { Bounds } from '#contracts';
import { BoxTree } from './box-tree.ts';
import { centreOf, FAR, overlaps } from './geometry.ts';
import type { Element } from './screen.ts';
import { rowOf } from './state.ts';

export const SIDES = ['below', 'above', 'left_of', 'right_of'] as const;
export type Side = (typeof SIDES)[number];

/** Those on that side of any of the anchors. */
export function onSide(elements: Element[], side: Side, anchors: Element[]): Element[] {
  const zones = new BoxTree(anchors, (anchor) => zoneOf(anchor, side));
  return elements.filter((element) => zones.some(midline(element, side)));
}

/** For each anchor, the nearest on that side of it, or all that tie. */
export function nearestOnSide(elements: Element[], side: Side, anchors: Element[]): Element[] {
  const lines = new BoxTree(elements, (element) => midline(element, side));
  const nearest = new Set<Element>();
  for (const anchor of anchors) {
    const zone = zoneOf(anchor, side);
    const found = lines.nearest((box) => (overlaps(box, zone) ? gap(box, side, anchor.bounds) : Infinity));
    for (const element of found) nearest.add(element);
  }
  return elements.filter((element) => nearest.has(element));
}

function isBeside(side: Side): boolean {
  return side === 'left_of' || side === 'right_of';
}

/** An element is on the side where its middle is. */
function midline({ bounds }: Element, side: Side): Bounds {
  const [x, y] = centreOf(bounds);
  return isBeside(side) ? [x, bounds[1], x + 1, bounds[3]] : [bounds[0], y, bounds[2], y + 1];
}

function zoneOf(anchor: Element, side: Side): Bounds {
  const [left, top, right, bottom] = anchor.bounds;
  if (side === 'below') return [-FAR, bottom, FAR, FAR];
  if (side === 'above') return [-FAR, -FAR, FAR, top + 1];
  // Beside means in the same row, so that a row that lacks its button never lends the next row's.
  const row = rowOf(anchor).bounds;
  return side === 'right_of' ? [right, row[1], FAR, row[3]] : [-FAR, row[1], left + 1, row[3]];
}

function gap(box: Bounds, side: Side, anchor: Bounds): number {
  const across = Math.max(0, box[0] - anchor[2], anchor[0] - box[2]);
  return isBeside(side) ? across : across + Math.max(0, box[1] - anchor[3], anchor[1] - box[3]);
}
