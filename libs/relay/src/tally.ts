import { z } from 'zod';
import type { Meter, ModelSettings } from '#contracts';

const Count = z.int().min(0).nullable().catch(null);

/** What OpenAI bills for a cache write, over the input's price. Its models that bill none report none. */
const CACHE_WRITE_FACTOR = 1.25;

/** What was read from the cache, or written to it, is part of the input. */
export interface Tokens {
  input: number;
  cached?: number | null;
  written?: number | null;
  output: number;
}

const add = (sum: number | null, more: number | null): number | null =>
  more === null ? sum : (sum ?? 0) + more;

/** Null if the model has no price. */
export function costOf(
  prices: ModelSettings['prices'],
  model: string,
  { input, cached, written, output }: Tokens,
): number | null {
  const price = prices && Object.hasOwn(prices, model) ? prices[model] : undefined;
  if (!price) return null;
  const cheap = Math.min(cached ?? 0, input);
  const dear = Math.min(written ?? 0, input - cheap);
  const { cached_input: read = price.input, cache_write: write = price.input * CACHE_WRITE_FACTOR } = price;
  return ((input - cheap - dear) * price.input + cheap * read + dear * write + output * price.output) / 1e6;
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
  readonly #usage = new Map<number, Record<keyof Tokens, number | null>>();

  report(input: unknown, details: Record<string, unknown> | null | undefined, output: unknown): void {
    const usage = {
      input: Count.parse(input),
      cached: Count.parse(details?.cached_tokens),
      written: Count.parse(details?.cache_write_tokens),
      output: Count.parse(output),
    };
    // No prompt is empty, so a server that says 0 did not count.
    if (usage.input) this.#usage.set(this.tries, usage);
  }

  meter(model: string, transport: Meter['transport'], prices: ModelSettings['prices']): Meter {
    const sum = (key: keyof Tokens): number | null =>
      [...this.#usage.values()].map((usage) => usage[key]).reduce(add, null);
    const [input, cached, written, output] = [sum('input'), sum('cached'), sum('written'), sum('output')];
    const cost =
      input === null || output === null ? null : costOf(prices, model, { input, cached, written, output });
    return {
      model,
      transport,
      input_tokens: input,
      cached_tokens: cached,
      cache_write_tokens: written || undefined,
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
