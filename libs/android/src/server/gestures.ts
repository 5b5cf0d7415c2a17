import type { Point } from '#contracts';
import type { Touch } from '#engine';

const SCROLL_MS = 240;
/** Android takes a finger that has rested for 40 ms to have stopped, and flings nothing. */
const REST_BEFORE_LIFT_MS = 100;
/** A second tap counts from 40 to 300 ms after the first. */
const BETWEEN_TAPS_MS = 80;

interface Action {
  type: string;
  duration?: number;
}

const [DOWN, UP] = [{ type: 'pointerDown' }, { type: 'pointerUp' }];

function move([x, y]: Point, duration = 0): Action & { x: number; y: number } {
  return { type: 'pointerMove', duration, x, y };
}

function rest(duration: number): Action[] {
  return duration > 0 ? [{ type: 'pause', duration }] : [];
}

function finger([start, ...onward]: Point[], ms: number, holdMs = 0, restMs = 0): Action[] {
  // The server rounds each move up to a multiple of 20 ms.
  const each = Math.max(20, Math.round(ms / Math.max(1, onward.length) / 20) * 20);
  const moves = onward.map((point) => move(point, each));
  return start ? [move(start), DOWN, ...rest(holdMs), ...moves, ...rest(restMs), UP] : [];
}

type Gesture = Exclude<Touch, { kind: 'tap' | 'key' | 'text' | 'slide' }>;

function fingersOf(touch: Gesture): Action[][] {
  switch (touch.kind) {
    case 'double_tap':
      return [[...finger([touch.point], 0, 40), ...rest(BETWEEN_TAPS_MS), DOWN, ...rest(40), UP]];
    case 'long_press':
      return [finger([touch.point], 0, touch.ms)];
    case 'swipe':
      return [finger([touch.from, touch.to], touch.ms)];
    case 'scroll':
      return [finger([touch.from, touch.to], SCROLL_MS, 0, REST_BEFORE_LIFT_MS)];
    case 'drag':
      return [finger([touch.from, touch.to], touch.ms, touch.holdMs, REST_BEFORE_LIFT_MS)];
    case 'gesture':
      return touch.fingers.map((path) => finger(path, touch.ms, 0, REST_BEFORE_LIFT_MS));
  }
}

/** A gesture as W3C actions, and how long it takes. */
export function actionsFor(touch: Gesture): { body: object; ms: number } {
  const fingers = fingersOf(touch);
  const actions = fingers.map((steps, at) => ({
    type: 'pointer',
    id: `finger${at}`,
    parameters: { pointerType: 'touch' },
    actions: steps,
  }));
  return { body: { actions }, ms: (fingers[0] ?? []).reduce((sum, { duration = 0 }) => sum + duration, 0) };
}
