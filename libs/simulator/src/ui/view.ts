import type { Value } from '../app/expression.ts';
import type { Field } from './field.ts';
import type { Axis, Scroller } from './scroller.ts';

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** What a view draws, in dp from its own top left corner. */
export type Shape =
  | ({ kind: 'box'; fill?: string; radius?: number; stroke?: string; strokeWidth?: number } & Rect)
  | { kind: 'text'; x: number; baseline: number; text: string; size: number; color: string; medium?: boolean }
  | { kind: 'icon'; x: number; y: number; size: number; name: string; color: string; weight: number };

interface Traits {
  className: string;
  id?: string;
  text?: string;
  desc?: string;
  hint?: string;
  error?: string;
  checked?: boolean;
  disabled?: boolean;
  focused?: boolean;
  /** A captured node's attributes, which outrank everything derived. */
  captured?: Record<string, string>;
  shapes?: Shape[];
  field?: Field;
  scroller?: Scroller;
  /** Gets the touch's distance from the view's left edge, in dp. */
  onTap?: (x: number) => void;
  onLongPress?: () => void;
  onDoubleTap?: () => void;
  /** What a long press picks up, to be dropped on another view. */
  dragged?: Value;
  onDrop?: (dragged: Value) => void;
  /** A slider's value, and accessibility's action that sets it: false if nothing changed. */
  progress?: { value: number; set: (value: number) => boolean };
  /** Takes a moving finger: its distance from the left edge, and its last step. One that `seeks` takes a tap too. */
  follower?: { axes: Axis[]; seeks?: boolean; move: (x: number, step: Record<Axis, number>) => void };
  pinch?: { minSpan: number; apply: (factor: number, degrees: number) => void };
  /** Its shapes may reach past its edges, and are cut there. */
  clips?: boolean;
}

/** A laid-out view, in dp from its parent's corner. */
export interface View extends Traits, Rect {
  children?: View[];
  /** Accessibility does not see its children. */
  merged?: boolean;
  /** Descendants that are out of view are reported all the same, with these bounds. */
  offscreen?: 'unclipped' | 'empty';
}

/** A view as accessibility sees it: in screen pixels, clipped, and only if some of it shows. */
export interface Node extends Traits {
  /** The same for as long as the view lives. */
  key: string;
  index: number;
  frame: Rect;
  bounds: Rect;
  children: Node[];
  /** The children that are drawn and take touches, where those are not the ones reported. */
  drawn?: Node[];
}

export interface Window {
  id: number;
  type: 'application' | 'keyboard' | 'system';
  title: string;
  packageName: string;
  root: Node;
  /** Takes every touch, and hides the windows under it from accessibility. */
  modal?: boolean;
  focusable?: boolean;
  secure?: boolean;
  dark?: boolean;
  onTouchOutside?: () => void;
}

/** The screen in dp, and how many pixels make one. */
export interface Metrics {
  width: number;
  height: number;
  scale: number;
}

export const STATUS_BAR = 28;
export const NAVIGATION_BAR = 48;

export function contains(rect: Rect, x: number, y: number): boolean {
  return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

function intersect(a: Rect, b: Rect): Rect {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  return { x, y, width, height: Math.min(a.y + a.height, b.y + b.height) - y };
}

const hasArea = ({ width, height }: Rect): boolean => width > 0 && height > 0;

const NOWHERE = { x: 0, y: 0, width: 0, height: 0 };

/** What a view inherits from its parent. */
interface Frame extends Pick<View, 'offscreen'> {
  left: number;
  top: number;
  clip: Rect;
}

/** Turns a window's views into nodes. Children that are clipped away leave gaps in `index`. */
export function toNodes(root: View, windowId: number, metrics: Metrics): Node {
  const pixels = (dp: number): number => Math.round(dp * metrics.scale);
  const convert = (view: View, { left, top, clip, offscreen }: Frame, path: string, index: number): Node => {
    const { x, y, width, height, children = [], merged, offscreen: own, ...traits } = view;
    const corner = { x: pixels(left + x), y: pixels(top + y) };
    const frame = {
      ...corner,
      width: pixels(left + x + width) - corner.x,
      height: pixels(top + y + height) - corner.y,
    };
    const bounds = intersect(frame, clip);
    const inner = { left: left + x, top: top + y, clip: bounds, offscreen: own ?? offscreen };
    const all = (hasArea(bounds) || offscreen ? children : []).map((child, i) =>
      convert(child, inner, `${path}/${i}`, i),
    );
    const drawn = all.filter((child) => hasArea(intersect(child.frame, bounds)));
    return {
      ...traits,
      key: `${view.field ? `${windowId}:${view.field.name}` : path}:${view.className}:${view.id ?? ''}`,
      index,
      frame,
      // Android's `Rect.intersect` leaves a rectangle as it is when the two do not meet.
      bounds: hasArea(bounds) ? bounds : offscreen === 'empty' ? NOWHERE : frame,
      children: merged ? [] : inner.offscreen ? all.filter((child) => hasArea(child.frame)) : drawn,
      drawn,
    };
  };
  const screen = { x: 0, y: 0, width: pixels(metrics.width), height: pixels(metrics.height) };
  return convert(root, { left: 0, top: 0, clip: screen }, String(windowId), 0);
}

export function* descend(node: Node): Generator<Node> {
  yield node;
  for (const child of node.children) yield* descend(child);
}

/** The views that are offered a touch: children before their parent, and later children first. */
export function nodesAt(node: Node, x: number, y: number): Node[] {
  if (!contains(node.bounds, x, y)) return [];
  return [...(node.drawn ?? node.children).toReversed().flatMap((child) => nodesAt(child, x, y)), node];
}

export const isLongClickable = (node: Node): boolean =>
  node.onLongPress !== undefined || node.dragged !== undefined;

export const isClickable = (node: Node): boolean =>
  node.captured ? node.captured.clickable === 'true' : (node.onTap ?? node.onDoubleTap) !== undefined;

/** What a person would call a view: its own words, or else its first child's. */
export function labelOf(node: Node): string | undefined {
  for (const each of descend(node)) {
    const label = each.field ? each.hint : each.text || each.desc;
    if (label) return label;
  }
  return undefined;
}

export const easeOut = (progress: number): number => 1 - (1 - Math.min(1, Math.max(0, progress))) ** 2;
