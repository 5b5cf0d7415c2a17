import { clip, type Landmarks } from '#contracts';
import {
  changeBetween,
  frontApp,
  isBuiltAlike,
  isSameScreen,
  isSpinner,
  isTranslated,
  landmarksOf,
  sameLayout,
  type Screen,
  showsOnlyDialog,
  visibleElements,
} from '#screen';
import type { Stage } from '../stage.ts';

/** Whether this is the recorded screen, in the recorded words. */
export function isAsRecorded(landmarks: Landmarks, screen: Screen): boolean {
  return isSameScreen(landmarks, screen) && !isTranslated(landmarks, screen);
}

/**
 * Whether this is the recorded screen, in other words if healing may take it so. Another page of a like build could
 * pass for its translation, so that reading is ruled out while the app has been seen only in the recorded words.
 */
export function recognises({ reworded, replay }: Stage, landmarks: Landmarks, screen: Screen): boolean {
  if (isAsRecorded(landmarks, screen)) return true;
  if (!replay.heal || reworded === false) return false;
  if (!isTranslated(landmarks, screen)) return reworded === true && isBuiltAlike(landmarks, screen);
  const sameForm =
    landmarks.app === frontApp(screen) && Boolean(landmarks.dialog) === showsOnlyDialog(screen);
  return isSameScreen(landmarks, screen) || (sameForm && landmarks.layout === landmarksOf(screen).layout);
}

/** For two reads of one run, between which no release or language has changed. */
export function isOtherPage(before: Screen, after: Screen): boolean {
  const [was, is] = [landmarksOf(before), landmarksOf(after)];
  return (
    was.dialog !== is.dialog ||
    !isSameScreen(was, after) ||
    (was.title !== undefined && is.title !== undefined && markOf(was.title) !== markOf(is.title))
  );
}

/** A screen that is the same this much later has stopped, and waiting will hardly bring the target. */
export const PATIENCE_MS = 500;

export function isAtRest(earlier: Screen | undefined, screen: Screen): boolean {
  if (!earlier || !sameLayout(earlier, screen) || changeBetween(earlier, screen).added.length > 0)
    return false;
  return !visibleElements(screen).some(isSpinner);
}

/** A label as it is remembered, whatever its numbers are next time. */
export function markOf(label: string): string {
  return clip(label.replace(/\d+(?:[.,:]\d+)*/g, '#'), 80);
}
