import type { NamedElement, NamedScreen, Step } from '#contracts';
import { smallestAt } from '../kit/smallest-at.ts';

/** In the page's pixels: a pointer that has gone less far has not moved. */
const SLOP = 6;
const HOLD_MS = 500;
/** A pointer that stops this long before it lifts has dragged, and not flung. */
const REST_MS = 120;

/** Where a pointer was: in the page, and as shares of the screen. */
export interface Sample {
  x: number;
  y: number;
  shares: [number, number];
  at: number;
}

export function sampleOf(event: {
  clientX: number;
  clientY: number;
  timeStamp: number;
  currentTarget: Element;
}): Sample {
  const { clientX: x, clientY: y, timeStamp: at } = event;
  const { left, top, width, height } = event.currentTarget.getBoundingClientRect();
  const within = (share: number): number => Math.max(0, Math.min(1, share));
  return { x, y, at, shares: [within((x - left) / width), within((y - top) / height)] };
}

function spotOf({ shares }: Sample): [string, string] {
  return shares.map((share) => `${Number((share * 100).toFixed(2))}%`) as [string, string];
}

/** The step that a pointer's trail makes, in points. The farm puts elements in their place. */
export function stepOf(trail: Sample[], last: Sample): Step {
  const first = trail[0] ?? last;
  const awayFrom = (place: Sample) => (sample: Sample) =>
    Math.hypot(sample.x - place.x, sample.y - place.y) > SLOP;
  const left = [...trail, last].find(awayFrom(first));
  if (!left) return last.at - first.at < HOLD_MS ? { tap: spotOf(first) } : { long_press: spotOf(first) };
  const drag = { from: spotOf(first), to: spotOf(last) };
  if (left.at - first.at >= HOLD_MS) return { drag, hold_ms: HOLD_MS * 2 };
  const arrived = trail[trail.findLastIndex(awayFrom(last)) + 1] ?? last;
  if (last.at - arrived.at >= REST_MS) return { drag };
  return {
    swipe: [...drag.from, ...drag.to],
    swipe_ms: Math.max(50, Math.min(2000, Math.round(last.at - left.at))),
  };
}

export function elementUnder(screen: NamedScreen | undefined, { shares }: Sample): NamedElement | undefined {
  return screen && smallestAt(screen.elements, shares[0] * screen.width, shares[1] * screen.height);
}
