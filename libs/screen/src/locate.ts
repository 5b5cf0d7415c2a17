import type { Bounds, Point, Target } from '#contracts';
import { clickablesIn, type Cover, coversOf, uncoveredPart, windowsOver } from './cover.ts';
import { describeCover, describeElement, nearMatches } from './describe.ts';
import { centreOf, holds } from './geometry.ts';
import { distinct, isEnabled, matches, type Matching, pick } from './match.ts';
import { type Element, ownerOf, type Screen } from './screen.ts';

/** What one look at a screen found, or why it found nothing. The reason is worded only if it is needed. */
export type Sighting<Value> = { value: Value } | { why: () => string };

export interface Aim {
  element: Element;
  bounds: Bounds;
  point: Point;
}

/** The matches that are in the view, whether or not something lies over them. */
export function present(screen: Screen, target: Target, matching: Matching): Element[] {
  return pick(distinct(matches(screen, target, matching)), target);
}

/** A match that a person could see. */
export function sight(screen: Screen, target: Target, matching: Matching): Sighting<Element> {
  const found = present(screen, target, matching);
  const seen = found.find((element) => uncoveredPart(element, windowsOver(screen, element)));
  if (seen) return { value: seen };
  const hidden = found[0];
  return { why: () => (hidden ? coveredReason(windowsOver(screen, hidden)) : missingReason(screen, target)) };
}

/** Where to touch the one element that the target means, if that can be done without a guess. */
export function aim(screen: Screen, target: Target): Sighting<Aim> {
  const found = distinct(matches(screen, target, { hints: true }));
  // A heading often repeats its button's words, and only the button takes taps.
  const tappable = found.filter(ownerOf);
  const indexed = typeof target !== 'string' && target.index !== undefined;
  const meant = indexed || tappable.length === 0 ? found : tappable;
  // What lies under a drawer or dialog is out of the picture. What lies under the keyboard is still a rival.
  const inFront = meant.filter((element) =>
    uncoveredPart(element, coversOf(screen, element).filter(isOverlay)),
  );
  const candidates = pick(inFront.length > 0 ? inFront : meant, target);

  const element = candidates[0];
  if (!element) return { why: () => missingReason(screen, target) };
  if (candidates.length > 1) return { why: () => ambiguousReason(candidates) };
  const covers = coversOf(screen, element);
  const free = uncoveredPart(element, covers);
  if (!free || !element.visible) return { why: () => coveredReason(covers) };
  if (!isEnabled(element)) return { why: () => `${describeElement(element)} is disabled` };

  // A button inside a row would take a tap meant for the row.
  const inner = element.clickable ? element.children.flatMap((child) => clickablesIn(child, free)) : [];
  const obstacles = [...covers, ...inner];
  const centre = centreOf(element.visible);
  const blocked = obstacles.some(({ area }) => holds(area, centre));
  const point = blocked ? centreOf(uncoveredPart(element, obstacles) ?? free) : centre;
  return { value: { element, bounds: element.visible, point } };
}

function isOverlay({ by }: Cover): boolean {
  return !('kind' in by) || by.kind === 'app';
}

function missingReason(screen: Screen, target: Target): string {
  if (typeof target !== 'string' && target.index !== undefined) {
    const count = distinct(matches(screen, target, { hints: true })).length;
    if (count > 0) return `there is no match ${target.index}: counting from 0, there are ${count}`;
  }
  const near = nearMatches(screen, target).map((label) => `"${label}"`);
  return `it is not on the screen${near.length > 0 ? `. Near matches: ${near.join(', ')}` : ''}`;
}

function coveredReason(covers: Cover[]): string {
  const names = [...new Set(covers.map(describeCover))].slice(0, 3);
  const remedy = names.includes('the keyboard') ? '. Close it first, with "key: back"' : '';
  return `it is covered by ${names.join(' and ')}${remedy}`;
}

function ambiguousReason(candidates: Element[]): string {
  const listed = candidates.slice(0, 5).map(describeElement).join('; ');
  return `${candidates.length} elements match: ${listed}. Say which, with id, index, or a relation such as below`;
}
