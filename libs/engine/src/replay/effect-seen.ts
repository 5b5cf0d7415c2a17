import { actionsOf, clip, type Effect, type Step } from '#contracts';
import {
  changeBetween,
  type Element,
  landmarksOf,
  newToasts,
  type Private,
  type Screen,
  shortId,
  showsKeyboard,
} from '#screen';
import { isOtherPage, markOf } from './recognition.ts';

const MAX_MARKS = 6;
/** The others check their own result, or do what depends on the size of the display. */
const EFFECTIVE = new Set(['tap', 'double_tap', 'long_press', 'key', 'swipe']);

export function idOf(element: Element): string {
  return clip(shortId(element), 200);
}

/** What differs, apart from the text of fields, which typing changes whatever the app does. */
export function appChange(before: Screen, after: Screen): { added: Element[]; removed: Element[] } {
  const { added, removed } = changeBetween(before, after);
  const isApps = ({ editable }: Element): boolean => !editable;
  return { added: added.filter(isApps), removed: removed.filter(isApps) };
}

/** What a later run of the step should bring about too, if anything can be relied on. */
export function effectOf(step: Step, before: Screen, after: Screen, isPrivate: Private): Effect | undefined {
  const last = actionsOf(step).findLast((name) => name !== 'hide_keyboard');
  if (last === undefined || !EFFECTIVE.has(last)) return undefined;
  if (isOtherPage(before, after)) return { screen: landmarksOf(after, isPrivate) };
  if (last === 'swipe') return undefined;

  const { added, removed } = appChange(before, after);
  const toast = newToasts(before, after).find((each) => !isPrivate(each));
  // How much a keyboard hides or reveals depends on the display.
  const counts =
    showsKeyboard(before) === showsKeyboard(after)
      ? added.length + removed.length > 0
      : added.length > 0 && removed.length > 0;
  if (!counts) return toast === undefined ? undefined : { toast: markOf(toast) };

  const some = (marks: string[]): string[] => [...new Set(marks.filter(Boolean))].slice(0, MAX_MARKS);
  const labels = added.map(({ text, desc }) => text || desc).filter((label) => !isPrivate(label));
  return {
    ids: some(added.map(idOf)),
    labels: some(labels.map(markOf)),
    ...(toast !== undefined && { toast: markOf(toast) }),
  };
}
