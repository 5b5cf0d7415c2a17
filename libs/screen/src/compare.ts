import { sameBounds } from './geometry.ts';
import { type Element, focusedField, type Screen, visibleElements } from './screen.ts';

function alike(a: Screen, b: Screen, same: (x: Element, y: Element) => boolean): boolean {
  if (a.xml === b.xml) return true;
  const [before, after] = [visibleElements(a), visibleElements(b)];
  return (
    before.length === after.length &&
    before.every((element, at) => {
      const other = after[at];
      return other !== undefined && same(element, other);
    })
  );
}

function saysTheSame(a: Element, b: Element): boolean {
  return (
    a.text === b.text &&
    a.desc === b.desc &&
    a.id === b.id &&
    a.className === b.className &&
    a.checked === b.checked &&
    a.selected === b.selected &&
    a.enabled === b.enabled
  );
}

export function sameField(a: Element, b: Element): boolean {
  return a.id === b.id && a.className === b.className && sameBounds(a.bounds, b.bounds);
}

/**
 * Whether the app shows the same things, wherever they are. A keyboard that closes moves everything,
 * and must not pass for the next page.
 */
export function sameContent(before: Screen, after: Screen): boolean {
  const [was, is] = [focusedField(before), focusedField(after)];
  const focusMoved = is !== undefined && (was === undefined || !sameField(was, is));
  const newToast = after.toasts.some((toast) => !before.toasts.includes(toast));
  return !focusMoved && !newToast && alike(before, after, saysTheSame);
}

/** Whether nothing in the app has moved. Text may differ, as a clock's does. */
export function sameLayout(before: Screen, after: Screen): boolean {
  return alike(before, after, (a, b) => sameBounds(a.bounds, b.bounds));
}
