import type { Readable } from 'node:stream';

/** Bytes for one reader, who can wait for an exact number of them however they were split. */
export class ByteQueue {
  #chunks: Buffer[] = [];
  #length = 0;
  #ended = false;
  #wake: (() => void) | undefined;

  static of(data: Buffer = Buffer.alloc(0)): ByteQueue {
    const queue = new ByteQueue();
    queue.push(data);
    queue.end();
    return queue;
  }

  static from(stream: Readable): ByteQueue {
    const queue = new ByteQueue();
    stream.on('data', (chunk: Buffer) => queue.push(chunk));
    stream.once('end', () => queue.end()).once('close', () => queue.end());
    return queue;
  }

  push(data: Buffer): void {
    if (this.#ended || data.length === 0) return;
    this.#chunks.push(data);
    this.#length += data.length;
    this.#wake?.();
  }

  end(): void {
    this.#ended = true;
    this.#wake?.();
  }

  /** Undefined if the bytes end first. */
  async read(count: number): Promise<Buffer | undefined> {
    await this.#waitFor(count);
    return this.#length < count ? undefined : this.#take(count);
  }

  async readToEnd(): Promise<Buffer> {
    await this.#waitFor(Infinity);
    return this.#take(this.#length);
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Buffer> {
    for (await this.#waitFor(1); this.#length > 0; await this.#waitFor(1)) yield this.#take(this.#length);
  }

  async #waitFor(count: number): Promise<void> {
    while (this.#length < count && !this.#ended) await new Promise<void>((resolve) => (this.#wake = resolve));
  }

  #take(count: number): Buffer {
    const [first] = this.#chunks;
    const whole = first && first.length >= count ? first : Buffer.concat(this.#chunks);
    const later = whole === first ? this.#chunks.slice(1) : [];
    this.#chunks = whole.length > count ? [whole.subarray(count), ...later] : later;
    this.#length -= count;
    return whole.subarray(0, count);
  }
}
