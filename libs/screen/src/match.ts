import type { Bounds, Query, Target } from '#contracts';
import { centreOf, heightOf } from './geometry.ts';
import { type Element, isWithin, ownerOf, type Screen, visibleElements } from './screen.ts';
import { normalise, saysPart, saysWhole } from './words.ts';

export interface Matching {
  /** A bare string may be part of a label. */
  inPart?: boolean;
  /** A field's hint counts as its label. */
  hints?: boolean;
}

type Test = (element: Element) => boolean;

/** The visible elements that a target describes. Its `index` is for the caller to apply. */
export function matches(screen: Screen, target: Target, matching: Matching = {}): Element[] {
  if (typeof target === 'string') {
    const says = labelTest(target, matching.inPart ? saysPart : saysWhole, matching);
    return visibleElements(screen).filter(says);
  }
  const tests = traitTests(target, matching);
  const found = visibleElements(screen, target.window).filter((element) =>
    tests.every((test) => test(element)),
  );
  return related(screen, target, found);
}

function labelTest(text: string, says: typeof saysWhole, { hints }: Matching): Test {
  const wanted = normalise(text);
  // An empty variable would otherwise be part of every label.
  if (wanted === '') return () => false;
  return ({ text, desc, hint }) =>
    says(text, wanted) || says(desc, wanted) || (hints === true && says(hint, wanted));
}

function traitTests(query: Query, matching: Matching): Test[] {
  const { text, desc, contains, id, class: className, enabled } = query;
  const tests: Test[] = [];
  if (id !== undefined) tests.push((element) => element.id === id || element.id.endsWith(`:id/${id}`));
  if (className !== undefined) {
    tests.push((element) => element.className === className || element.className.endsWith(`.${className}`));
  }
  if (text !== undefined) {
    const wanted = normalise(text);
    tests.push(
      (element) =>
        saysWhole(element.text, wanted) || (matching.hints === true && saysWhole(element.hint, wanted)),
    );
  }
  if (desc !== undefined) {
    const wanted = normalise(desc);
    tests.push((element) => saysWhole(element.desc, wanted));
  }
  if (contains !== undefined) tests.push(labelTest(contains, saysPart, matching));
  if (enabled !== undefined) tests.push((element) => isEnabled(element) === enabled);
  if (query.checked !== undefined) tests.push((element) => checkedState(element) === query.checked);
  for (const state of ['selected', 'focused'] as const) {
    if (query[state] === undefined) continue;
    tests.push((element) => (element[state] || ownerOf(element)?.[state] === true) === query[state]);
  }
  return tests;
}

export function isEnabled(element: Element): boolean {
  return element.enabled && ownerOf(element)?.enabled !== false;
}

/** A label takes the state of the one switch in its row. Undefined where there is nothing to check. */
export function checkedState(element: Element): boolean | undefined {
  if (element.checkable) return element.checked;
  const switches: Element[] = [];
  const collect = (node: Element): void => {
    if (node.checkable) switches.push(node);
    else node.children.forEach(collect);
  };
  collect(rowOf(element));
  return switches.length === 1 ? switches[0]?.checked : undefined;
}

/** The tappable row or card that a label stands for, unless that is really the whole page. */
function rowOf(element: Element): Element {
  const owner = ownerOf(element);
  return owner && heightOf(owner.bounds) <= heightOf(element.bounds) * 8 ? owner : element;
}

const SIDES = ['below', 'above', 'left_of', 'right_of'] as const;
type Side = (typeof SIDES)[number];

function related(screen: Screen, query: Query, found: Element[]): Element[] {
  const anchorsOf = (anchor: Target): Element[] =>
    pick(distinct(matches(screen, anchor, { hints: true })), anchor);

  let kept = found;
  if (query.inside !== undefined) {
    const rows = anchorsOf(query.inside).map((anchor) =>
      anchor.children.length > 0 ? anchor : rowOf(anchor),
    );
    kept = kept.filter((element) => rows.some((row) => element !== row && isWithin(element, row)));
  }
  const sides = SIDES.flatMap((side) => {
    const anchor = query[side];
    return anchor === undefined ? [] : [{ side, anchors: anchorsOf(anchor) }];
  });
  kept = kept.filter((element) =>
    sides.every(({ side, anchors }) => anchors.some((anchor) => gap(element, side, anchor) < Infinity)),
  );

  const first = sides[0];
  if (!first || query.index !== undefined) return kept;
  // Without an index, "below X" means the nearest thing below X.
  const nearest = first.anchors.flatMap((anchor) => {
    const gaps = kept.map((element) => gap(element, first.side, anchor));
    const least = gaps.reduce((a, b) => Math.min(a, b), Infinity);
    return kept.filter((_, at) => gaps[at] === least && least < Infinity);
  });
  return [...new Set(nearest)];
}

/** How far the element lies to that side of the anchor; infinite if it is not on that side. */
function gap({ bounds }: Element, side: Side, anchor: Element): number {
  const [x, y] = centreOf(bounds);
  const [left, top, right, bottom] = anchor.bounds;
  const beyond = { below: y - bottom, above: top - y, right_of: x - right, left_of: left - x }[side];
  if (beyond < 0) return Infinity;
  if (side === 'left_of' || side === 'right_of') {
    // Beside means in the same row, so that a row that lacks its button never lends the next row's.
    const row = rowOf(anchor).bounds;
    return bounds[1] < row[3] && bounds[3] > row[1] ? beyond : Infinity;
  }
  return beyond + sidewaysGap(bounds, anchor.bounds);
}

function sidewaysGap(a: Bounds, b: Bounds): number {
  return Math.max(0, a[0] - b[2], b[0] - a[2]);
}

/** One element for each thing that a person would count, in reading order. */
export function distinct(found: Element[]): Element[] {
  const kept = new Map<Element, Element>();
  for (const element of found) {
    const owner = ownerOf(element) ?? element;
    if (!kept.has(owner)) kept.set(owner, element);
  }
  return [...kept.values()].sort((a, b) => a.bounds[1] - b.bounds[1] || a.bounds[0] - b.bounds[0]);
}

/** Applies a target's `index`, if it has one. */
export function pick(ordered: Element[], target: Target): Element[] {
  const index = typeof target === 'string' ? undefined : target.index;
  return index === undefined ? ordered : ordered.slice(index, index + 1);
}
