import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, Logger } from '@nestjs/common';
import { Bus } from '../bus/bus.ts';
import { ApiError } from '../http/api-error.ts';
import { note } from '../monitoring/log.ts';
import { BlobStore } from './blob-store.ts';

/** How long hosts are asked to keep their evidence and send it again. They try for 30 s at least. */
const PATIENCE_MS = 20_000;
const PROBE_EVERY_MS = 1000;
/** A disk that is all but full still takes a few bytes. */
const PROBE_BYTES = 256 << 10;

/** Knows whether the blob store takes evidence. While it does not, no attempt starts, since none could pass. */
@Injectable()
export class BlobWatch {
  readonly #stop = new AbortController();
  #downSince: number | undefined;
  #probing: Promise<boolean> | undefined;

  constructor(
    private readonly blobs: BlobStore,
    private readonly bus: Bus,
  ) {
    bus.subscribe('setting', 'blobs', () => void this.#works());
  }

  get isDown(): boolean {
    return this.#downSince !== undefined;
  }

  get downForMs(): number {
    return Date.now() - (this.#downSince ?? Date.now());
  }

  /** Gives what the write gives, or nothing once it is given up. Early in an outage, it asks the host to come again. */
  async keep<Result>(what: string, write: () => Promise<Result>): Promise<Result | undefined> {
    const lost = (error: unknown): undefined => {
      Logger.warn(`A ${what} could not be stored: ${String(error)}`, 'Evidence');
    };
    if (!this.isDown) {
      try {
        return await write();
      } catch {
        if (await this.#works()) return write().catch(lost);
      }
    }
    if (this.downForMs < PATIENCE_MS)
      throw new ApiError(503, 'blobs_down', 'The blob store takes nothing at present. Try again');
    return undefined;
  }

  #works(): Promise<boolean> {
    return (this.#probing ??= this.#probe().finally(() => (this.#probing = undefined)));
  }

  async #probe(): Promise<boolean> {
    const key = 'diagnosis/probe';
    try {
      await this.blobs.write(key, randomBytes(PROBE_BYTES));
      await this.blobs.remove(key).catch(() => undefined);
    } catch (error) {
      if (!this.isDown) void this.#awaitReturn(error);
      return false;
    }
    if (this.isDown)
      note('log', 'Evidence', 'The blob store takes evidence again', { down_ms: this.downForMs });
    this.#downSince = undefined;
    return true;
  }

  async #awaitReturn(error: unknown): Promise<void> {
    this.#downSince = Date.now();
    Logger.error(
      `The blob store takes nothing, so waiting tasks are held: ${String(error)}`,
      undefined,
      'Evidence',
    );
    this.bus.publish('setting', 'blobs', 'changed');
    const { signal } = this.#stop;
    while (this.isDown && (await sleep(PROBE_EVERY_MS, true, { signal }).catch(() => false)))
      await this.#works();
  }

  onModuleDestroy(): void {
    this.#stop.abort();
  }
}
