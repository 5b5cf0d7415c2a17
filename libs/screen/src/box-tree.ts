import type { Bounds } from '#contracts';
import { overlaps } from './geometry.ts';

type Branch<Item> = { box: Bounds; item: Item } | { box: Bounds; halves: [Branch<Item>, Branch<Item>] };

/** More than this tie only when they are piled on one spot. */
const MAX_TIES = 64;

/** Rectangles in nested groups, so that a question about one place need not look at them all. */
export class BoxTree<Item> {
  readonly #root: Branch<Item> | undefined;

  constructor(items: Item[], boxOf: (item: Item) => Bounds) {
    const leaves = items.map((item) => ({ box: boxOf(item), item }));
    leaves.sort((a, b) => a.box[1] - b.box[1] || a.box[0] - b.box[0]);
    this.#root = group(leaves, 0, leaves.length);
  }

  /** Whether the test holds for any item that reaches into the area. It stops at the first. */
  some(area: Bounds, test: (item: Item) => boolean = () => true): boolean {
    return this.#root !== undefined && search(this.#root, area, test);
  }

  /** The items at the least finite distance. No box may be further away than a box inside it. */
  nearest(distanceTo: (box: Bounds) => number): Item[] {
    let least = Number.MAX_VALUE;
    let found: Item[] = [];
    const visit = (branch: Branch<Item>, distance: number): void => {
      if (distance > least || (distance === least && found.length >= MAX_TIES)) return;
      if ('item' in branch) {
        if (distance < least) found = [];
        least = distance;
        found.push(branch.item);
        return;
      }
      const [a, b] = branch.halves;
      const [toA, toB] = [distanceTo(a.box), distanceTo(b.box)];
      visit(toA <= toB ? a : b, Math.min(toA, toB));
      visit(toA <= toB ? b : a, Math.max(toA, toB));
    };
    if (this.#root) visit(this.#root, distanceTo(this.#root.box));
    return found;
  }
}

function group<Item>(leaves: Branch<Item>[], from: number, to: number): Branch<Item> | undefined {
  if (to - from <= 1) return leaves[from];
  const middle = (from + to) >> 1;
  const a = group(leaves, from, middle);
  const b = group(leaves, middle, to);
  if (!a || !b) return a ?? b;
  const box: Bounds = [
    Math.min(a.box[0], b.box[0]),
    Math.min(a.box[1], b.box[1]),
    Math.max(a.box[2], b.box[2]),
    Math.max(a.box[3], b.box[3]),
  ];
  return { box, halves: [a, b] };
}

function search<Item>(branch: Branch<Item>, area: Bounds, test: (item: Item) => boolean): boolean {
  if (!overlaps(branch.box, area)) return false;
  if ('item' in branch) return test(branch.item);
  return search(branch.halves[0], area, test) || search(branch.halves[1], area, test);
}
