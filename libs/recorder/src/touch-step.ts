import type { Direction, Point, Step, Target, TouchTarget } from '#contracts';
import {
  areaOf,
  displayOf,
  type Element,
  hasRowsAbreast,
  holds,
  isSideways,
  isSlider,
  type Private,
  sameBounds,
  type Screen,
  selectorFor,
  switchOf,
  visibleElements,
} from '#screen';
import { elementAt, elementsAt, wordsOf } from './hit.ts';
import { distance, sharesIn, type Stroke } from './stroke.ts';

/** A step, with what it was aimed at and what the person should know of it. */
export interface Reading {
  step: Step;
  element?: Element;
  warning?: string;
  /** It holds where the finger was, and not only on what. */
  placed?: boolean;
}

export interface Setting {
  screen: Screen;
  after: Screen | undefined;
  longPressMs: number;
  isPrivate: Private;
}

const LOOKING: Record<Direction, Direction> = { up: 'down', down: 'up', left: 'right', right: 'left' };
/** In a blank element of this share of the display, such as a map, the place matters. */
const SURFACE_SHARE = 0.1;
/** A long press that lasts longer than this was meant to. */
const HOLD_MS = 1200;
/** A finger that stops this long before it lifts has dragged, and not flung. */
const REST_MS = 100;
const ON_NOTHING =
  'No element can be named there, so the place is kept as shares of the screen. It may miss on another display';

const millis = (ms: number, least = 0): number => Math.max(least, Math.min(10_000, Math.round(ms / 50) * 50));

function isSurface(element: Element, { width, height }: Screen): boolean {
  return (
    !element.editable &&
    element.text === '' &&
    element.children.length === 0 &&
    areaOf(element.bounds) > width * height * SURFACE_SHARE
  );
}

/** What to call the thing at a point. With `exactly`, where in it too. */
export function targetAt(
  point: Point,
  { screen, isPrivate }: Setting,
  exactly = false,
): Omit<Reading, 'step'> & { target: TouchTarget } {
  const element = elementAt(screen, point);
  const target = element && selectorFor(screen, element, isPrivate);
  if (!element || target === undefined)
    return { target: sharesIn(displayOf(screen), point), warning: ON_NOTHING, placed: true };
  const blank =
    wordsOf(element) === '' && areaOf(element.bounds) > screen.width * screen.height * SURFACE_SHARE;
  if (!exactly && !isSlider(element) && !isSurface(element, screen) && (!blank || element.editable))
    return { target, element };
  const query =
    typeof target !== 'string' ? target : element.text || !element.desc ? { text: target } : { desc: target };
  return { target: { ...query, at: sharesIn(element.bounds, point) }, element, placed: true };
}

function counterpart(element: Element, after: Screen | undefined): Element | undefined {
  return (
    after &&
    visibleElements(after).find(
      ({ id, className, bounds }) =>
        id === element.id && className === element.className && sameBounds(bounds, element.bounds),
    )
  );
}

/** A row with a switch may lead to a page instead, so only a switch that was seen to move counts. */
function turned(element: Element, target: Target, after: Screen | undefined): Step | undefined {
  const control = switchOf(element);
  const now = control && counterpart(control, after);
  if (!now || now.checked === control.checked) return undefined;
  return now.checked ? { turn_on: target } : { turn_off: target };
}

/** Only the server driver reads a slider's value. */
function slid({ from }: Stroke, { screen, after, isPrivate }: Setting): Reading | undefined {
  const element = elementAt(screen, from);
  if (!element || !isSlider(element)) return undefined;
  const to = Number(counterpart(element, after)?.text || NaN);
  const target = selectorFor(screen, element, isPrivate);
  return Number.isFinite(to) && target !== undefined
    ? { step: { slide: { target, to } }, element }
    : undefined;
}

