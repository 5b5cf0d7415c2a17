import type { Bounds } from '#contracts';
import { areaOf, freePart, intersect } from './geometry.ts';
import { type Element, ownerOf, type Screen, type Window } from './screen.ts';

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

/** Higher windows, and clickable elements drawn later that are no descendants. */
export function coversOf(screen: Screen, element: Element): Cover[] {
  const covers = windowsOver(screen, element);
  for (let node = element; node.parent; node = node.parent) {
    for (const sibling of node.parent.children) {
      if (!drawnAfter(sibling, node)) continue;
      for (const cover of clickablesIn(sibling, element.bounds)) {
        if (!isTouchLayerOf(element, cover)) covers.push(cover);
      }
    }
  }
  return covers;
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
function isTouchLayerOf(element: Element, { by }: { by: Element }): boolean {
  const blank = by.children.length === 0 && by.text === '' && by.desc === '';
  const near = by.parent === element.parent || by.parent === element.parent?.parent;
  return blank && near && !ownerOf(element) && areaOf(by.bounds) <= areaOf(element.bounds) * 20;
}

/** The part of the element that the covers leave, unless that is too small to be sure of hitting. */
export function uncoveredPart(element: Element, covers: Cover[]): Bounds | undefined {
  if (!element.visible) return undefined;
  const free = freePart(
    element.visible,
    covers.map(({ area }) => area),
  );
  return free && areaOf(free) >= areaOf(element.visible) / 8 ? free : undefined;
}
