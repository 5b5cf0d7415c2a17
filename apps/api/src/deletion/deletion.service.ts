import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { Deletion, DeletionChoice } from '#contracts';
import { findBatch } from '../batch-state/batch-view.ts';
import { Database, type Transaction, transition } from '../database/database.ts';
import { type Batch, Prisma } from '../database/generated/client.ts';
import { slices } from '../database/slices.ts';
import { ApiError, notFound } from '../http/api-error.ts';
import { blobsOf, usedOf } from './blob-uses.ts';
import { Purger, removeTasks } from './purger.ts';

/** After this long, the answer is given and the rest is cleared away behind it. */
const ANSWER_MS = 20_000;

function batchRefusal({ number, status, finishedAt }: Batch): ApiError | undefined {
  if (status === 'draft' || finishedAt) return undefined;
  return new ApiError(409, 'running', `Batch ${number} is ${status}. Cancel it, or wait until it is final`);
}

async function findTask(
  tx: Transaction,
  projectId: string,
  id: string,
): Promise<{ number: number; requestId: string | null; refusal?: ApiError }> {
  const task = await tx.task.findUnique({
    where: { id, projectId },
    select: {
      number: true,
      requestId: true,
      status: true,
      verdict: true,
      batch: { select: { number: true } },
      exploration: { select: { number: true, endedAt: true } },
      proofs: { where: { verdict: null }, select: { number: true } },
    },
  });
  if (!task) throw notFound(`task ${id}`);
  const { number, status, verdict, batch, exploration, proofs } = task;
  const refused = (code: string, why: string): typeof task & { refusal: ApiError } => ({
    ...task,
    refusal: new ApiError(409, code, `Task ${number} ${why}`),
  });
  if (batch) return refused('in_batch', `is part of the results of batch ${batch.number}. Delete the batch`);
  if (verdict === null) return refused('running', `is ${status}. Cancel it, or wait for its verdict`);
  if (exploration?.endedAt === null)
    return refused('running', `is a goal of exploration ${exploration.number}, which is open`);
  return proofs[0]
    ? refused('running', `is being proved by task ${proofs[0].number}. Wait for that, or cancel it`)
    : task;
}

/** Deletes tasks and batches with their blobs. What is running is refused with 409, and no request_id is freed. */
@Injectable()
export class DeletionService {
  constructor(
    private readonly db: Database,
    private readonly purger: Purger,
  ) {}

  /** `name` is its id or number. It is out of sight at once, and a restart does not stop the rest. */
  async deleteBatch(
    projectId: string,
    name: string,
    { dry_run: dryRun }: DeletionChoice = {},
  ): Promise<Deletion> {
    const batch = await findBatch(this.db, projectId, name);
    const { id } = batch;
    const count = async (): Promise<Omit<Deletion, 'deleted' | 'refusal'>> => {
      const tasks = await this.db.task.findMany({ where: { batchId: id }, select: { id: true } });
      const others = Prisma.sql`t."batchId" IS DISTINCT FROM ${id}::uuid`;
      const items = await this.db.batchItem.count({ where: { batchId: id } });
      return {
        items,
        ...(await this.#count(
          projectId,
          tasks.map((task) => task.id),
          others,
        )),
      };
    };
    return this.#delete(dryRun, batchRefusal(batch), count, async (tx) => {
      const now = await findBatch(tx, projectId, id);
      const refusal = batchRefusal(now);
      if (refusal) throw refusal;
      await spend(tx, projectId, 'batch', now);
      const at = new Date();
      await tx.report.updateMany({ where: { batchId: id }, data: { expiresAt: at } });
      // A draft that is being added to or started takes no more.
      const data = { requestId: null, purgeAt: at, notifiedAt: at, status: 'cancelled' } as const;
      await tx.batch.updateMany({ where: { id }, data });
    });
  }

  /** A task of a batch goes only with its batch. */
  async deleteTask(
    projectId: string,
    id: string,
    { dry_run: dryRun }: DeletionChoice = {},
  ): Promise<Deletion> {
    const count = async (): Promise<Omit<Deletion, 'deleted' | 'refusal'>> => ({
      items: 0,
      ...(await this.#count(projectId, [id], Prisma.sql`t.id <> ${id}::uuid`)),
    });
    return this.#delete(dryRun, (await findTask(this.db, projectId, id)).refusal, count, async (tx) => {
      const now = await findTask(tx, projectId, id);
      if (now.refusal) throw now.refusal;
      await spend(tx, projectId, 'task', now);
      await removeTasks(tx, projectId, [id]);
    });
  }

  async #delete(
    dryRun: boolean | undefined,
    refusal: ApiError | undefined,
    count: () => Promise<Omit<Deletion, 'deleted' | 'refusal'>>,
    remove: (tx: Transaction) => Promise<void>,
  ): Promise<Deletion> {
    if (refusal && !dryRun) throw refusal;
    const counts = await count();
    if (dryRun) return { deleted: false, refusal: refusal?.message ?? null, ...counts };
    await transition(this.db, remove);
    await Promise.race([this.purger.purge(), sleep(ANSWER_MS, undefined, { ref: false })]);
    return { deleted: true, refusal: null, ...counts };
  }

  async #count(
    projectId: string,
    ids: string[],
    others: Prisma.Sql,
  ): Promise<Omit<Deletion, 'deleted' | 'refusal' | 'items'>> {
    let [attempts, steps] = [0, 0];
    for (const some of slices(ids)) {
      const where = { taskId: { in: some } };
      attempts += await this.db.attempt.count({ where });
      steps += await this.db.stepRecord.count({ where: { attempt: where } });
    }
    const names = await blobsOf(this.db, ids);
    const { size: shared } = await usedOf(this.db, projectId, names, others);
    return { tasks: ids.length, attempts, steps, blobs: names.length - shared, shared_blobs: shared };
  }
}

async function spend(
  tx: Transaction,
  projectId: string,
  kind: 'task' | 'batch',
  { requestId, number }: { requestId: string | null; number: number },
): Promise<void> {
  if (requestId !== null)
    await tx.spentRequest.createMany({ data: { projectId, kind, requestId, number }, skipDuplicates: true });
}
