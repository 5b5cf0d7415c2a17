import { contains, nodesAt } from '../ui/view.ts';
import type { Device } from './device.ts';
import type { Delivery } from './inputs.ts';
import { pause } from './latency.ts';
import { distance, endOf, positionAt, SLOP_DP, type Stroke } from './stroke.ts';
import { describeHit, windowAt } from './touch.ts';

/** A stroke, with how long after the start of the gesture it comes down. */
export interface Finger {
  at: number;
  stroke: Stroke;
}

const MOVE_INTERVAL_MS = 20;
const SPAN_SLOP_DP = 2 * SLOP_DP;

/** Plays two fingers in real time. Scaling follows Android's `ScaleGestureDetector`. */
export async function twoFingers(
  device: Device,
  delivery: Delivery,
  one: Finger,
  other: Finger,
): Promise<void> {
  const log = delivery.begin();
  const { scale } = device.display.scene();
  const [{ x, y }, second] = [one.stroke[0], other.stroke[0]];
  const window = delivery.dropped ? undefined : windowAt(device, { x, y });
  const node = (window ? nodesAt(window.root, x, y) : []).find(
    (each) => each.pinch && !each.disabled && contains(each.bounds, second.x, second.y),
  );
  const pose = (t: number): { span: number; angle: number } => {
    const [a, b] = [positionAt(one.stroke, t - one.at), positionAt(other.stroke, t - other.at)];
    return { span: distance(a, b) / scale, angle: (Math.atan2(b.y - a.y, b.x - a.x) * 180) / Math.PI };
  };
  const from = Math.max(one.at, other.at);
  const to = Math.min(one.at + endOf(one.stroke).t, other.at + endOf(other.stroke).t);
  const start = performance.now();
  const initial = pose(from);
  let [before, degrees, restingSpan, scaling] = [initial, 0, initial.span, false];
  for (let t = from; t < to;) {
    t = Math.min(to, t + MOVE_INTERVAL_MS);
    await pause(start + t - performance.now(), device.power);
    const now = pose(t);
    const turn = ((now.angle - before.angle + 540) % 360) - 180;
    const wideEnough = now.span > 0 && now.span >= (node?.pinch?.minSpan ?? 0);
    node?.pinch?.apply(scaling && wideEnough ? now.span / before.span : 1, turn);
    if (scaling && !wideEnough) restingSpan = now.span;
    scaling = wideEnough && (scaling || Math.abs(now.span - restingSpan) > SPAN_SLOP_DP);
    [before, degrees] = [now, degrees + turn];
  }
  const spread = initial.span > 0 ? before.span / initial.span : undefined;
  log({
    kind: 'multi-touch',
    x,
    y,
    ms: Math.max(0, to - from),
    spread,
    degrees,
    window: window?.type,
    ...describeHit(node),
  });
}
