import { easeOut } from './view.ts';

// Android's fling curve at its default friction, in dp.
const DECELERATION = Math.log(0.78) / Math.log(0.9);
const FRICTION = 0.015 * 9.80665 * 39.37 * 160 * 0.84;
const SLOWEST_FLING = 50;
const FASTEST_FLING = 8000;

export type Axis = 'x' | 'y';

/** The position of a scrolling view, in dp. */
export class Scroller {
  /** How far the content reaches past the view; set by each layout. */
  range = 0;
  readonly axis: Axis;
  /** For a view whose position is also a variable of its app. */
  onMove: (() => void) | undefined;
  #offset = 0;
  #fling: { start: number; ms: number; distance: number } | undefined;

  constructor(axis: Axis = 'y') {
    this.axis = axis;
  }

  get flying(): boolean {
    return this.#fling !== undefined && performance.now() < this.#fling.start + this.#fling.ms;
  }

  get offset(): number {
    const fling = this.#fling;
    const flown = fling ? fling.distance * easeOut((performance.now() - fling.start) / fling.ms) : 0;
    return Math.max(0, Math.min(this.range, this.#offset + flown));
  }

  /** Stops a fling, and says whether one was under way. */
  halt(): boolean {
    const fling = this.#fling;
    this.#offset = this.offset;
    this.#fling = undefined;
    if (!fling) return false;
    // In the last few dp nothing visibly moves, and a touch counts as usual.
    const left = Math.abs(fling.distance) * (1 - easeOut((performance.now() - fling.start) / fling.ms));
    return left > 2 && this.#offset > 0 && this.#offset < this.range;
  }

  /** How far the content can still go, forwards for a positive number. */
  room(direction: number): number {
    return direction > 0 ? this.range - this.offset : this.offset;
  }

  jumpTo(offset: number): void {
    this.#fling = undefined;
    this.#offset = Math.max(0, Math.min(this.range, offset));
  }

  /** Returns the part of the distance that there was no room for. */
  drag(distance: number): number {
    const wanted = this.offset + distance;
    this.jumpTo(wanted);
    this.onMove?.();
    return wanted - this.#offset;
  }

  /** Lets go at a speed in dp/s. Returns how long the content keeps moving. */
  release(velocity: number): number {
    const speed = Math.min(Math.abs(velocity), FASTEST_FLING);
    if (speed < SLOWEST_FLING) return 0;
    const growth = Math.log((0.35 * speed) / FRICTION) / (DECELERATION - 1);
    const [ms, distance] = [1000 * Math.exp(growth), FRICTION * Math.exp(DECELERATION * growth)];
    const room = this.room(velocity);
    this.#fling = { start: performance.now(), ms, distance: Math.sign(velocity) * distance };
    return room >= distance ? ms : ms * (1 - Math.sqrt(1 - room / distance));
  }
}
