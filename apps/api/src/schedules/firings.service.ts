import { Injectable } from '@nestjs/common';
import {
  clip,
  DAY_MS,
  type Firing,
  type FiringFilter,
  type FiringPage,
  type FiringRequest,
  MAIN_LINE,
} from '#contracts';
import { BatchesService } from '../batches/batches.service.ts';
import { Conductor } from '../batches/conductor.ts';
import { BuildsService } from '../builds/builds.service.ts';
import type { Author } from '../cases/save.ts';
import { Database, type Transaction, transition } from '../database/database.ts';
import type { Firing as FiringRow, Schedule } from '../database/generated/client.ts';
import { readPage } from '../database/page.ts';
import { ApiError } from '../http/api-error.ts';
import { asApiError } from '../http/error.filter.ts';
import { Courier } from '../notifications/courier.ts';
import { Herald } from '../notifications/herald.ts';
import { lastTime, nextTime } from '../schedule-state/cron.ts';
import { findSchedule, FIRING_SHAPE, planOf, toFiring } from '../schedule-state/schedule-view.ts';

/** A firing that is still starting after this long was left by a crash, or met a fault of the farm. */
const STARTING_MS = 30_000;
const GIVE_UP_MS = 600_000;
const REMIND_MS = DAY_MS;
const CAPPED = 'It had paused at its cap on model spending, and the next firing superseded it';

/** Records each firing once, and then makes its batch once, whichever replicas are woken for it. */
@Injectable()
export class FiringsService {
  constructor(
    private readonly db: Database,
    private readonly batches: BatchesService,
    private readonly conductor: Conductor,
    private readonly builds: BuildsService,
    private readonly herald: Herald,
    private readonly courier: Courier,
  ) {}

  /** Does nothing unless the schedule is due. Of several firings that are overdue, only the last can run. */
  async fireIfDue(id: string): Promise<void> {
    const now = new Date();
    const seen = await this.db.schedule.findUnique({ where: { id, nextAt: { lte: now } } });
    if (!seen?.nextAt) return;
    const { nextAt: first, updatedAt, catchUpMs } = seen;
    const dueAt = lastTime(seen, new Date(Math.max(first.getTime(), now.getTime() - catchUpMs)), now);
    const data = { nextAt: nextTime(seen, now) };
    const firing = await transition(this.db, async (tx) => {
      const { count } = await tx.schedule.updateMany({ where: { id, nextAt: first, updatedAt }, data });
      if (count === 0) return undefined;
      if (dueAt?.getTime() !== first.getTime()) {
        const until = (dueAt ?? now).toISOString();
        const reason = `The farm was down. This firing was missed, with any others before ${until}`;
        const missed = { scheduleId: id, dueAt: first, outcome: 'missed', reason } as const;
        await this.herald.notRun(tx, seen, await tx.firing.create({ data: missed }));
      }
      return dueAt && this.#record(tx, seen, { dueAt });
    });
    await this.#start(firing);
  }

  /** It follows the schedule's rule for overlap, works while that is paused, and moves no other firing. */
  async fireNow({ project, name: by }: Author, name: string, request: FiringRequest): Promise<Firing> {
    const { request_id: requestId } = request;
    const firing = await transition(this.db, async (tx) => {
      const schedule = await findSchedule(tx, project.id, name);
      const earlier =
        requestId && (await tx.firing.findFirst({ where: { scheduleId: schedule.id, requestId } }));
      return earlier || this.#record(tx, schedule, { dueAt: new Date(), by, requestId });
    });
    await this.#start(firing);
    const row = await this.db.firing.findUnique({ where: { id: firing.id }, ...FIRING_SHAPE });
    if (!row) throw new ApiError(410, 'deleted', `The schedule "${name}" has been deleted`);
    return toFiring(this.db, row);
  }

  async finishAbandoned(): Promise<void> {
    const where = { outcome: 'starting', createdAt: { lt: new Date(Date.now() - STARTING_MS) } } as const;
    for (const firing of await this.db.firing.findMany({ where })) await this.#start(firing);
  }

  /** Newest first. */
  async list(projectId: string, name: string, { outcome, before, limit }: FiringFilter): Promise<FiringPage> {
    const { id } = await findSchedule(this.db, projectId, name);
    const where = { scheduleId: id, outcome, number: { lt: before } };
    const { rows, next } = await readPage(
      limit,
      (take) => this.db.firing.findMany({ where, take, orderBy: { number: 'desc' }, ...FIRING_SHAPE }),
      ({ number }) => number,
    );
    const firings: Firing[] = [];
    for (const row of rows) firings.push(await toFiring(this.db, row));
    return { firings, next_before: next };
  }

