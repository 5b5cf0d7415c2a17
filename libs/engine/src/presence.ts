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
} from '#screen';
import type { Wait } from './observer.ts';
import type { Stage } from './stage.ts';

/** Waits for a target that a person could see. */
export function presence(target: Target, inPart: boolean): Wait<Element> {
  return {
    look: (screen) => sight(screen, target, { inPart, hints: inPart }),
    agree: (earlier, later) => sameBounds(earlier.bounds, later.bounds),
    decisive: () => true,
  };
}

/** Waits for two whole trees that lack the target, and gives their size. */
export function absence(target: Target, inPart: boolean): Wait<number> {
  return {
    look: (screen) => {
      const [found] = present(screen, target, { inPart, hints: inPart });
      return found ? { why: () => `${describeElement(found)} is still there` } : sizeOf(screen);
    },
    // A tree that is still filling in may yet bring it.
    agree: (earlier, later) => later <= earlier,
  };
}

export function sizeOf(screen: Screen): Sighting<number> {
  const size = appWindows(screen).reduce((sum, window) => sum + window.elements.length, 0);
  return size > 1 ? { value: size } : { why: () => 'the app showed nothing that could be read' };
}

/** For an assertion of absence: what a pop-up hides is unseen, not gone. */
export function inPlainView<Value>(stage: Stage, target: Target, wait: Wait<Value>): Wait<Value> {
  if (typeof target !== 'string' && target.rules === 'maestro') return wait;
  const why = (): string => 'a dialog hides the page. To mean the dialog, first expect something in it';
  return {
    ...wait,
    look: (screen) => (showsOnlyDialog(screen) && !stage.inDialog ? { why } : wait.look(screen)),
  };
}

/** Waits to know whether the target is there. One read shows that it is, and two that it is not. */
export function visibility(target: Target): Wait<Element | number> {
  const there = presence(target, true);
  return {
    look: (screen) => {
      const seen = there.look(screen);
      return 'value' in seen ? seen : sizeOf(screen);
    },
    agree: (earlier, later) =>
      typeof later === 'number'
        ? typeof earlier === 'number' && later <= earlier
        : typeof earlier !== 'number',
    decisive: (value) => typeof value !== 'number',
  };
}
