import {
  changeBetween,
  type Element,
  focusMoved,
  isSpinner,
  newToasts,
  sameLayout,
  type Screen,
  showsKeyboard,
} from '#screen';
import type { Input } from './device.ts';

const MOVES = new Set<Input['kind']>(['swipe', 'scroll', 'drag', 'gesture', 'orientation']);
const BUSY_WORDS = /^\p{L}+ing\b|(?:…|\.\.\.|中)$|please wait|正在|请稍/iu;

/**
 * Whether the screen shows that an input has played out. Saying no costs at most a second, and saying yes
 * too soon sends the next input to the old page. `again` is for an input at the very place of the last.
 */
export function showsEffect(input: Input, before: Screen, after: Screen, again = false): boolean {
  const { added, removed } = changeBetween(before, after);
  if (saysBusy(added)) return false;
  if (added.length > 0 && removed.length > 0) return !(again && isStatusLine(added, removed));
  if (MOVES.has(input.kind) && !sameLayout(before, after)) return true;

  // A keyboard that opens or closes hides or reveals things, and must not pass for the next page.
  const keyboardMoved = showsKeyboard(before) !== showsKeyboard(after);
  if (keyboardMoved && input.kind === 'key' && input.key === 'back') return true;
  if (!keyboardMoved && removed.length > 0) return true;
  if (again) return false;
  return (
    newToasts(before, after).length > 0 || focusMoved(before, after) || (!keyboardMoved && added.length > 0)
  );
}

/** For an input that may never have arrived. What is only added proves nothing: a page may fill in by itself. */
export function provesEffect(input: Input, before: Screen, after: Screen): boolean {
  return (
    showsEffect(input, before, after) &&
    (before.width !== after.width ||
      changeBetween(before, after).removed.length > 0 ||
      focusMoved(before, after) ||
      newToasts(before, after).length > 0)
  );
}

/** One label in other words, as when "Draft" turns to "Saving". A number that moves is a result. */
function isStatusLine([added, ...more]: Element[], [removed, ...others]: Element[]): boolean {
  const wordsOf = (element?: Element): string => `${element?.text} ${element?.desc}`.replace(/\d+/g, '#');
  return more.length + others.length === 0 && !added?.editable && wordsOf(added) !== wordsOf(removed);
}

/** A new spinner, or little more than a word such as "Saving", says that the answer is still to come. */
function saysBusy(added: Element[]): boolean {
  return added.some(
    (element) =>
      isSpinner(element) || (added.length <= 2 && !element.editable && BUSY_WORDS.test(element.text)),
  );
}
