import { Injectable } from '@nestjs/common';
import {
  type Favourite,
  type FavouriteList,
  type FavouriteRequest,
  type FavouriteRun,
  MAX_FAVOURITES,
  type Rerun,
  type StoredBatch,
  type TaskRequest,
} from '#contracts';
import type { Member } from '../access/caller.ts';
import { BatchesService } from '../batches/batches.service.ts';
import { nothingToRun } from '../batches/control.service.ts';
import { settingsFor } from '../batches/plan.ts';
import { Database, transition } from '../database/database.ts';
import type { Favourite as FavouriteRow } from '../database/generated/client.ts';
import { ApiError, invalid, notFound } from '../http/api-error.ts';
import { requestOfTask } from '../tasks/request-of-task.ts';
import { SubmitService } from '../tasks/submit.service.ts';
import { planOfBatch } from './plan-of-batch.ts';
import { planRevisionOf, refuseStale } from './revision.ts';
import { refuseCopies } from './stored-cases.ts';

function toSummary(row: Omit<FavouriteRow, 'plan'>): FavouriteList['favourites'][number] {
  const { id, name, kind, updatedBy, updatedAt } = row;
  return {
    id,
    name,
    kind: kind as Favourite['kind'],
    updated_by: updatedBy,
    updated_at: updatedAt.toISOString(),
  };
}

function toFavourite(row: FavouriteRow): Favourite {
  return {
    ...toSummary(row),
    revision: planRevisionOf(row.plan),
    task: row.kind === 'task' ? (row.plan as TaskRequest) : null,
    batch: row.kind === 'batch' ? (row.plan as StoredBatch) : null,
  };
}

@Injectable()
export class FavouritesService {
  constructor(
    private readonly db: Database,
    private readonly batches: BatchesService,
    private readonly submissions: SubmitService,
  ) {}

  async list(projectId: string): Promise<FavouriteList> {
    const query = { where: { projectId }, omit: { plan: true }, orderBy: { name: 'asc' } } as const;
    return { favourites: (await this.db.favourite.findMany(query)).map(toSummary) };
  }

  async get(projectId: string, name: string): Promise<Favourite> {
    const row = await this.db.favourite.findUnique({ where: { projectId_name: { projectId, name } } });
    if (!row) throw notFound(`favourite "${name}". "tapfarm favourites" lists them`);
    return toFavourite(row);
  }

  async save(member: Member, name: string, request: FavouriteRequest): Promise<Favourite> {
    const projectId = member.project.id;
    const { from_task: fromTask, from_batch: fromBatch } = request;
    const task = fromTask ? await requestOfTask(this.db, projectId, fromTask) : request.task;
    const batch = fromBatch ? await planOfBatch(this.db, projectId, fromBatch) : request.batch;
    const plan = task ?? batch;
    if (!plan || (fromBatch && !batch?.cases?.length)) throw nothingToRun();
    refuseCopies({ task, batch });
    const { based_on: basedOn, rename_to: newName = name } = request;
    const data = { name: newName, kind: task ? 'task' : 'batch', plan, updatedBy: member.name };
    const row = await transition(this.db, async (tx) => {
      const old = await tx.favourite.findUnique({ where: { projectId_name: { projectId, name } } });
      if (!old && basedOn !== undefined)
        throw new ApiError(
          409,
          'stale',
          `The favourite "${name}" has been deleted or renamed since it was read`,
        );
      if (old && !request.overwrite && basedOn === undefined)
        throw new ApiError(
          409,
          'exists',
          `The favourite "${name}" exists. Choose another name, or replace it (--overwrite, or "overwrite": true)`,
        );
      if (old)
        refuseStale({
          what: `The favourite "${name}"`,
          by: old.updatedBy,
          basedOn,
          before: old.plan,
          after: plan,
        });
      if (newName !== name && (await tx.favourite.count({ where: { projectId, name: newName } })) > 0)
        throw new ApiError(409, 'exists', `The favourite "${newName}" exists. Choose another name`);
      if ((await tx.favourite.count({ where: { projectId, name: { not: name } } })) >= MAX_FAVOURITES)
        throw new ApiError(409, 'too_many', `A project can have at most ${MAX_FAVOURITES} favourites`);
      return tx.favourite.upsert({
        where: { projectId_name: { projectId, name } },
        create: { projectId, ...data },
        update: data,
      });
    });
    return toFavourite(row);
  }

  async delete(projectId: string, name: string): Promise<void> {
    await this.db.favourite.deleteMany({ where: { id: (await this.get(projectId, name)).id } });
  }

  async run(member: Member, name: string, run: FavouriteRun): Promise<Rerun & { created: boolean }> {
    const { id, task, batch } = await this.get(member.project.id, name);
    const { settings: given, ...overrides } = run;
    if (batch) {
      const made = await this.batches.create(member, {
        name,
        ...batch,
        ...overrides,
        settings: given ? settingsFor(batch, given, 0) : batch.settings,
        trigger: { kind: 'favourite', id, name },
        start: true,
      });
      return { task: null, ...made };
    }
    const { retries, ...settings } = settingsFor({ settings: task ?? {} }, given, 0);
    if (retries !== undefined)
      throw invalid([{ path: ['settings', 'retries'], message: 'Only a batch has retries' }]);
    return {
      batch: null,
      ...(await this.submissions.submit(member, { ...task, ...overrides, ...settings })),
    };
  }
}
