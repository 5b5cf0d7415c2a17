import type { Node } from '../ui/view.ts';
import { distance, type Point } from './stroke.ts';

export const DOUBLE_TAP_MS = 300;
const SHORTEST_GAP_MS = 40;
const DOUBLE_TAP_SLOP_DP = 100;

/** Android's `GestureDetector`: a view that takes double taps hears of a single one only when no second comes. */
export class DoubleTaps {
  #first: { key: string; at: Point; liftedAt: number; timer: NodeJS.Timeout } | undefined;

  /** Called when a finger comes down, at a point in dp. True if that completes a double tap. */
  completes({ key }: Node, at: Point, now: number): boolean {
    const first = this.#first;
    if (first?.key !== key) return false;
    clearTimeout(first.timer);
    this.#first = undefined;
    return now - first.liftedAt >= SHORTEST_GAP_MS && distance(first.at, at) < DOUBLE_TAP_SLOP_DP;
  }

  /** Called when a first tap lifts. The time for a second counts from when the first came down. */
  hold({ key }: Node, at: Point, downAt: number, heldMs: number, single: () => void): void {
    const confirm = (): void => {
      if (this.#first?.timer === timer) this.#first = undefined;
      single();
    };
    const timer = setTimeout(confirm, Math.max(0, DOUBLE_TAP_MS - heldMs)).unref();
    this.#first = { key, at, liftedAt: downAt + heldMs, timer };
  }
}