export function pressStep(stroke: Stroke, twice: boolean, setting: Setting): Reading {
  const { target, ...rest } = targetAt(stroke.from, setting);
  if (twice) return { step: { double_tap: target }, ...rest };
  const long = stroke.ms >= setting.longPressMs;
  const turn = rest.element && !Array.isArray(target) && turned(rest.element, target, setting.after);
  const held = { long_press: target, ...(stroke.ms > HOLD_MS && { hold_ms: millis(stroke.ms) }) };
  return slid(stroke, setting) ?? { step: turn || (long ? held : { tap: target }), ...rest };
}

/** The list that follows this stroke, if one does. */
export function listUnder(screen: Screen, stroke: Stroke, longPressMs: number): Element | undefined {
  const sideways = stroke.direction === 'left' || stroke.direction === 'right';
  const element = elementAt(screen, stroke.from);
  const picksUp = stroke.holdMs >= longPressMs && element?.longClickable;
  if (picksUp || (element && sideways && isSlider(element))) return undefined;
  return elementsAt(screen, stroke.from).findLast(
    (each) => each.scrollable && (hasRowsAbreast(each) || isSideways(each)) === sideways,
  );
}

export function scrollStep(list: Element, { direction }: Stroke, { screen, isPrivate }: Setting): Reading {
  const step = { scroll: LOOKING[direction] };
  const rivalled = visibleElements(screen).some(
    (other) => other.scrollable && other !== list && areaOf(other.bounds) >= areaOf(list.bounds),
  );
  const container = rivalled ? selectorFor(screen, list, isPrivate) : undefined;
  if (container !== undefined) return { step: { ...step, in: container }, element: list };
  return { step, warning: rivalled ? 'That list cannot be named, so replay may scroll another' : undefined };
}

export function strokeStep(stroke: Stroke, setting: Setting): Reading {
  const { from, to, direction, holdMs, restMs, curved } = stroke;
  const { screen, longPressMs } = setting;
  const warning = curved ? 'A curved stroke is kept as a straight one' : undefined;
  const held = holdMs >= longPressMs;
  const { target, element, placed } = targetAt(from, setting);
  const slide = slid(stroke, setting);
  if (slide) return slide;
  if (!held && restMs < REST_MS && element && !placed && !Array.isArray(target))
    return { step: { swipe: direction, in: target }, element, warning };
  const display = displayOf(screen);
  if (!held && restMs < REST_MS && !element) {
    const swipe = [...sharesIn(display, from), ...sharesIn(display, to)] as Step['swipe'];
    return { step: { swipe, swipe_ms: millis(stroke.ms, 50) }, placed: true, warning: warning ?? ON_NOTHING };
  }
  const within = element !== undefined && holds(element.bounds, to);
  const [start, end] = [targetAt(from, setting, within), targetAt(to, setting, within)];
  return {
    step: {
      drag: { from: start.target, to: end.target },
      ...(held && { hold_ms: millis(Math.max(holdMs, longPressMs * 2)) }),
    },
    element,
    placed: start.placed ?? end.placed,
    warning: warning ?? start.warning ?? end.warning,
  };
}

/** Less than this is a hand's tremor. */
const LEAST = { spread: 1.15, degrees: 15 };

/** Empty for two fingers that moved together. */
export function twoFingerSteps(one: Stroke, other: Stroke, { screen, isPrivate }: Setting): Reading[] {
  const spread = distance(one.to, other.to) / Math.max(1, distance(one.from, other.from));
  const angle = (a: Point, b: Point): number => (Math.atan2(b[1] - a[1], b[0] - a[0]) * 180) / Math.PI;
  const degrees = ((angle(one.to, other.to) - angle(one.from, other.from) + 540) % 360) - 180;
  const element = elementsAt(screen, one.from).findLast(
    ({ bounds, id, desc }) => (id || desc) && holds(bounds, other.from),
  );
  const container = element && selectorFor(screen, element, isPrivate);
  const steps: Step[] = [];
  if (spread > LEAST.spread || spread < 1 / LEAST.spread)
    steps.push({ pinch: Number(Math.max(0.1, Math.min(10, spread)).toFixed(2)) });
  if (Math.abs(degrees) > LEAST.degrees) steps.push({ rotate: Math.round(degrees) });
  return steps.map((step) =>
    container === undefined ? { step } : { step: { ...step, in: container }, element },
  );
}
