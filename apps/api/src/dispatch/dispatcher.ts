import { Injectable, Logger } from '@nestjs/common';
import { BlobWatch } from '../blobs/blob-watch.ts';
import { Database, type Transaction, transition } from '../database/database.ts';
import { Announcer } from '../events/announcer.ts';
import { DEVICE_USED } from '../task-state/handover.ts';
import { grantLease, takeDevice } from './grant.ts';
import { HostQueues } from './host-queues.ts';
import { anyIdle, findPairs } from './pairs.ts';

interface Assigned {
  taskId: string;
  job?: { hostId: string; attemptId: string };
}

/** Gives the best waiting task to an idle device that fits it, until no such pair is left. */
@Injectable()
export class Dispatcher {
  #running: Promise<void> | undefined;
  #again = false;
  #stopped = false;

  constructor(
    private readonly db: Database,
    private readonly queues: HostQueues,
    private readonly announcer: Announcer,
    private readonly blobs: BlobWatch,
  ) {}

  /** Call it after anything that may have made a pair. */
  wake(): void {
    this.#again = true;
    if (this.#stopped || this.blobs.isDown) return;
    this.#running ??= this.#run();
  }

  async #run(): Promise<void> {
    try {
      do {
        this.#again = false;
        if (!(await anyIdle(this.db))) continue;
        const { assigned, more } = await transition(this.db, assign);
        this.#again ||= more;
        for (const { taskId, job } of assigned) {
          if (job) this.queues.wake(job.hostId, job.attemptId);
          this.announcer.taskAndDevice(taskId);
        }
      } while (this.#again && !this.#stopped && !this.blobs.isDown);
    } catch (error) {
      Logger.warn(String(error), 'Dispatcher');
    }
    this.#running = undefined;
  }

  async onModuleDestroy(): Promise<void> {
    this.#stopped = true;
    await this.#running;
  }
}

async function assign(tx: Transaction): Promise<{ assigned: Assigned[]; more: boolean }> {
  const assigned: Assigned[] = [];
  const { pairs, more } = await findPairs(tx);
  for (const [deviceId, task] of pairs) {
    const { id: taskId, projectId } = task;
    if (task.used) {
      const data = { status: 'paused', pausedAt: new Date(), reason: DEVICE_USED } as const;
      await tx.task.updateMany({ where: { id: taskId }, data });
      assigned.push({ taskId });
      continue;
    }
    const device = await takeDevice(tx, deviceId, projectId);
    await tx.task.updateMany({
      where: { id: taskId },
      data: { status: 'running', reason: null, lastDeviceId: deviceId, releasedFence: null },
    });
    const { id: attemptId } = await tx.attempt.create({
      data: { taskId, deviceId, number: task.attempts + 1, driver: device.driver ?? 'shell' },
      select: { id: true },
    });
    await grantLease(tx, device, { attemptId, projectId, holder: `Task ${task.number}: ${task.name}` });
    assigned.push({ taskId, job: { hostId: device.hostId, attemptId } });
  }
  // A task that was paused instead has left its device free.
  return { assigned, more: more || assigned.some(({ job }) => !job) };
}
