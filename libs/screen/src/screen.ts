import type { Bounds } from '#contracts';

/** One node of the accessibility tree. */
export interface Element {
  /** Position in document order, among the elements that have bounds. */
  index: number;
  /** The index of its last descendant, so that ancestry is two comparisons. */
  lastIndex: number;
  parent: Element | undefined;
  children: Element[];
  className: string;
  package: string;
  id: string;
  /** Empty while a field shows only its hint. */
  text: string;
  desc: string;
  hint: string;
  bounds: Bounds;
  /** The part inside the window and every scrolling ancestor, if any is. */
  visible: Bounds | undefined;
  drawingOrder: number;
  /** Android's number for its window, where the tree gives one. */
  windowId: number;
  enabled: boolean;
  clickable: boolean;
  longClickable: boolean;
  checkable: boolean;
  checked: boolean;
  selected: boolean;
  focused: boolean;
  scrollable: boolean;
  editable: boolean;
  password: boolean;
  /** Its reference in the screen as text, once a `ScreenText` has seen it. */
  ref: string | undefined;
}

export const NO_BOUNDS: Bounds = [0, 0, 0, 0];

export function blankElement(): Element {
  return {
    index: 0,
    lastIndex: 0,
    parent: undefined,
    children: [],
    className: '',
    package: '',
    id: '',
    text: '',
    desc: '',
    hint: '',
    bounds: NO_BOUNDS,
    visible: undefined,
    drawingOrder: 0,
    windowId: 0,
    enabled: true,
    clickable: false,
    longClickable: false,
    checkable: false,
    checked: false,
    selected: false,
    focused: false,
    scrollable: false,
    editable: false,
    password: false,
    ref: undefined,
  };
}

export type WindowKind = 'app' | 'keyboard' | 'system';

export interface Window {
  kind: WindowKind;
  package: string;
  /** Where it takes touches. */
  area: Bounds;
  /** In document order. Empty for a keyboard that the driver knows of but cannot read. */
  elements: Element[];
}

export interface Screen {
  xml: string;
  width: number;
  height: number;
  /** Topmost first. */
  windows: Window[];
  toasts: string[];
}

/** Draws the bars, the notification shade and the lock screen. */
export const SYSTEM_UI = 'com.android.systemui';

export function displayOf({ width, height }: Screen): Bounds {
  return [0, 0, width, height];
}

export function appWindows(screen: Screen): Window[] {
  return screen.windows.filter((window) => window.kind === 'app');
}

/** The package of the topmost app window. */
export function frontApp(screen: Screen): string {
  return appWindows(screen)[0]?.package ?? '';
}

export function visibleElements(screen: Screen, kind: WindowKind = 'app'): Element[] {
  return screen.windows
    .filter((window) => window.kind === kind)
    .flatMap((window) => window.elements.filter((element) => element.visible));
}

export function focusedField(screen: Screen): Element | undefined {
  return visibleElements(screen).find((element) => element.focused && element.editable);
}

/** Whether `inner` is `outer` or lies under it. */
export function isWithin(inner: Element, outer: Element): boolean {
  return inner.index >= outer.index && inner.index <= outer.lastIndex;
}

export function inReadingOrder(elements: Element[]): Element[] {
  return elements.toSorted((a, b) => a.bounds[1] - b.bounds[1] || a.bounds[0] - b.bounds[0]);
}

export const ADAPTER_VIEW = /(?:ListView|GridView|RecyclerView)$/;

/** The element that would take a tap on this one. */
export function ownerOf(element: Element): Element | undefined {
  let child: Element | undefined;
  for (let node: Element | undefined = element; node; child = node, node = node.parent) {
    // A classic list is the clickable one, but each of its rows is a target of its own.
    if (node.clickable) return child && ADAPTER_VIEW.test(node.className) ? child : node;
  }
  return undefined;
}
