import type { Spot, Step, TouchTarget } from '#contracts';
import { displayOf, focusedField, isSlider, pointIn, type Private, type Screen } from '#screen';
import { elementAt, windowAt } from './hit.ts';
import { directionOf, type Stroke } from './stroke.ts';
import { listUnder, scrollStep, type Setting, strokeStep, targetAt } from './touch-step.ts';

/** A pointer's hold is said, not timed. */
const HELD_MS = 500;
const PRESSES = ['tap', 'double_tap', 'long_press'] as const;

/** A step that was made with a pointer on a picture of the screen, with its points turned into what lies under them. */
export function namePoints(step: Step, screen: Screen, isPrivate: Private): Step {
  const setting: Setting = { screen, after: undefined, longPressMs: HELD_MS, isPrivate };
  const press = PRESSES.find((name) => isSpot(step[name]));
  if (press)
    return { ...step, [press]: targetAt(pointIn(displayOf(screen), step[press] as Spot), setting).target };

  const { swipe, drag, swipe_ms: ms = 300, hold_ms: holdMs = 0, ...rest } = step;
  const ends = Array.isArray(swipe) ? [swipe.slice(0, 2), swipe.slice(2)] : [drag?.from, drag?.to];
  const [from, to] = ends.filter(Array.isArray).map((spot) => pointIn(displayOf(screen), spot as Spot));
  if (!from || !to) return step;
  const under = elementAt(screen, from);
  const restMs = drag || (under && isSlider(under)) ? HELD_MS : 0;
  const stroke: Stroke = {
    from,
    to,
    ms,
    holdMs,
    restMs,
    moved: true,
    curved: false,
    direction: directionOf(from, to),
  };
  const list = listUnder(screen, stroke, HELD_MS);
  return { ...rest, ...(list ? scrollStep(list, stroke, setting) : strokeStep(stroke, setting)).step };
}

/** Whether it touches the keyboard over a password field, so that its record would spell the password. */
export function spellsPassword(step: Step, screen: Screen): boolean {
  const spots = [...PRESSES.map((name) => step[name]), step.drag?.from].filter(isSpot);
  return (
    focusedField(screen)?.password === true &&
    spots.some((spot) => windowAt(screen, pointIn(displayOf(screen), spot))?.kind === 'keyboard')
  );
}

function isSpot(target: TouchTarget | undefined): target is Spot {
  return Array.isArray(target);
}
