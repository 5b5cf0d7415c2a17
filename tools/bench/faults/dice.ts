import { createHash } from 'node:crypto';

/** Draws that repeat for a seed. */
export class Dice {
  readonly #seed: string;
  #thrown = 0;

  constructor(seed: number | string) {
    this.#seed = String(seed);
  }

  /** From `least` to `most`, both included. */
  int(least: number, most: number): number {
    const draw = createHash('sha256')
      .update(`${this.#seed} ${this.#thrown++}`)
      .digest()
      .readUInt32BE();
    return least + (draw % (most - least + 1));
  }

  chance(percent: number): boolean {
    return this.int(1, 100) <= percent;
  }
}
