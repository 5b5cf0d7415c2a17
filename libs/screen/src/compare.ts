import type { Bounds, Point } from '#contracts';
import { areaOf, holds, sameBounds } from './geometry.ts';
import { appWindows, type Element, focusedField, type Screen, visibleElements } from './screen.ts';

/** Clocks and countdowns change whether or not an input did anything. */
const TICKING = /\d+:\d\d(?::\d\d)?(?:\.\d+)?|\d+ ?(?:s\b|secs?\b|seconds?\b|秒)/g;
/** A window with less of the display than this is a dialog, a sheet or a menu. */
const PAGE_SHARE = 0.75;

/** How many more reads' worth of travel a moving thing is given, for the time that a touch takes to land. */
const LOOK_AHEAD = 6;

interface Change {
  added: Element[];
  removed: Element[];
}

/** Not whether it is enabled: a button that greys out is still the old page's. */
function meaningOf({ className, id, text, desc, checked, selected }: Element): string {
  return `${className} ${id} ${checked} ${selected} ${`${text}\n${desc}`.replace(TICKING, '#')}`;
}

/** Those of `these` that `others` has no match for. */
function unmatched(these: Element[], others: Element[], keyOf: (element: Element) => string): Element[] {
  const left = new Map<string, number>();
  for (const key of others.map(keyOf)) left.set(key, (left.get(key) ?? 0) + 1);
  return these.filter((element) => {
    const key = keyOf(element);
    const count = left.get(key) ?? 0;
    left.set(key, count - 1);
    return count <= 0;
  });
}

/** What the app shows that it did not, and the other way round, wherever on the screen it is. */
export function changeBetween(before: Screen, after: Screen): Change {
  if (before.xml === after.xml) return { added: [], removed: [] };
  const [was, is] = [visibleElements(before), visibleElements(after)];
  return { added: unmatched(is, was, meaningOf), removed: unmatched(was, is, meaningOf) };
}

export function newToasts(before: Screen, after: Screen): string[] {
  return after.toasts.filter((toast) => !before.toasts.includes(toast));
}

/**
 * Whether `after` is `before` with parts missing, as half a tree is. A page that has really lost something
 * closes the gap, while half a tree leaves the rest in place, but for a thing or two that were sliding anyway.
 */
export function isPartOf(after: Screen, before: Screen): boolean {
  const [was, is] = [visibleElements(before), visibleElements(after)];
  if (is.length >= was.length || unmatched(is, was, meaningOf).length > 0) return false;
  return unmatched(is, was, (element) => `${element.bounds.join()} ${meaningOf(element)}`).length <= 2;
}

export function sameField(a: Element, b: Element): boolean {
  return a.id === b.id && a.className === b.className && sameBounds(a.bounds, b.bounds);
}

export function focusMoved(before: Screen, after: Screen): boolean {
  const [was, is] = [focusedField(before), focusedField(after)];
  return is !== undefined && (was === undefined || !sameField(was, is));
}

function alike(a: Screen, b: Screen, same: (x: Element, y: Element) => boolean): boolean {
  if (a.xml === b.xml) return true;
  const [before, after] = [visibleElements(a), visibleElements(b)];
  return (
    before.length === after.length &&
    before.every((element, at) => {
      const other = after[at];
      return other !== undefined && sameBounds(element.bounds, other.bounds) && same(element, other);
    })
  );
}

/** Whether nothing in the app has moved. Text may differ, as a clock's does. */
export function sameLayout(before: Screen, after: Screen): boolean {
  return alike(before, after, () => true);
}

/** Whether nothing in the app has moved or changed. */
export function sameLook(before: Screen, after: Screen): boolean {
  return alike(
    before,
    after,
    (a, b) => a.text === b.text && a.desc === b.desc && a.checked === b.checked && a.enabled === b.enabled,
  );
}

/** Whether something that takes taps is on its way over the point, or may be. */
export function isInPath(point: Point, before: Screen, after: Screen): boolean {
  if (before.xml === after.xml) return false;
  const clickables = (screen: Screen): Element[] =>
    visibleElements(screen).filter(({ clickable }) => clickable);
  const [then, now] = [clickables(before), clickables(after)];
  // One read of a thing does not tell whether it moves, and half a tree may have lacked it.
  if (then.length !== now.length) return true;
  const earlier = Map.groupBy(then, meaningOf);
  return now.some((element) => {
    const was = earlier.get(meaningOf(element))?.shift()?.bounds;
    if (!was || sameBounds(was, element.bounds)) return false;
    const swept = element.bounds.map((edge, side) => {
      const ahead = edge + (edge - (was[side] ?? edge)) * LOOK_AHEAD;
      return side < 2 ? Math.min(edge, ahead) : Math.max(edge, ahead);
    }) as Bounds;
    // What holds the point already, and is not the target, lies behind it.
    return holds(swept, point) && !holds(element.bounds, point);
  });
}

export function showsKeyboard({ windows }: Screen): boolean {
  return windows.some(({ kind }) => kind === 'keyboard');
}

/** Android reports no window that lies under a dialog, so the page behind one cannot be read. */
export function showsOnlyDialog(screen: Screen): boolean {
  return appWindows(screen).every(({ area }) => areaOf(area) < screen.width * screen.height * PAGE_SHARE);
}
