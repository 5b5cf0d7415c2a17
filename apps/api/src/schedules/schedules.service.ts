import { Injectable } from '@nestjs/common';
import {
  MAX_SCHEDULES,
  type Schedule,
  type ScheduleEdit,
  type ScheduleList,
  type ScheduleRequest,
  type StoredBatch,
} from '#contracts';
import type { Author } from '../cases/save.ts';
import { Database, transition } from '../database/database.ts';
import type { Prisma, Schedule as ScheduleRow } from '../database/generated/client.ts';
import { planRevisionOf, refuseStale } from '../favourites/revision.ts';
import { refuseCopies } from '../favourites/stored-cases.ts';
import { ApiError, invalid } from '../http/api-error.ts';
import { checkCron, nextTime } from '../schedule-state/cron.ts';
import { findSchedule, planOf, toSummary } from '../schedule-state/schedule-view.ts';
import { Clock } from './clock.ts';

const CATCH_UP_MS = 6 * 3_600_000;

function checkPlan(batch: StoredBatch, app: string | null | undefined): void {
  refuseCopies({ batch });
  if (app && batch.build_id !== undefined)
    throw invalid([{ path: ['app'], message: "Give an app, for its newest build, or the batch's build_id" }]);
  if (batch.supersede)
    throw invalid([{ path: ['batch', 'supersede'], message: 'Set the overlap to supersede instead' }]);
}

/** All that an edit can change. */
function settingsOf({ cron, timeZone, plan, app, overlap, catchUpMs }: ScheduleRow): object {
  return { cron, timeZone, plan, app, overlap, catchUpMs };
}

@Injectable()
export class SchedulesService {
  constructor(
    private readonly db: Database,
    private readonly clock: Clock,
  ) {}

  async list(projectId: string): Promise<ScheduleList> {
    const query = { where: { projectId }, omit: { plan: true }, orderBy: { name: 'asc' } } as const;
    const schedules: ScheduleList['schedules'] = [];
    for (const row of await this.db.schedule.findMany(query)) schedules.push(await toSummary(this.db, row));
    return { schedules };
  }

  async get(projectId: string, name: string): Promise<Schedule> {
    return this.#view(await findSchedule(this.db, projectId, name));
  }

  async create({ project, name: updatedBy }: Author, request: ScheduleRequest): Promise<Schedule> {
    const { name, cron, time_zone: timeZone, batch: plan, app, overlap = 'skip' } = request;
    const { catch_up_ms: catchUpMs = CATCH_UP_MS } = request;
    const timing = { cron, timeZone };
    checkCron(timing);
    checkPlan(plan, app);
    const projectId = project.id;
    const row = await transition(this.db, async (tx) => {
      const others = await tx.schedule.findMany({ where: { projectId }, select: { name: true } });
      if (others.some((other) => other.name === name))
        throw new ApiError(409, 'exists', `There is a schedule "${name}" already`);
      if (others.length >= MAX_SCHEDULES)
        throw new ApiError(409, 'too_many', `A project can have at most ${MAX_SCHEDULES} schedules`);
      const nextAt = nextTime(timing, new Date());
      return tx.schedule.create({
        data: { projectId, name, ...timing, app, plan, overlap, catchUpMs, nextAt, updatedBy },
      });
    });
    await this.clock.set(row);
    return this.#view(row);
  }

  /** What is left out stays. A new cron or zone counts from now. */
  async change(author: Author, name: string, change: ScheduleEdit): Promise<Schedule> {
    const seen = await findSchedule(this.db, author.project.id, name);
    const timing = { cron: change.cron ?? seen.cron, timeZone: change.time_zone ?? seen.timeZone };
    checkCron(timing);
    return this.#update(author, name, (row) => {
      const { batch: plan = planOf(row), app = row.app, overlap = row.overlap } = change;
      checkPlan(plan, app);
      const {
        cron = row.cron,
        time_zone: timeZone = row.timeZone,
        catch_up_ms: catchUpMs = row.catchUpMs,
      } = change;
      const after = { cron, timeZone, plan, app, overlap, catchUpMs };
      const what = `The schedule "${name}"`;
      refuseStale({ what, by: row.updatedBy, basedOn: change.based_on, before: settingsOf(row), after });
      const moved = row.nextAt !== null && (cron !== row.cron || timeZone !== row.timeZone);
      const nextAt = moved ? nextTime({ cron, timeZone }, new Date()) : undefined;
      return { ...after, nextAt };
    });
  }

  pause(author: Author, name: string): Promise<Schedule> {
    return this.#update(author, name, () => ({ nextAt: null }));
  }

  /** What fell within the pause is not made up for. */
  resume(author: Author, name: string): Promise<Schedule> {
    return this.#update(author, name, (row) => ({ nextAt: row.nextAt ?? nextTime(row, new Date()) }));
  }

  async delete(projectId: string, name: string): Promise<void> {
    const row = await transition(this.db, async (tx) =>
      tx.schedule.delete({ where: { id: (await findSchedule(tx, projectId, name)).id } }),
    );
    await this.clock.set({ ...row, nextAt: null });
  }

  async #update(
    author: Author,
    name: string,
    change: (row: ScheduleRow) => Prisma.ScheduleUpdateInput,
  ): Promise<Schedule> {
    const row = await transition(this.db, async (tx) => {
      const old = await findSchedule(tx, author.project.id, name);
      const data = { ...change(old), updatedBy: author.name, updatedAt: new Date() };
      return tx.schedule.update({ where: { id: old.id }, data });
    });
    await this.clock.set(row);
    return this.#view(row);
  }

  async #view(row: ScheduleRow): Promise<Schedule> {
    return {
      ...(await toSummary(this.db, row)),
      batch: planOf(row),
      revision: planRevisionOf(settingsOf(row)),
    };
  }
}
