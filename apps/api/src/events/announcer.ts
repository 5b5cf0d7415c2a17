import { Injectable, Logger } from '@nestjs/common';
import { Bus } from '../bus/bus.ts';
import { Database } from '../database/database.ts';
import { TASK_SHAPE, toTask } from '../task-state/task-view.ts';

/** Tells listeners of changes to tasks and explorations, after the commit and off the path of the work. */
@Injectable()
export class Announcer {
  /** One at a time, so that an older state never follows a newer. */
  #queue = Promise.resolve();
  readonly #waiting = new Set<string>();
  #onBatchTask: ((batchId: string) => void) | undefined;

  constructor(
    private readonly db: Database,
    private readonly bus: Bus,
  ) {}

  task(id: string): void {
    if (this.#waiting.add(id).size > 1) return;
    this.#queue = this.#queue
      .then(() => this.#announce())
      .catch((error: unknown) => Logger.warn(String(error), 'Events'));
  }

  /** The listener hears of each change that this replica makes to a task of a batch. */
  onBatchTask(listener: (batchId: string) => void): void {
    this.#onBatchTask = listener;
  }

  /** For a change that also took or freed a device. */
  taskAndDevice(id: string): void {
    this.task(id);
    this.bus.publish('events', 'all', { type: 'devices' });
  }

  /** It names the exploration and no more, so that a holder's every step costs no further read. */
  exploration(projectId: string, id: string): void {
    this.bus.publish('events', projectId, { type: 'exploration', id });
  }

  async #announce(): Promise<void> {
    const ids = [...this.#waiting];
    this.#waiting.clear();
    // The end of a task may have added its proofs.
    const where = { OR: [{ id: { in: ids } }, { proofOfId: { in: ids }, status: 'queued' as const }] };
    for (const row of await this.db.task.findMany({ where, ...TASK_SHAPE })) {
      this.bus.publish('events', row.projectId, { type: 'task', task: toTask(row) });
      if (row.explorationId !== null) this.exploration(row.projectId, row.explorationId);
      if (row.batchId !== null) this.#onBatchTask?.(row.batchId);
    }
  }

  idle(): Promise<void> {
    return this.#queue;
  }
}