  async #record(
    tx: Transaction,
    schedule: Schedule,
    asked: { dueAt: Date; by?: string; requestId?: string },
  ): Promise<FiringRow> {
    const scheduleId = schedule.id;
    // It is stopped and not cancelled, so that the channels that hear only of failures are told.
    const capped =
      schedule.overlap === 'allow'
        ? []
        : await tx.batch.updateManyAndReturn({
            where: {
              firings: { some: { scheduleId } },
              status: 'paused',
              NOT: { reason: { startsWith: 'Paused by ' } },
            },
            data: { status: 'stopping', reason: CAPPED },
            select: { id: true },
          });
    const running = { finishedAt: null, id: { notIn: capped.map(({ id }) => id) } };
    const open =
      schedule.overlap === 'skip' &&
      (await tx.firing.findFirst({
        where: { scheduleId, OR: [{ outcome: 'starting' }, { batch: running }] },
        ...FIRING_SHAPE,
      }));
    if (!open) return tx.firing.create({ data: { ...asked, scheduleId, outcome: 'starting' } });
    const reason = open.batch
      ? `Its batch ${open.batch.number} is still ${open.batch.status}`
      : 'Its last firing is still starting';
    const { _min: first, _max: last } = await tx.firing.aggregate({
      where: { scheduleId, outcome: 'skipped', by: null, number: { gt: open.number } },
      _min: { dueAt: true },
      _max: { dueAt: true },
    });
    const dayOf = (at: Date): number =>
      Math.floor((at.getTime() - (first.dueAt?.getTime() ?? 0)) / REMIND_MS);
    const told = last.dueAt !== null && dayOf(last.dueAt) === dayOf(asked.dueAt);
    const firing = await tx.firing.create({ data: { ...asked, scheduleId, outcome: 'skipped', reason } });
    // Once a day, or a long batch on a short cron would fill the chat. Whoever asks for a run is answered directly.
    if (!told && asked.by === undefined) await this.herald.notRun(tx, schedule, firing);
    return firing;
  }

  async #start(firing: FiringRow | undefined): Promise<void> {
    if (firing?.outcome === 'starting') await this.#makeBatch(firing);
    await this.courier.postNew();
  }

  async #makeBatch({ id, scheduleId, by, createdAt }: FiringRow): Promise<void> {
    const schedule = await this.db.schedule.findUnique({
      where: { id: scheduleId },
      include: { project: true },
    });
    if (!schedule) return;
    const requestId = `firing-${id}`;
    const author = { project: schedule.project, name: by ?? `schedule ${schedule.name}` };
    const refusal = await this.#create(author, schedule, requestId).catch(asApiError);
    const capped = await transition(this.db, async (tx) => {
      // An earlier try may have made it, from what was then the newest build.
      const batch = await tx.batch.findFirst({ where: { projectId: schedule.projectId, requestId } });
      if (batch) {
        const data = { outcome: 'started', reason: null, batchId: batch.id } as const;
        await tx.firing.updateMany({ where: { id }, data });
      } else if (refusal && (refusal.status < 500 || Date.now() - createdAt.getTime() > GIVE_UP_MS)) {
        const [failed] = await tx.firing.updateManyAndReturn({
          where: { id, outcome: 'starting' },
          data: { outcome: 'failed', reason: clip(refusal.message) },
        });
        if (failed) await this.herald.notRun(tx, schedule, failed);
      }
      return tx.batch.updateManyAndReturn({
        where: { firings: { some: { scheduleId } }, reason: CAPPED, supersededBy: null },
        data: { supersededBy: batch?.id ?? null },
        select: { id: true },
      });
    });
    for (const each of capped) this.conductor.wake(each.id);
  }

  async #create(author: Author, schedule: Schedule, requestId: string): Promise<undefined> {
    const { id, name, app, overlap } = schedule;
    const plan = planOf(schedule);
    const { branch = MAIN_LINE } = plan;
    const build = app === null ? undefined : await this.builds.newestBuild(author.project.id, app, branch);
    if (app !== null && !build) {
      const message = `There is no build of ${app} on ${branch}. Upload one, under Settings in the dashboard or by "tapfarm builds upload FILE"`;
      throw new ApiError(404, 'not_found', message);
    }
    await this.batches.create(author, {
      name,
      group: `schedule ${id}`,
      ...plan,
      ...(build && { build_id: build.id }),
      supersede: overlap === 'supersede',
      trigger: { kind: 'schedule', id, name },
      request_id: requestId,
      start: true,
    });
  }
}
