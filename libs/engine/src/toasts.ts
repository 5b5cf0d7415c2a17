/** How long the on-device server keeps a toast in its tree. */
const TOAST_MS = 3500;

/** Tells a toast that an input brought from one that lingers from before it. */
export class Toasts {
  /** Each toast in the tree, and a time by which it had been shown. */
  #shownBy = new Map<string, number>();
  /** Those that came since the last input, whether or not they are still there. */
  readonly fresh = new Set<string>();

  see(toasts: string[], startedAt: number, endedAt: number): void {
    const earlier = this.#shownBy;
    this.#shownBy = new Map();
    for (const toast of toasts) {
      const since = earlier.get(toast);
      // One that outlives its time has been shown again.
      const isNew = since === undefined || startedAt - since > TOAST_MS;
      if (isNew) this.fresh.add(toast);
      this.#shownBy.set(toast, isNew ? endedAt : since);
    }
  }
}
