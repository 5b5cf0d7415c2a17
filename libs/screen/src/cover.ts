import type { Bounds } from '#contracts';
import {
  areaOf,
  encloses,
  freePart,
  heightOf,
  intersect,
  overlaps,
  sameBounds,
  widthOf,
} from './geometry.ts';
import { placesOf } from './places.ts';
import { type Element, isWithin, ownerOf, type Screen, type Window } from './screen.ts';

/** Something that would take a touch meant for an element. */
export interface Cover {
  area: Bounds;
  by: Window | Element;
}

export function windowsOver(screen: Screen, element: Element): Cover[] {
  const own = screen.windows.findIndex(({ elements }) => {
    const root = elements[0];
    return root !== undefined && element.index >= root.index && element.index <= root.lastIndex;
  });
  return screen.windows
    .slice(0, own)
    .filter(({ area }) => intersect(area, element.bounds))
    .map((window) => ({ area: window.area, by: window }));
}

/** What overlaps more clickables than this counts as covered, which bounds the work on any tree. */
const MAX_OVERLAPS = 256;

const clickablesNear = placesOf(({ clickable }) => clickable);

/** Higher windows, an open drawer's scrim, and clickable elements drawn later that are no descendants. */
export function coversOf(screen: Screen, element: Element): Cover[] {
  const covers = windowsOver(screen, element);
  const area = element.visible;
  if (!area) return covers;
  const scrim = scrimOver(element);
  if (scrim) return [...covers, scrim];
  let met = 0;
  clickablesNear(element).some(area, (other) => {
    if (!other.visible || isWithin(element, other) || isWithin(other, element)) return false;
    const inPile = ++met > MAX_OVERLAPS;
    if (!inPile && !liesOver(other, element)) return false;
    covers.push({ area: inPile ? area : other.visible, by: other });
    return inPile || encloses(other.visible, area);
  });
  return covers;
}

function liesOver(other: Element, element: Element): boolean {
  let theirs = other;
  while (theirs.parent && !isWithin(element, theirs.parent)) {
    theirs = theirs.parent;
    // The outermost clickable stands for those in it, and no touch reaches a child outside its parent.
    if (theirs.clickable || !theirs.visible || !overlaps(theirs.visible, element.bounds)) return false;
  }
  let ours = element;
  while (ours.parent && ours.parent !== theirs.parent) ours = ours.parent;
  return drawnAfter(theirs, ours) && !isTouchLayerOf(element, other) && !isBackdropOf(ours, other);
}

/** While its drawer is out, a DrawerLayout takes every touch on the page, and closes the drawer. */
function scrimOver(element: Element): Cover | undefined {
  for (let page = element; page.parent; page = page.parent) {
    const { children, className, bounds } = page.parent;
    // It holds a page and a drawer for each side.
    if (children.length < 2 || children.length > 3 || !className.endsWith('.DrawerLayout')) continue;
    if (widthOf(page.bounds) < widthOf(bounds)) continue;
    const drawer = children.find(({ visible }) => visible && isDrawerOf(bounds, visible));
    if (drawer) return { area: bounds, by: drawer };
  }
  return undefined;
}

function isDrawerOf(layout: Bounds, panel: Bounds): boolean {
  const share = widthOf(panel) / widthOf(layout);
  const atSide = panel[0] === layout[0] || panel[2] === layout[2];
  return atSide && share > 0.2 && share < 1 && heightOf(panel) > heightOf(layout) / 2;
}

/**
 * Without `drawing-order` this is an estimate, since Android lists siblings by where they start. Where that
 * explains their order it says nothing of depth, and the smaller is taken to lie on the larger, as a drawer does.
 */
function drawnAfter(a: Element, b: Element): boolean {
  if (a.drawingOrder !== b.drawingOrder) return a.drawingOrder > b.drawingOrder;
  const [first, second] = a.index < b.index ? [a.bounds, b.bounds] : [b.bounds, a.bounds];
  const listedByPlace = (second[1] - first[1] || second[0] - first[0]) > 0;
  const secondOnTop = !listedByPlace || areaOf(second) <= areaOf(first);
  return a !== b && secondOnTop === a.index > b.index;
}

/** The outermost clickable elements at or under `node` that reach into `area`. */
export function clickablesIn(node: Element, area: Bounds): (Cover & { by: Element })[] {
  if (!node.visible || !intersect(node.visible, area)) return [];
  if (node.clickable) return [{ area: node.visible, by: node }];
  return node.children.flatMap((child) => clickablesIn(child, area));
}

/** Apps often lay a blank clickable view over a label that takes no touches itself. That is its button. */
function isTouchLayerOf(element: Element, by: Element): boolean {
  const near = by.parent === element.parent || by.parent === element.parent?.parent;
  return isBlank(by) && near && !ownerOf(element) && areaOf(by.bounds) <= areaOf(element.bounds) * 20;
}

/** Where the order is a guess, a blank image that just fills a strip of labelled buttons is its background. */
function isBackdropOf(button: Element, image: Element): boolean {
  const strip = button.parent;
  if (!strip?.parent || image.parent !== strip || image.drawingOrder !== button.drawingOrder) return false;
  const fills = sameBounds(image.bounds, strip.bounds) && heightOf(strip.bounds) * 3 < widthOf(strip.bounds);
  const labelled = button.clickable && (button.text !== '' || button.desc !== '');
  const oneOfSeveral = widthOf(button.bounds) * 2 < widthOf(strip.bounds);
  return fills && labelled && oneOfSeveral && isBlank(image) && image.className.endsWith('.ImageView');
}

function isBlank({ children, text, desc }: Element): boolean {
  return children.length === 0 && text === '' && desc === '';
}

/** The part of the element that the covers leave, unless that is too small to be sure of hitting. */
export function uncoveredPart(element: Element, covers: Cover[]): Bounds | undefined {
  if (!element.visible || covers.length === 0) return element.visible;
  return freePart(
    element.visible,
    covers.map(({ area }) => area),
    areaOf(element.visible) / 8,
  );
}
