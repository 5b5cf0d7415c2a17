/** What to undo when a command ends, last first. */
export class Undo {
  readonly #steps: (() => unknown)[] = [];

  add(step: () => unknown): void {
    this.#steps.unshift(step);
  }

  /** Runs the work, and then every step, even after one that fails. */
  static async after(work: (undo: Undo) => Promise<void>): Promise<void> {
    const undo = new Undo();
    try {
      await work(undo);
    } finally {
      for (const step of undo.#steps) await Promise.resolve().then(step).catch(console.error);
    }
  }
}
