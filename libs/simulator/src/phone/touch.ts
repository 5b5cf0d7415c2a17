import { contains, isClickable, labelOf, nodeAt, type Node, type Window } from '../ui/view.ts';
import type { Device } from './device.ts';
import type { Delivery, InputRecord } from './inputs.ts';
import { pause } from './latency.ts';

/** Where a finger is, `t` milliseconds after it came down. It moves in a straight line between samples. */
export interface Sample {
  x: number;
  y: number;
  t: number;
}
export type Stroke = [Sample, ...Sample[]];

const SLOP_DP = 8;
export const LONG_PRESS_MS = 400;
const MOVE_INTERVAL_MS = 40;
// Android takes a finger that has rested this long to have stopped.
const STOPPED_MS = 40;

function positionAt(stroke: Stroke, t: number): Sample {
  const before = stroke.findLast((sample) => sample.t <= t) ?? stroke[0];
  const after = stroke.find((sample) => sample.t > t) ?? before;
  const share = after.t > before.t ? Math.max(0, t - before.t) / (after.t - before.t) : 0;
  return { x: before.x + (after.x - before.x) * share, y: before.y + (after.y - before.y) * share, t };
}

export function describeHit(node: Node | undefined): Pick<InputRecord, 'hit' | 'label'> {
  if (!node) return {};
  const label = labelOf(node);
  return { hit: node.id?.replace(/^.*:id\//, '') ?? label, label };
}

function windowAt({ display }: Device, { x, y }: Sample): Window | undefined {
  return display.awake
    ? display.scene().windows.findLast((each) => each.modal || contains(each.root.bounds, x, y))
    : undefined;
}

async function drag(device: Device, stroke: Stroke, node: Node | undefined): Promise<void> {
  const { display } = device;
  const { scale } = display.scene();
  const [first, last] = [stroke[0], stroke.at(-1) ?? stroke[0]];
  const scroller = node?.scroller;
  const start = performance.now();
  let anchor: number | undefined;
  for (let t = 0; t < last.t;) {
    t = Math.min(last.t, t + MOVE_INTERVAL_MS);
    await pause(start + t - performance.now(), device.power);
    const { y } = positionAt(stroke, t);
    // The content starts to follow only once the finger has left the slop.
    if (Math.abs(y - first.y) > SLOP_DP * scale)
      anchor ??= first.y + Math.sign(y - first.y) * SLOP_DP * scale;
    if (!scroller || anchor === undefined || anchor === y) continue;
    scroller.drag((anchor - y) / scale);
    anchor = y;
    display.changed();
  }
  if (scroller && anchor !== undefined) {
    const travelled = positionAt(stroke, last.t - STOPPED_MS).y - last.y;
    display.changed(scroller.release((travelled / scale / Math.min(STOPPED_MS, last.t)) * 1000));
  }
  if (first.y - last.y > 100 * scale) display.dismissKeyguard();
}

/** Plays one finger's stroke in real time. The view under it when it comes down gets it. */
export async function touch(device: Device, delivery: Delivery, stroke: Stroke): Promise<void> {
  const log = delivery.begin();
  const [first, last] = [stroke[0], stroke.at(-1) ?? stroke[0]];
  const { x, y } = first;
  const { scale } = device.display.scene();
  const window = delivery.dropped ? undefined : windowAt(device, first);
  const find = (wanted: (node: Node) => boolean): Node | undefined =>
    window && nodeAt(window.root, x, y, wanted);
  const list = find((node) => (node.scroller?.range ?? 0) > 0);
  // A touch on a flying list only catches it.
  const caught = list?.scroller?.halt() ?? false;

  if (stroke.some((sample) => Math.hypot(sample.x - x, sample.y - y) > SLOP_DP * scale)) {
    await drag(device, stroke, list);
    const hit = describeHit(list).hit;
    return log({ kind: 'swipe', x, y, toX: last.x, toY: last.y, ms: last.t, window: window?.type, hit });
  }

  const target = caught ? list : find((node) => isClickable(node) || node.onLongPress !== undefined);
  const long = last.t >= LONG_PRESS_MS;
  const process = device.activities.front?.process;
  await pause(last.t, device.power);
  const record = {
    kind: long ? 'long-press' : 'tap',
    x,
    y,
    window: window?.type,
    ...describeHit(target),
  } as const;
  // A window that closed under the finger gets no click.
  if (!window || windowAt(device, first)?.id !== window.id) return log(record);
  if (window.root.captured && process?.judgeTap)
    return log({ ...record, outcome: process.judgeTap(x, y) ? 'hit' : 'miss' });
  if (!contains(window.root.bounds, x, y)) window.onTouchOutside?.();
  else if (target && !target.disabled) {
    if (long && target.onLongPress) target.onLongPress();
    else target.onTap?.((x - target.frame.x) / scale);
  }
  log(record);
}
