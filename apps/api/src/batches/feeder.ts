import { Injectable } from '@nestjs/common';
import { type Case, clip, itemTitle, type RunSettings, type TaskRequest } from '#contracts';
import { optionsOf } from '../batch-state/batch-view.ts';
import { endWaiting } from '../batch-state/settle.ts';
import type { Author } from '../cases/save.ts';
import { Database, type Transaction, transition } from '../database/database.ts';
import type { Batch, BatchEntry, BatchItem } from '../database/generated/client.ts';
import { slices } from '../database/slices.ts';
import { ApiError } from '../http/api-error.ts';
import { addTask, type Prepared } from '../tasks/add-task.ts';
import { SubmitService } from '../tasks/submit.service.ts';
import { filingOf, settingsFor } from './plan.ts';
import { heldFor } from './versions.ts';

/** How many more tasks wait for each selector than the farm has devices. */
const SPARE_TASKS = 2;
const TASKS_AT_ONCE = 4;

type Item = BatchItem & { entry: BatchEntry };

/**
 * Makes a batch's tasks, the longest first, and only just ahead of the devices. So the queue stays short, a
 * task's wait counts from when it is nearly due, and a late case gets what an early one has learnt.
 */
@Injectable()
export class Feeder {
  constructor(
    private readonly db: Database,
    private readonly submissions: SubmitService,
  ) {}

  /** Gives whether to call it again at once. */
  async feed(batch: Batch, author: Author): Promise<boolean> {
    const due = await this.#due(batch.id);
    let refused = false;
    for (const items of slices(due, TASKS_AT_ONCE)) {
      const slice: [Item, Prepared | ApiError][] = [];
      for (const item of items) slice.push([item, await this.#prepare(batch, author, item).catch(asRefusal)]);
      const ids = await transition(this.db, (tx) => addAll(tx, batch, slice));
      if (!ids) return false;
      this.submissions.submitted(ids);
      refused ||= ids.length < slice.length;
      for (const [{ lane }, prepared] of slice) {
        const reason = prepared instanceof ApiError ? undefined : prepared.unfit;
        if (reason === undefined) continue;
        // No device fits the others with this selector either.
        while (
          await transition(this.db, (tx) => endWaiting(tx, { batchId: batch.id, lane }, 'blocked', reason))
        );
        return true;
      }
    }
    return refused;
  }

  async #due(batchId: string): Promise<Item[]> {
    const due = await this.db.$queryRaw<{ position: number }[]>`
      WITH queued AS (
        SELECT i.lane, count(*) FROM "Task" t JOIN "BatchItem" i USING ("batchId", position)
        WHERE t."batchId" = ${batchId}::uuid AND t.status = 'queued' GROUP BY i.lane)
      SELECT next.position
      FROM (SELECT DISTINCT lane FROM "BatchItem" WHERE "batchId" = ${batchId}::uuid AND waiting) l
      LEFT JOIN queued q USING (lane), LATERAL (
        SELECT position, "estimateMs" FROM "BatchItem"
        WHERE "batchId" = ${batchId}::uuid AND waiting AND lane = l.lane ORDER BY "estimateMs" DESC, position
        LIMIT greatest(0, (SELECT count(*) FROM "Device" WHERE enrolled) + ${SPARE_TASKS} - coalesce(q.count, 0))
      ) next ORDER BY next."estimateMs" DESC, next.position LIMIT 200`;
    if (due.length === 0) return [];
    return this.db.batchItem.findMany({
      where: { batchId, position: { in: due.map(({ position }) => position) } },
      include: { entry: true },
      orderBy: [{ estimateMs: 'desc' }, { position: 'asc' }],
    });
  }

  async #prepare(batch: Batch, author: Author, { entry, row, cell }: Item): Promise<Prepared> {
    const own = (entry.settings as RunSettings | null) ?? undefined;
    const { retries: _retries, ...settings } = settingsFor(optionsOf(batch), own, cell);
    const { branch, priority, buildId } = batch;
    const request: TaskRequest = {
      ...settings,
      branch,
      priority,
      build_id: buildId ?? undefined,
      row: row || undefined,
    };
    const given = entry.caseId === null ? { case: entry.content as Case } : { saved_case: entry.caseId };
    const held = await heldFor(this.db, author, batch, entry);
    const prepared = await this.submissions.prepare(author, { ...request, ...given }, held);
    // A plugin may be its set-up's, which the others of its lane need not share.
    if (prepared.unfit !== undefined && prepared.want.plugins.length > 0)
      throw new ApiError(409, 'no_device', prepared.unfit);
    return prepared;
  }
}

/** One case that cannot run is blocked, with the reason, and the rest go on. */
function asRefusal(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  throw error as Error;
}

/** Gives the ids of the new tasks, or nothing if the batch no longer runs. */
async function addAll(
  tx: Transaction,
  { id: batchId }: Batch,
  slice: [Item, Prepared | ApiError][],
): Promise<string[] | undefined> {
  const batch = await tx.batch.findUnique({
    where: { id: batchId, status: 'running' },
    // Another replica may have been quicker.
    include: {
      items: {
        where: { waiting: true, position: { in: slice.map(([{ position }]) => position) } },
        select: { position: true },
      },
    },
  });
  if (!batch) return undefined;
  const ids: string[] = [];
  for (const [item, prepared] of slice) {
    if (!batch.items.some(({ position }) => position === item.position)) continue;
    if (!(prepared instanceof ApiError) && prepared.unfit !== undefined) continue;
    const added =
      prepared instanceof ApiError ? prepared : await add(tx, batch, item, prepared).catch(asRefusal);
    if (typeof added === 'string') ids.push(added);
    else await endWaiting(tx, { batchId, position: item.position }, 'blocked', clip(added.message));
  }
  return ids;
}

function add(tx: Transaction, batch: Batch, item: Item, prepared: Prepared): Promise<string> {
  const { batchId, position, row, cell } = item;
  return addTask(tx, prepared, async (saved) => {
    const data = { ...filingOf(saved?.row), caseVersion: saved?.version, waiting: false };
    await tx.batchItem.updateMany({ where: { batchId, position }, data });
    const selector = optionsOf(batch).matrix?.[cell - 1] ?? null;
    const name = itemTitle({
      case_number: saved?.row.number ?? null,
      name: item.name,
      row: row || null,
      selector,
    });
    // If its devices have been gone for long, it need not wait for them afresh.
    return { batchId, position, role: 'first', name, queuedAt: batch.runningAt ?? undefined };
  });
}
