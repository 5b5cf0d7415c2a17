import { Injectable } from '@nestjs/common';
import type { ReviewRequest, Task, TaskFilter, TaskPage, TaskRequest, Trace } from '#contracts';
import type { Member } from '../access/caller.ts';
import { settleReview } from '../batch-state/settle.ts';
import { Bus } from '../bus/bus.ts';
import type { Author } from '../cases/save.ts';
import { Database, transition } from '../database/database.ts';
import { readPage } from '../database/page.ts';
import { afterReview, endTasks } from '../endings/aftermath.ts';
import { cancelledBy, endAttempt } from '../endings/end-attempt.ts';
import { Announcer } from '../events/announcer.ts';
import { SearchService } from '../history/search.service.ts';
import { ApiError, notFound } from '../http/api-error.ts';
import { TASK_SHAPE, toTask, toTrace, TRACE_SHAPE } from '../task-state/task-view.ts';
import { requestOfTask } from './request-of-task.ts';

@Injectable()
export class TasksService {
  constructor(
    private readonly db: Database,
    private readonly bus: Bus,
    private readonly announcer: Announcer,
    private readonly search: SearchService,
  ) {}

  /** Newest first. */
  async list(projectId: string, filter: TaskFilter): Promise<TaskPage> {
    const where = await this.search.page(projectId, filter);
    const { rows, next } = await readPage(
      filter.limit,
      (take) => this.db.task.findMany({ where, orderBy: { number: 'desc' }, take, ...TASK_SHAPE }),
      ({ number }) => number,
    );
    return { tasks: rows.map(toTask), next_before: next };
  }

  async get(projectId: string, id: string): Promise<Task> {
    const row = await this.db.task.findUnique({ where: { id, projectId }, ...TASK_SHAPE });
    if (!row) throw notFound(`task ${id}`);
    return toTask(row);
  }

  /** The task once it has a verdict, or as it stands when the time is up. */
  async wait(projectId: string, id: string, ms: number): Promise<Task> {
    const { heard, stop } = this.bus.expect(
      'events',
      projectId,
      ms,
      (event) => event.type === 'task' && event.task.id === id && event.task.verdict !== null,
    );
    try {
      const task = await this.get(projectId, id);
      if (task.verdict) return task;
      const event = await heard;
      return event?.type === 'task' ? event.task : await this.get(projectId, id);
    } finally {
      stop();
    }
  }

  async trace(projectId: string, id: string): Promise<Trace> {
    const row = await this.db.task.findUnique({ where: { id, projectId }, ...TRACE_SHAPE });
    if (!row) throw notFound(`task ${id}`);
    return toTrace(row);
  }

  /** A request that makes its like. */
  requestOf(projectId: string, id: string): Promise<TaskRequest> {
    return requestOfTask(this.db, projectId, id);
  }

  /** A person's verdict wins wherever the task's is read. The run's own is kept beside it, through any later review. */
  async review({ project, name }: Member, id: string, { verdict, reason }: ReviewRequest): Promise<Task> {
    await transition(this.db, async (tx) => {
      const task = await tx.task.findUnique({ where: { id, projectId: project.id }, omit: TASK_SHAPE.omit });
      if (!task) throw notFound(`task ${id}`);
      if (task.status !== 'finished')
        throw new ApiError(
          409,
          'wrong_state',
          `Task ${task.number} is ${task.status}. Only one that has finished can be reviewed`,
        );
      const earlier = (task.review as Task['review']) ?? {
        earlier_verdict: task.verdict,
        earlier_reason: task.reason,
      };
      const reviewed = await tx.task.update({
        where: { id },
        data: { verdict, reason, review: { ...earlier, by: name, at: new Date().toISOString() } },
      });
      if (verdict !== task.verdict) await afterReview(tx, reviewed);
      if (task.batchId !== null) await settleReview(tx, task);
    });
    this.announcer.task(id);
    return this.get(project.id, id);
  }

  /** A running task ends once its device agent has stopped. One that has ended is left as it is. */
  async cancel({ project, name }: Author, id: string): Promise<Task> {
    const lease = await transition(this.db, async (tx) => {
      const where = { id, projectId: project.id };
      await endTasks(tx, { ...where, attempts: { none: { finishedAt: null } } }, cancelledBy(name));
      const { count } = await tx.task.updateMany({
        where: { ...where, verdict: null },
        data: { cancelledBy: name },
      });
      if (count === 0) return undefined;
      const held = await tx.lease.findFirstOrThrow({
        where: { attempt: { taskId: id } },
        include: { attempt: true, device: true },
      });
      if (held.attempt?.claimedBy === null) {
        await endAttempt(
          tx,
          held.attempt.id,
          { verdict: 'inconclusive', reason: 'Cancelled', transient: false },
          false,
        );
      }
      return held;
    });
    if (lease) this.bus.publish('host', lease.device.hostId, { type: 'stop', lease_id: lease.id });
    this.announcer.taskAndDevice(id);
    return this.get(project.id, id);
  }
}
