/** What a process has left for later, all of which ends with it. */
export class Timers {
  stopped = false;
  readonly #waiting = new Set<NodeJS.Timeout>();
  /** The periods whose next tick is awaited. */
  readonly #ticking = new Set<number>();

  after(ms: number, work: () => void): void {
    const timer = setTimeout(() => {
      this.#waiting.delete(timer);
      work();
    }, ms);
    this.#waiting.add(timer.unref());
  }

  /** The whole periods since a moment. `tick` is called once, when the next one ends. */
  periodsSince(start: number, period: number, tick: () => void): number {
    const elapsed = performance.now() - start;
    if (!this.#ticking.has(period)) {
      this.#ticking.add(period);
      this.after(Math.ceil(period - (elapsed % period)), () => {
        this.#ticking.delete(period);
        tick();
      });
    }
    return Math.floor(elapsed / period);
  }

  stop(): void {
    this.stopped = true;
    for (const timer of this.#waiting) clearTimeout(timer);
  }
}
