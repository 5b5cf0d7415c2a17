import type { ModelSettings, Reply } from '#contracts';
import { Client, proxyFor } from './client.ts';
import type { Call, Line } from './line.ts';
import { ModelSocket } from './model-socket.ts';

export interface SocketLimits {
  idleMs: number;
  /** OpenAI closes a connection at 60 minutes. */
  ageMs: number;
  /** Beyond the requests in flight, which have one each. */
  kept: number;
}

const LIMITS: SocketLimits = { idleMs: 60_000, ageMs: 55 * 60_000, kept: 64 };

/** Responses over WebSocket: a connection for each conversation, kept between its requests. */
export class SocketLine implements Line {
  readonly #client: Client;
  readonly #proxy: string | undefined;
  readonly #limits: SocketLimits;
  /** By cache key, the longest unused first. A socket in use is not here, so no two requests share one. */
  readonly #idle = new Map<string, { socket: ModelSocket; taskId: string; timer: NodeJS.Timeout }>();

  constructor(settings: ModelSettings, limits: Partial<SocketLimits> = {}) {
    this.#proxy = proxyFor(settings);
    this.#client = new Client(settings);
    this.#limits = { ...LIMITS, ...limits };
  }

  async send(call: Call, signal: AbortSignal): Promise<Reply> {
    const socket = this.#socketFor(call);
    try {
      const reply = await socket.send(call, signal);
      signal.throwIfAborted();
      this.#keep(call, socket);
      return reply;
    } catch (error) {
      // The rest of this response must not be read as the next.
      socket.close();
      throw error;
    }
  }

  #socketFor(call: Call): ModelSocket {
    const kept = this.#take(call.cacheKey);
    if (kept?.isOpen && performance.now() - kept.openedAt < this.#limits.ageMs) return kept;
    kept?.close();
    return new ModelSocket(this.#client, this.#proxy, call);
  }

  #keep({ cacheKey, taskId }: Call, socket: ModelSocket): void {
    this.#drop(cacheKey);
    const timer = setTimeout(() => this.#drop(cacheKey), this.#limits.idleMs);
    this.#idle.set(cacheKey, { socket, taskId, timer });
    for (const key of this.#idle.keys()) if (this.#idle.size > this.#limits.kept) this.#drop(key);
  }

  #take(key: string): ModelSocket | undefined {
    const entry = this.#idle.get(key);
    this.#idle.delete(key);
    clearTimeout(entry?.timer);
    return entry?.socket;
  }

  #drop(key: string): void {
    this.#take(key)?.close();
  }

  release(taskId: string): void {
    for (const [key, entry] of this.#idle) if (entry.taskId === taskId) this.#drop(key);
  }

  close(): void {
    for (const key of this.#idle.keys()) this.#drop(key);
  }
}
