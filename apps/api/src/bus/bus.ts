import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { Redis, RedisOptions } from 'ioredis';
import type { ApiMessage, CommandResult, FarmEvent, HostNews } from '#contracts';

interface Topics {
  /** By project, or `all`. */
  events: FarmEvent;
  /** By host: for the replica that holds its WebSocket. */
  host: ApiMessage;
  /** By command: for the replica whose caller is waiting. */
  result: CommandResult;
  /** By host, device and feed: for every replica that has a viewer of it. */
  live: HostNews;
  /** By MCP call: for the replica that is serving it. */
  cancel: 'cancelled';
  /** For every replica: the time until which the model has asked to be left alone. */
  backoff: number;
  /** For every replica, by a setting's name. */
  setting: 'changed';
  /** For every replica, by a caller's token, or `hosts` for any host's: what it may do has changed. */
  access: 'changed';
}

/** The rest have one listener, so a message that is heard here goes no further. */
const FOR_ALL = new Set<keyof Topics>(['events', 'live', 'backoff', 'setting', 'access']);

const CHANNEL = 'tapfarm:bus';

/** A way to the other replicas. */
interface Line {
  out: Redis;
  in: Redis;
}

/** Messages within this process and, where there is Redis, between replicas. None is stored or sent again. */
export class Bus {
  readonly #local = new EventEmitter().setMaxListeners(0);
  readonly #origin = randomUUID();
  readonly #redis: Redis | undefined;
  #control: Line | undefined;
  /** Frames have their own, so that no command or revocation waits behind them, and each feed its own channel. */
  #frames: Line | undefined;

  constructor(redis: Redis | undefined) {
    this.#redis = redis;
  }

  async connect(): Promise<void> {
    const redis = this.#redis;
    if (!redis) return;
    // The main connection tells of an outage.
    const another = (options: RedisOptions): Redis =>
      redis.duplicate({ lazyConnect: false, ...options }).on('error', () => undefined);
    const listener = (): Redis =>
      another({ enableOfflineQueue: true, maxRetriesPerRequest: null }).on(
        'message',
        (_channel: string, text: string) => {
          const [origin, name, message] = JSON.parse(text) as [string, string, unknown];
          if (origin !== this.#origin) this.#local.emit(name, message);
        },
      );
    this.#control = { out: redis, in: listener() };
    this.#frames = { out: another({}), in: listener() };
    await this.#control.in.subscribe(CHANNEL);
  }

  publish<Topic extends keyof Topics>(topic: Topic, key: string, message: Topics[Topic]): void {
    const name = `${topic}:${key}`;
    const heard = this.#local.emit(name, message);
    if (heard && !FOR_ALL.has(topic)) return;
    const [line, channel] =
      topic === 'live' ? [this.#frames, `${CHANNEL}:${name}`] : [this.#control, CHANNEL];
    line?.out.publish(channel, JSON.stringify([this.#origin, name, message])).catch(() => undefined);
  }

  /** Gives back the way to stop listening. */
  subscribe<Topic extends keyof Topics>(
    topic: Topic,
    key: string,
    listener: (message: Topics[Topic]) => void,
  ): () => void {
    const name = `${topic}:${key}`;
    const tune = (way: 'subscribe' | 'unsubscribe'): void => {
      if (topic === 'live' && this.#local.listenerCount(name) === 0)
        this.#frames?.in[way](`${CHANNEL}:${name}`).catch(() => undefined);
    };
    tune('subscribe');
    this.#local.on(name, listener);
    return () => {
      this.#local.off(name, listener);
      tune('unsubscribe');
    };
  }

  /** Listens from now for one message that fits. `heard` gives nothing once the time is up, or after `stop`. */
  expect<Topic extends keyof Topics>(
    topic: Topic,
    key: string,
    ms: number,
    fits: (message: Topics[Topic]) => boolean = () => true,
  ): { heard: Promise<Topics[Topic] | undefined>; stop: () => void } {
    const { promise, resolve } = Promise.withResolvers<Topics[Topic] | undefined>();
    const stop = (): void => resolve(undefined);
    const timer = setTimeout(stop, ms).unref();
    const unsubscribe = this.subscribe(topic, key, (message) => {
      if (fits(message)) resolve(message);
    });
    const heard = promise.finally(() => {
      clearTimeout(timer);
      unsubscribe();
    });
    return { heard, stop };
  }

  close(): void {
    for (const redis of [this.#control?.in, this.#frames?.in, this.#frames?.out]) redis?.disconnect();
  }
}
