import type { Axis, Scroller } from '../ui/scroller.ts';
import type { Node } from '../ui/view.ts';
import type { Device } from './device.ts';
import { pause } from './latency.ts';
import { endOf, positionAt, SLOP_DP, type Point, type Stroke } from './stroke.ts';

const MOVE_INTERVAL_MS = 40;
// Android takes a finger that has rested this long to have stopped.
const STOPPED_MS = 40;

interface Claim {
  node: Node;
  axis: Axis;
  /** The point up to which the view has followed. */
  anchor: Point;
}

const scrolls = ({ scroller }: Node, axis: Axis): boolean => scroller?.axis === axis && scroller.range > 0;
const takes = (node: Node, axis: Axis): boolean =>
  scrolls(node, axis) || (!node.disabled && node.follower?.axes.includes(axis) === true);

/** The innermost view that moves along an axis on which the finger has left the slop. The slop itself is lost. */
function claimOf(under: Node[], first: Point, at: Point, slop: number): Claim | undefined {
  const travel = (axis: Axis): number => Math.abs(at[axis] - first[axis]);
  const axes: Axis[] = travel('x') > travel('y') ? ['x', 'y'] : ['y', 'x'];
  for (const axis of axes) {
    const node = travel(axis) > slop ? under.find((each) => takes(each, axis)) : undefined;
    if (node)
      return {
        node,
        axis,
        anchor: { ...first, [axis]: first[axis] + Math.sign(at[axis] - first[axis]) * slop },
      };
  }
  return undefined;
}

async function reportFlight({ power }: Device, scroller: Scroller): Promise<void> {
  while (scroller.onMove && scroller.flying) {
    await pause(MOVE_INTERVAL_MS, power);
    scroller.onMove();
  }
}

/** Plays a moving finger in real time. Returns the view that followed it. */
export async function drag(device: Device, stroke: Stroke, under: Node[]): Promise<Node | undefined> {
  const { display, power } = device;
  const { scale } = display.scene();
  const [first, lift] = [stroke[0], endOf(stroke)];
  // A jump at the very end is a lift elsewhere, with no move before it.
  const moves: Stroke = stroke.at(-2)?.t === lift.t ? [first, ...stroke.slice(1, -1)] : stroke;
  const nested = (axis: Axis): Scroller[] =>
    under.flatMap((node) => (scrolls(node, axis) && node.scroller) || []);
  const start = performance.now();
  let claim: Claim | undefined;
  for (let t = 0; t < lift.t;) {
    t = Math.min(lift.t, t + MOVE_INTERVAL_MS);
    await pause(start + t - performance.now(), power);
    const at = positionAt(moves, t);
    claim ??= claimOf(under, first, at, SLOP_DP * scale);
    if (!claim) continue;
    const { node, axis, anchor } = claim;
    const step = { x: (at.x - anchor.x) / scale, y: (at.y - anchor.y) / scale };
    if (step.x === 0 && step.y === 0) continue;
    if (node.follower) node.follower.move((at.x - node.frame.x) / scale, step);
    // What an inner list has no room for goes to the one around it.
    else nested(axis).reduce((left, scroller) => scroller.drag(left), -step[axis]);
    claim.anchor = at;
    display.changed();
  }
  if (claim?.node.scroller) {
    const travelled = positionAt(moves, lift.t - STOPPED_MS)[claim.axis] - endOf(moves)[claim.axis];
    const velocity = (travelled / scale / Math.min(STOPPED_MS, lift.t)) * 1000;
    const scroller = nested(claim.axis).find((each) => each.room(velocity) > 0);
    if (scroller) {
      display.changed(scroller.release(velocity));
      // Only the phone closing cuts the flight short.
      reportFlight(device, scroller).catch(() => undefined);
    }
  }
  return claim?.node;
}
