import type { Target } from '#contracts';
import {
  appWindows,
  describeElement,
  type Element,
  present,
  sameBounds,
  type Screen,
  showsOnlyDialog,
  sight,
  type Sighting,
  frontApp,
  SYSTEM_UI,
} from '#screen';
import type { Wait } from './observer.ts';
import type { Stage } from './stage.ts';

/** Waits for a target that a person could see. */
export function presence(target: Target, inPart: boolean): Wait<Element> {
  return {
    targets: [target],
    look: (screen) => sight(screen, target, { inPart, hints: inPart }),
    agree: (earlier, later) => sameBounds(earlier.bounds, later.bounds),
    decisive: () => true,
  };
}

function sizeOf(screen: Screen): number {
  return appWindows(screen).reduce((sum, window) => sum + window.elements.length, 0);
}

/** Of two trees that differ in size, either may be half a tree, and what it lacks may yet come. */
export function sameSize([earlier, later]: [Screen, Screen]): boolean {
  return sizeOf(later) === sizeOf(earlier);
}

/** The value, unless the tree is a bare window, which says nothing of what is absent. */
export function ifReadable<Value>(screen: Screen, value: Value): Sighting<Value> {
  return sizeOf(screen) > 1 ? { value } : { why: () => 'the app showed nothing that could be read' };
}

/** Waits for two whole trees that lack the target. */
export function absence(target: Target, inPart: boolean): Wait<true> {
  return {
    targets: [target],
    look: (screen) => {
      const [found] = present(screen, target, { inPart, hints: inPart });
      return found ? { why: () => `${describeElement(found)} is still there` } : ifReadable(screen, true);
    },
    agree: (_earlier, _later, screens) => sameSize(screens),
  };
}

/** What is in front in place of the app's own page, if anything is. */
export function obstacleOn(screen: Screen, { watched }: Stage): string | undefined {
  const front = frontApp(screen);
  if (front === SYSTEM_UI) return 'the lock screen or the notification shade';
  if (showsOnlyDialog(screen)) return 'a dialog';
  return watched.size === 0 || appWindows(screen).some((window) => watched.has(window.package))
    ? undefined
    : front;
}

/** For an assertion of absence: what something else hides is unseen, not gone. */
export function inPlainView<Value>(stage: Stage, target: Target, wait: Wait<Value>): Wait<Value> {
  if (typeof target !== 'string' && target.rules === 'maestro') return wait;
  const look = (screen: Screen): Sighting<Value> => {
    const obstacle = obstacleOn(screen, stage);
    if (obstacle === undefined || obstacle === stage.meant) return wait.look(screen);
    return { why: () => `${obstacle} hides the page. To look there instead, first expect something in it` };
  };
  return { ...wait, look };
}

/** Waits to know whether the target is there. One read shows that it is, and two that it is not. */
export function visibility(target: Target): Wait<boolean> {
  const there = presence(target, true);
  return {
    targets: [target],
    look: (screen) => ('value' in there.look(screen) ? { value: true } : ifReadable(screen, false)),
    agree: (earlier, later, screens) => earlier === later && (later || sameSize(screens)),
    decisive: (visible) => visible,
  };
}
