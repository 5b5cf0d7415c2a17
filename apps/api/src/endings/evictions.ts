import { Injectable, Module } from '@nestjs/common';
import { EVERY_POOL } from '#contracts';
import { Bus } from '../bus/bus.ts';
import { Database, type Transaction, transition } from '../database/database.ts';
import type { Prisma, Project } from '../database/generated/client.ts';
import { Announcer } from '../events/announcer.ts';
import { EventsModule } from '../events/events.module.ts';
import { endTasks } from './aftermath.ts';
import { endAttempt } from './end-attempt.ts';
import { endLease } from './end-lease.ts';

const REASON = 'Its device or pool was taken away from the project';

interface Evicted {
  tasks: string[];
  leases: { id: string; device: { hostId: string } }[];
  explorations: { id: string; projectId: string }[];
}

/** Ends what a project has queued or held outside its pools. */
@Injectable()
export class Evictions {
  constructor(
    private readonly db: Database,
    private readonly bus: Bus,
    private readonly announcer: Announcer,
  ) {}

  /** Makes a change to a project's pools or a device's, in one transition with all that follows from it. */
  async after(change: (tx: Transaction) => Promise<unknown>): Promise<void> {
    const all = await transition(this.db, async (tx) => {
      await change(tx);
      const evicted: Evicted[] = [];
      for (const project of await tx.project.findMany({ where: { NOT: { pools: { has: EVERY_POOL } } } }))
        evicted.push(await evict(tx, project));
      return evicted;
    });
    for (const { id, device } of all.flatMap(({ leases }) => leases)) {
      this.bus.publish('host', device.hostId, { type: 'stop', lease_id: id });
      // The answer to that report renews nothing, which stops an attempt.
      this.bus.publish('host', device.hostId, { type: 'report_now' });
    }
    for (const id of all.flatMap(({ tasks }) => tasks)) this.announcer.task(id);
    for (const { projectId, id } of all.flatMap(({ explorations }) => explorations))
      this.announcer.exploration(projectId, id);
    this.bus.publish('events', 'all', { type: 'devices' });
  }
}

async function evict(tx: Transaction, { id: projectId, pools }: Project): Promise<Evicted> {
  const device = { pool: { notIn: pools } };
  const barred = await tx.device.findMany({ where: device, select: { id: true } });
  const wantsBarred: Prisma.TaskWhereInput = {
    OR: [{ pool: { not: null, notIn: pools } }, { deviceId: { in: barred.map(({ id }) => id) } }],
  };
  const leases = await tx.lease.findMany({
    where: { projectId, OR: [{ device }, { attempt: { task: wantsBarred } }] },
    select: { id: true, attemptId: true, device: { select: { hostId: true } } },
  });
  const tasks: string[] = [];
  // As after any fault, a task whose own pool is still the project's goes on to another device.
  const outcome = { verdict: 'blocked', reason: REASON, transient: true } as const;
  for (const { attemptId } of leases) {
    const taskId = attemptId && (await endAttempt(tx, attemptId, outcome, false));
    if (taskId) tasks.push(taskId);
  }
  const waiting = await endTasks(
    tx,
    { projectId, status: { in: ['queued', 'paused'] }, ...wantsBarred },
    { status: 'finished', verdict: 'blocked', reason: REASON },
  );
  const explorations = await tx.exploration.findMany({ where: { projectId, endedAt: null, device } });
  for (const held of explorations) await endLease(tx, held, 'the farm', REASON);
  return { tasks: [...tasks, ...waiting], leases, explorations };
}

@Module({ imports: [EventsModule], providers: [Evictions], exports: [Evictions] })
export class EvictionsModule {}
