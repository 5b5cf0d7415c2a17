import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, Logger } from '@nestjs/common';
import { API_LEASE_MS, DAY_MS } from '#contracts';
import { AttemptsService } from './attempts/attempts.service.ts';
import { BlobWatch } from './blobs/blob-watch.ts';
import { Database, transition } from './database/database.ts';
import { Prisma } from './database/generated/client.ts';
import { DEVICES, FITS, LAST_HOPE } from './device-state/fit.ts';
import { Dispatcher } from './dispatch/dispatcher.ts';
import { HostQueues } from './dispatch/host-queues.ts';
import { NOT_HELD } from './dispatch/pairs.ts';
import { endTasks } from './endings/aftermath.ts';
import { Announcer } from './events/announcer.ts';
import { LeasesService } from './leases/leases.service.ts';

const ROUND_MS = 2000;
/** A round that comes this late means that the farm was down, asleep or stalled, and heard no host. */
const OUTAGE_MS = 10_000;
const NO_DEVICE_MS = 300_000;
const NO_STORAGE_MS = 3_600_000;
const RAN_OUT = 'Its host stopped answering, and the lease ran out';
const SLICE = 200;
const WAIT_LIMIT_MS = DAY_MS;

/** Mends what a lost message or a dead process has left. It uses no queue, since it mends those too. */
@Injectable()
export class Reconciler {
  readonly #stop = new AbortController();
  #loops: Promise<void>[] = [];

  constructor(
    private readonly db: Database,
    private readonly attempts: AttemptsService,
    private readonly leases: LeasesService,
    private readonly dispatcher: Dispatcher,
    private readonly queues: HostQueues,
    private readonly announcer: Announcer,
    private readonly blobs: BlobWatch,
  ) {}

  /** Each job has its own rounds, so that one that is slow or fails holds up no other. */
  onApplicationBootstrap(): void {
    this.#loops = [
      () => this.#wakeUnclaimed().finally(() => this.dispatcher.wake()),
      () => this.leases.reconcile(),
      () => this.#noteUp(),
      () => this.#afterTerm((now) => this.attempts.abandon({ expiresAt: { lt: new Date(now) } }, RAN_OUT)),
      () => this.#afterTerm((now) => this.#endEndless(now)),
    ].map((job) => this.#repeat(job));
  }

  async onModuleDestroy(): Promise<void> {
    this.#stop.abort();
    await Promise.all(this.#loops);
  }

  async #repeat(job: () => Promise<unknown>): Promise<void> {
    const { signal } = this.#stop;
    while (await sleep(ROUND_MS, true, { signal }).catch(() => false))
      await job().catch((error: unknown) => Logger.warn(String(error), 'Reconciler'));
  }

  /** After an outage of the farm's own, every host gets a whole term to be heard again. */
  async #afterTerm(job: (now: number) => Promise<void>): Promise<void> {
    const now = Date.now();
    const uptime = await this.db.$queryRaw<unknown[]>`
      SELECT 1 FROM "Uptime" WHERE "lastRound" > now() - ${OUTAGE_MS} * interval '1 ms'
        AND since < now() - ${API_LEASE_MS} * interval '1 ms'`;
    if (uptime.length > 0) await job(now);
  }

  async #endEndless(now: number): Promise<void> {
    await this.#blockHopeless(now);
    await this.#blockForgotten(now);
    if (this.blobs.downForMs < NO_STORAGE_MS) return;
    const held = await this.db.$queryRaw<{ id: string }[]>`
      SELECT id FROM "Task" t WHERE status = 'queued' AND ${NOT_HELD} LIMIT ${SLICE}`;
    for (const { id } of held) await this.#block(id, 'The blob store has taken no evidence for an hour');
  }

  async #block(id: string, reason: string): Promise<void> {
    const data = { status: 'finished', verdict: 'blocked', reason } as const;
    await transition(this.db, (tx) => endTasks(tx, { id, status: 'queued' }, data));
    this.announcer.task(id);
  }

  /** Keeps the time since which some replica or other has made rounds without a break, by the database's clock. */
  #noteUp(): Promise<unknown> {
    return this.db.$executeRaw`
      INSERT INTO "Uptime" AS u VALUES (true, now(), now()) ON CONFLICT (id) DO UPDATE SET "lastRound" = now(),
        since = CASE WHEN abs(extract(epoch FROM now() - u."lastRound")) * 1000 > ${OUTAGE_MS} THEN now() ELSE u.since END`;
  }

  async #wakeUnclaimed(): Promise<void> {
    const unclaimed = await this.db.lease.findMany({
      where: { attempt: { claimedBy: null }, createdAt: { lt: new Date(Date.now() - ROUND_MS) } },
      select: { attemptId: true, device: { select: { hostId: true } } },
    });
    for (const { attemptId, device } of unclaimed) if (attemptId) this.queues.wake(device.hostId, attemptId);
  }

  /** A paused task that holds a device is ended by its device agent, much sooner. */
  async #blockForgotten(now: number): Promise<void> {
    const where = {
      status: 'paused',
      pausedAt: { lt: new Date(now - WAIT_LIMIT_MS) },
      attempts: { none: { finishedAt: null } },
    } as const;
    const data = { status: 'finished', verdict: 'blocked', reason: 'It stayed paused for a day' } as const;
    for (const id of await transition(this.db, (tx) => endTasks(tx, where, data))) this.announcer.task(id);
  }

  /** Every task ends, even one whose devices never come back. A slice a round keeps the database free. */
  async #blockHopeless(now: number): Promise<void> {
    const since = new Date(now - NO_DEVICE_MS);
    // A batch can take days, so its tasks may wait as long as it takes.
    const overdue = Prisma.sql`(t."batchId" IS NULL AND t."queuedAt" < ${new Date(now - WAIT_LIMIT_MS)})`;
    // Waiting tasks are many and their selectors few, so each selector is judged once.
    const hopeless = await this.db.$queryRaw<{ id: string; late: boolean }[]>`
      WITH deserted AS (
        SELECT * FROM (SELECT DISTINCT "deviceId", pool, "minApi", "maxApi", computer, plugins
          FROM "Task" WHERE status = 'queued' AND "queuedAt" < ${since}) t
        WHERE NOT EXISTS (
          SELECT 1 FROM ${DEVICES}
          WHERE ${FITS} AND ${LAST_HOPE} > ${since}))
      SELECT id, ${overdue} AS late FROM "Task" t
      WHERE status = 'queued' AND "queuedAt" < ${since} AND ${NOT_HELD} AND (${overdue} OR EXISTS (
        SELECT 1 FROM deserted w WHERE (t."deviceId", t.pool, t."minApi", t."maxApi", t.computer, t.plugins)
          IS NOT DISTINCT FROM (w."deviceId", w.pool, w."minApi", w."maxApi", w.computer, w.plugins)))
      LIMIT ${SLICE}`;
    for (const { id, late } of hopeless) {
      const reason = late
        ? 'It waited a day for its turn'
        : 'No device that fits has been online for five minutes';
      await this.#block(id, reason);
    }
  }
}
