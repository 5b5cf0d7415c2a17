import type { Query, Target } from '#contracts';
import { innermost, withAncestor, withChild, withDescendant } from './family.ts';
import { maestroMatches } from './maestro.ts';
import { type Element, inReadingOrder, ownerOf, type Screen, visibleElements } from './screen.ts';
import { nearestOnSide, onSide, SIDES } from './sides.ts';
import { rowOf } from './state.ts';
import { labelTest, type Matching, traitTests } from './traits.ts';
import { saysPart, saysWhole } from './words.ts';

export function byMaestro(target: Target): target is Query & { rules: 'maestro' } {
  return typeof target !== 'string' && target.rules === 'maestro';
}

/** The matches that are in the view, whether or not something lies over them. */
export function present(screen: Screen, target: Target, matching: Matching): Element[] {
  if (byMaestro(target)) return maestroMatches(screen, target);
  return pick(distinct(matches(screen, target, matching)), target);
}

/** The visible elements that a target describes. Its `index` is for the caller to apply. */
export function matches(screen: Screen, target: Target, matching: Matching): Element[] {
  if (typeof target === 'string') {
    const says = labelTest(target, matching.inPart ? saysPart : saysWhole, matching);
    return visibleElements(screen).filter(says);
  }
  const tests = traitTests(target, matching);
  const found = visibleElements(screen, target.window).filter((element) =>
    tests.every((test) => test(element)),
  );
  return found.length > 0 ? related(screen, target, found) : found;
}

function related(screen: Screen, query: Query, found: Element[]): Element[] {
  const anchorsOf = (anchor: Target): Element[] => present(screen, anchor, { hints: true });
  // Each of two equal labels in a row has its own parent, so parts are not merged as anchors are.
  const partsOf = (part: Target): Element[] =>
    byMaestro(part) || indexOf(part) !== undefined ? anchorsOf(part) : matches(screen, part, { hints: true });

  let kept = found;
  if (query.inside !== undefined) {
    const rows = anchorsOf(query.inside).map((anchor) =>
      anchor.children.length > 0 ? anchor : rowOf(anchor),
    );
    kept = withAncestor(kept, rows);
  }
  if (query.has_child !== undefined) kept = withChild(kept, partsOf(query.has_child));
  // The page has whatever its cards have, but it is the card that is meant.
  if (query.has)
    kept = innermost(query.has.map(partsOf).reduce((all, parts) => withDescendant(all, parts), kept));

  const sides = SIDES.flatMap((side) => {
    const anchor = query[side];
    return anchor === undefined ? [] : [{ side, anchors: anchorsOf(anchor) }];
  });
  for (const { side, anchors } of sides) kept = onSide(kept, side, anchors);

  // Without an index, "below X" means the nearest thing below X.
  const first = sides[0];
  return first && query.index === undefined ? nearestOnSide(kept, first.side, first.anchors) : kept;
}

/** One element for each thing that a person would count, in reading order. */
export function distinct(found: Element[]): Element[] {
  const kept = new Map<Element, Element>();
  for (const element of found) {
    const owner = ownerOf(element) ?? element;
    if (!kept.has(owner)) kept.set(owner, element);
  }
  return inReadingOrder([...kept.values()]);
}

export function indexOf(target: Target): number | undefined {
  return typeof target === 'string' ? undefined : target.index;
}

/** Applies a target's `index`, if it has one. */
export function pick(ordered: Element[], target: Target): Element[] {
  const index = indexOf(target);
  if (index === undefined) return ordered;
  const picked = ordered.at(index);
  return picked ? [picked] : [];
}
