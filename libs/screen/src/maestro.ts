import type { Query, Target } from '#contracts';
import { innermost, withChild, withDescendant } from './family.ts';
import { patternTest } from './patterns.ts';
import {
  blankElement,
  type Element,
  inReadingOrder,
  isWithin,
  type Screen,
  visibleElements,
} from './screen.ts';
import { type Side, SIDES } from './sides.ts';
import { FLAGS, labelTest, type Test, traitTests } from './traits.ts';
import { saysWhole } from './words.ts';

/**
 * The matches as Maestro's `Filters` and `Orchestra.buildFilter` give them, with the index applied and
 * the one that it would choose first. It looks in every window, and sees toasts as elements.
 */
export function maestroMatches(screen: Screen, query: Query): Element[] {
  const kinds = query.window ? [query.window] : (['app', 'keyboard', 'system'] as const);
  const toasts = query.window ? [] : screen.toasts.map(toastElement);
  return within([...kinds.flatMap((kind) => visibleElements(screen, kind)), ...toasts], query);
}

/** It is in no window and has no visible part, so it can be seen but never touched. */
function toastElement(text: string): Element {
  return { ...blankElement(), index: -1, lastIndex: -1, className: 'android.widget.Toast', text };
}

export function isToast(element: Element): boolean {
  return element.index < 0;
}

/** `childOf` narrows the whole search, anchors included, to its first match and all under that. */
function within(scope: Element[], target: Target): Element[] {
  if (typeof target === 'string' || target.inside === undefined) return select(scope, target);
  const { inside } = target;
  const [parent] = within(scope, inside);
  if (!parent) return [];
  return select(
    scope.filter((element) => isWithin(element, parent)),
    target,
  );
}

function select(scope: Element[], target: Target): Element[] {
  const query = typeof target === 'string' ? {} : target;
  const tests =
    typeof target === 'string' ? [labelTest(target, saysWhole, { hints: true })] : testsOf(target);
  let kept =
    tests.length > 0 ? innermost(scope.filter((element) => tests.every((test) => test(element)))) : scope;

  for (const side of SIDES) {
    const anchor = query[side];
    if (anchor !== undefined) kept = pastCorner(kept, side, select(scope, anchor));
  }
  if (query.has_child !== undefined) kept = withChild(kept, select(scope, query.has_child));
  for (const part of query.has ?? []) kept = withDescendant(kept, select(scope, part));

  if (query.index === undefined) return kept.toSorted((a, b) => Number(b.clickable) - Number(a.clickable));
  const picked = inReadingOrder(kept).at(query.index);
  return picked ? [picked] : [];
}

function testsOf(query: Query): Test[] {
  const { matches, enabled: _e, checked: _c, selected: _s, focused: _f, ...rest } = query;
  const tests = traitTests(rest, { hints: true });
  // A flag is the element's own: a label borrows nothing from its row.
  for (const flag of FLAGS) {
    if (query[flag] !== undefined) tests.push((element) => element[flag] === query[flag]);
  }
  if (matches !== undefined) {
    const fitsPattern = patternTest(matches);
    const fits = (label: string): boolean => label === matches || fitsPattern(label);
    const says = (label: string): boolean =>
      label === '' ? fitsNothing : fits(label) || (label.includes('\n') && fits(label.replaceAll('\n', ' ')));
    const fitsNothing = fits('');
    tests.push(({ text, hint, desc }) => says(text) || says(hint) || says(desc));
  }
  return tests;
}

/**
 * Only top left corners are compared, with no regard for rows. Maestro also sorts these by distance,
 * but that order is lost when it intersects its filters.
 */
function pastCorner(elements: Element[], side: Side, anchors: Element[]): Element[] {
  const axis = side === 'below' || side === 'above' ? 1 : 0;
  const sign = side === 'below' || side === 'right_of' ? 1 : -1;
  const place = (element: Element): number => (isToast(element) ? NaN : sign * element.bounds[axis]);
  const edge = anchors.reduce((least, anchor) => (place(anchor) < least ? place(anchor) : least), Infinity);
  return elements.filter((element) => place(element) > edge);
}
