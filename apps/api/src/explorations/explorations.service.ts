import { Injectable } from '@nestjs/common';
import {
  type Batch,
  type EntryPage,
  type EntryPaging,
  type ExplorationDeletion,
  type ExplorationDetail,
  type ExplorationFilter,
  type ExplorationPage,
  type GatherRequest,
  MAIN_LINE,
  whyNotOneBranch,
} from '#contracts';
import type { Member } from '../access/caller.ts';
import { BatchesService } from '../batches/batches.service.ts';
import { Bus } from '../bus/bus.ts';
import { Database, transition } from '../database/database.ts';
import { readPage, literally } from '../database/page.ts';
import { Purger, removeTasks } from '../deletion/purger.ts';
import { Announcer } from '../events/announcer.ts';
import { ENTRY_SHAPE, toEntry } from '../exploration-state/entries.ts';
import {
  EXPLORATION_SHAPE,
  type ExplorationRow,
  findExploration,
  goalOf,
  isUnderWay,
  requireHolder,
  SAVE_SHAPE,
  type SaveRow,
  toExploration,
  toSavedStretch,
} from '../exploration-state/exploration-view.ts';
import { ApiError } from '../http/api-error.ts';
import { buildFor } from './build-for.ts';
import { nothingSaved } from './stretches.service.ts';

/** Reads explorations, gathers their cases and deletes them. `name` is an exploration's id or number. */
@Injectable()
export class ExplorationsService {
  constructor(
    private readonly db: Database,
    private readonly bus: Bus,
    private readonly batches: BatchesService,
    private readonly purger: Purger,
    private readonly announcer: Announcer,
  ) {}

  /** Newest first. */
  async list(
    { project }: Member,
    { ended, text, before, limit }: ExplorationFilter,
  ): Promise<ExplorationPage> {
    const has = { contains: literally(text ?? ''), mode: 'insensitive' } as const;
    const where = {
      projectId: project.id,
      number: { lt: before },
      ...(ended !== undefined && { endedAt: ended ? { not: null } : null }),
      ...(text !== undefined && {
        OR: [{ name: has }, { holder: has }, { entries: { some: { text: has } } }],
      }),
    };
    const { rows, next } = await readPage(
      limit,
      (take) =>
        this.db.exploration.findMany({ where, orderBy: { number: 'desc' }, take, ...EXPLORATION_SHAPE }),
      ({ number }) => number,
    );
    return { explorations: rows.map(toExploration), next_before: next };
  }

  /** Waits up to `waitMs` for its goal to end or pause. */
  async get(member: Member, name: string, waitMs: number = 0): Promise<ExplorationDetail> {
    const row = await this.#settled(member, name, Date.now() + waitMs);
    return { ...toExploration(row), saved: (await this.#saves(row)).map(toSavedStretch) };
  }

  async #settled(member: Member, name: string, deadline: number): Promise<ExplorationRow> {
    for (;;) {
      const news = Promise.withResolvers<void>();
      const unsubscribe = this.bus.subscribe('events', member.project.id, (event) => {
        if (event.type === 'task' && (event.task.verdict ?? event.task.status === 'paused')) news.resolve();
      });
      const timer = setTimeout(news.resolve, Math.max(0, deadline - Date.now())).unref();
      try {
        const row = await findExploration(this.db, member, name);
        if (!isUnderWay(row) || Date.now() >= deadline) return row;
        await news.promise;
      } finally {
        clearTimeout(timer);
        unsubscribe();
      }
    }
  }

  /** Oldest first. */
  async entries(member: Member, name: string, { after, limit }: EntryPaging): Promise<EntryPage> {
    const { id } = await findExploration(this.db, member, name);
    const where = { explorationId: id, number: { gt: after } };
    const { rows, next } = await readPage(
      limit,
      (take) => this.db.entry.findMany({ where, orderBy: { number: 'asc' }, take, ...ENTRY_SHAPE }),
      ({ number }) => number,
    );
    return { entries: rows.map(toEntry), next_after: next };
  }

  /** A draft of every case that was saved from it, and has not been archived. */
  async gather(member: Member, name: string, request: GatherRequest): Promise<Batch> {
    const row = await findExploration(this.db, member, name);
    const saves = (await this.#saves(row)).filter(({ saved }) => !saved.savedCase.archived);
    if (saves.length === 0) throw nothingSaved(row);
    const mixed = whyNotOneBranch(saves.map(({ caseId, saved }) => ({ id: caseId, branch: saved.branch })));
    if (mixed !== undefined) throw new ApiError(409, 'mixed_branches', mixed);
    const last = [...new Map(saves.map((save) => [save.caseId, save])).values()];
    const branch = saves.at(-1)?.saved.branch;
    const title = row.name ?? `Exploration ${row.number}`;
    const { batch } = await this.batches.create(member, {
      request_id: request.request_id,
      name: request.name ?? title,
      build_id: await buildFor(this.db, row, last, request.build_id),
      cases: last.map(({ caseId }) => ({ saved_case: caseId })),
      ...(branch !== MAIN_LINE && { branch }),
      settings: { device: { pool: row.device.pool } },
      trigger: { kind: 'exploration', id: row.id, name: title },
    });
    return batch;
  }

  async delete(member: Member, name: string, dryRun: boolean): Promise<ExplorationDeletion> {
    const row = await findExploration(this.db, member, name);
    if (member.role !== 'admin') requireHolder(member, row);
    const refusal =
      row.endedAt === null
        ? `Exploration ${row.number} still has its device. End it first, by releasing its lease`
        : goalOf(row) && `Exploration ${row.number} has ended, and its goal is still stopping. Try again`;
    if (refusal !== undefined && !dryRun) throw new ApiError(409, 'wrong_state', refusal);

    const saves = await this.#saves(row);
    const goals = await this.db.task.findMany({ where: { explorationId: row.id }, select: { id: true } });
    if (!dryRun) {
      // One at a time, which keeps the database free. Sent again, a deletion that was cut off goes on.
      for (const { id } of goals) await transition(this.db, (tx) => removeTasks(tx, row.projectId, [id]));
      await transition(this.db, (tx) => tx.exploration.deleteMany({ where: { id: row.id } }));
      this.announcer.exploration(row.projectId, row.id);
      void this.purger.purge();
    }
    return {
      deleted: !dryRun,
      refusal: refusal ?? null,
      entries: row.lastEntry,
      goals: goals.length,
      kept_cases: [...new Set(saves.map(({ saved }) => saved.savedCase.number))],
      kept_reruns: saves.flatMap(({ reruns }) => reruns).length,
    };
  }

  #saves({ id }: ExplorationRow): Promise<SaveRow[]> {
    return this.db.savedStretch.findMany({ where: { explorationId: id }, ...SAVE_SHAPE });
  }
}
