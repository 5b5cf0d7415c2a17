import { Inject, Injectable, Logger } from '@nestjs/common';
import { createPostgresBackend, Queue, withBackend } from 'bullmq';
import type { Redis } from 'ioredis';
import { type AttemptJob, hostQueueName, QUEUE_PREFIX } from '#contracts';
import { ApiConfig, SetupError } from '../config.ts';
import { FarmKey } from '../secrets/farm-key.ts';

export const REDIS = Symbol('redis');

const { Queue: PostgresQueue } = withBackend(createPostgresBackend);

type HostQueue = Pick<Queue<AttemptJob>, 'close' | 'waitUntilReady'> & {
  add(name: string, job: AttemptJob): Promise<unknown>;
  on(event: 'error', listener: () => void): unknown;
};

/** A BullMQ queue for each host. A job only wakes the device agent: the database holds the truth. */
@Injectable()
export class HostQueues {
  readonly #queues = new Map<string, HostQueue>();
  readonly #admitted = new Set<string>();

  constructor(
    private readonly config: ApiConfig,
    private readonly key: FarmKey,
    @Inject(REDIS) private readonly redis: Redis | undefined,
  ) {
    // A Redis that restarts has forgotten its users.
    redis?.on('ready', () => {
      for (const hostId of this.#admitted)
        this.admit(hostId).catch((error: unknown) => Logger.warn(String(error), 'Queue'));
    });
  }

  /** A job that cannot be added now is added again by the reconciler. */
  wake(hostId: string, attemptId: string): void {
    this.#queueOf(hostId)
      .add('attempt', { attempt_id: attemptId })
      .catch((error: unknown) => Logger.warn(`A job was not queued: ${String(error)}`, 'Queue'));
  }

  /** Readies the host's queue. On Redis, gives the URL of a user who can reach that queue and nothing else. */
  async admit(hostId: string): Promise<string | null> {
    await this.#queueOf(hostId).waitUntilReady();
    if (!this.redis || !this.config.redis) return null;
    const url = new URL(this.config.redis.urlForHosts);
    url.username = userOf(hostId);
    url.password = this.key.derive(`queue ${hostId}`).toString('hex');
    const rules = ['reset', 'on', `>${url.password}`, `~${QUEUE_PREFIX}:${hostQueueName(hostId)}:*`];
    const commands = [
      '+@all',
      '-@admin',
      '-@dangerous',
      '-@pubsub',
      '-scan',
      '-randomkey',
      '-script',
      '-function',
      '+info',
      '+script|load',
    ];
    await this.redis.call('ACL', 'SETUSER', url.username, ...rules, ...commands).catch((error: unknown) => {
      throw new SetupError(
        `Redis did not make a user for the host (${String(error)}). The user in REDIS_URL needs the ACL command`,
      );
    });
    this.#admitted.add(hostId);
    return url.href;
  }

  /** Also closes the user's connections. */
  async dismiss(hostId: string): Promise<void> {
    this.#admitted.delete(hostId);
    await this.redis?.call('ACL', 'DELUSER', userOf(hostId));
  }

  #queueOf(hostId: string): HostQueue {
    let queue = this.#queues.get(hostId);
    if (queue) return queue;
    const name = hostQueueName(hostId);
    const defaultJobOptions = { attempts: 1, removeOnComplete: true, removeOnFail: true };
    queue = this.redis
      ? new Queue<AttemptJob>(name, { connection: this.redis, prefix: QUEUE_PREFIX, defaultJobOptions })
      : new PostgresQueue<AttemptJob>(name, {
          connection: { ...this.config.database, max: 2, migrate: true },
          defaultJobOptions,
        });
    // Whoever adds a job hears of the error too.
    queue.on('error', () => undefined);
    this.#queues.set(hostId, queue);
    return queue;
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.allSettled([...this.#queues.values()].map((queue) => queue.close()));
  }
}

function userOf(hostId: string): string {
  return `${QUEUE_PREFIX}-${hostQueueName(hostId)}`;
}
