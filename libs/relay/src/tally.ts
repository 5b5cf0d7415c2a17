import { z } from 'zod';
import type { Meter, ModelSettings } from '#contracts';

const Count = z.int().min(0).nullable().catch(null);

const add = (sum: number | null, more: number | null): number | null =>
  more === null ? sum : (sum ?? 0) + more;

/** Null if the model has no price. */
export function costOf(
  prices: ModelSettings['prices'],
  model: string,
  { input, cached, output }: { input: number; cached?: number | null; output: number },
): number | null {
  const price = prices && Object.hasOwn(prices, model) ? prices[model] : undefined;
  if (!price) return null;
  const cheap = Math.min(cached ?? 0, input);
  return (
    ((input - cheap) * price.input + cheap * (price.cached_input ?? price.input) + output * price.output) /
    1e6
  );
}

/** What one request used, over all its tries. */
export class Tally {
  tries = 0;
  sentBytes = 0;
  receivedBytes = 0;
  heldMs = 0;
  incremental = false;
  requestId: string | undefined;
  readonly #started = performance.now();
  /** By try: some servers repeat a running total, of which the last counts. */
  readonly #usage = new Map<number, Record<'input' | 'cached' | 'output', number | null>>();

  report(input: unknown, cached: unknown, output: unknown): void {
    const usage = { input: Count.parse(input), cached: Count.parse(cached), output: Count.parse(output) };
    // No prompt is empty, so a server that says 0 did not count.
    if (usage.input) this.#usage.set(this.tries, usage);
  }

  meter(model: string, transport: Meter['transport'], prices: ModelSettings['prices']): Meter {
    const sum = (key: 'input' | 'cached' | 'output'): number | null =>
      [...this.#usage.values()].map((usage) => usage[key]).reduce(add, null);
    const [input, cached, output] = [sum('input'), sum('cached'), sum('output')];
    const cost = input === null || output === null ? null : costOf(prices, model, { input, cached, output });
    return {
      model,
      transport,
      input_tokens: input,
      cached_tokens: cached,
      output_tokens: output,
      cost,
      duration_ms: Math.round(performance.now() - this.#started),
      sent_bytes: this.sentBytes,
      received_bytes: this.receivedBytes,
      tries: this.tries,
      held_ms: Math.round(this.heldMs) || undefined,
      incremental: this.incremental,
      request_id: this.requestId,
    };
  }
}
