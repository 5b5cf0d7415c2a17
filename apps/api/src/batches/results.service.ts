import { Injectable } from '@nestjs/common';
import type {
  Batch,
  BatchFilter,
  BatchItem,
  BatchPage,
  Grid,
  GridFilter,
  ItemFilter,
  ItemPage,
} from '#contracts';
import {
  deviceNames,
  findBatch,
  ITEM_SHAPE,
  itemsWhere,
  optionsOf,
  toBatch,
  toItem,
  VISIBLE,
} from '../batch-state/batch-view.ts';
import { Bus } from '../bus/bus.ts';
import { Database } from '../database/database.ts';
import { readPage } from '../database/page.ts';
import { gridOf } from './grid.ts';

/** Reads batches and their items. `name` is a batch's id or number. */
@Injectable()
export class ResultsService {
  constructor(
    private readonly db: Database,
    private readonly bus: Bus,
  ) {}

  /** Newest first. */
  async list(projectId: string, filter: BatchFilter): Promise<BatchPage> {
    const { request_id: requestId, trigger_id: triggerId, before, limit, ...rest } = filter;
    const where = { ...rest, projectId, requestId, triggerId, number: { lt: before }, ...VISIBLE };
    const { rows, next } = await readPage(
      limit,
      (take) => this.db.batch.findMany({ where, orderBy: { number: 'desc' }, take }),
      ({ number }) => number,
    );
    const batches: Batch[] = [];
    for (const row of rows) batches.push(await toBatch(this.db, row));
    return { batches, next_before: next };
  }

  async get(projectId: string, name: string): Promise<Batch> {
    return toBatch(this.db, await findBatch(this.db, projectId, name));
  }

  /** The batch once it is final or has come to be paused, or as it stands when the time is up. */
  async wait(projectId: string, name: string, ms: number): Promise<Batch> {
    const { id, status } = await findBatch(this.db, projectId, name);
    const awaited = (batch: Batch): boolean =>
      batch.final || (batch.status === 'paused' && status !== 'paused');
    const { heard, stop } = this.bus.expect(
      'events',
      projectId,
      ms,
      (event) => event.type === 'batch' && event.batch.id === id && awaited(event.batch),
    );
    try {
      const batch = await this.get(projectId, id);
      if (awaited(batch)) return batch;
      await heard;
      return await this.get(projectId, id);
    } finally {
      stop();
    }
  }

  /** In the order in which the cases were given. */
  async items(projectId: string, name: string, filter: ItemFilter): Promise<ItemPage> {
    const { after, limit, ...narrowing } = filter;
    const batch = await findBatch(this.db, projectId, name);
    const where = { ...itemsWhere(batch.id, narrowing), position: { gt: after } };
    const { rows, next } = await readPage(
      limit,
      (take) => this.db.batchItem.findMany({ where, orderBy: { position: 'asc' }, take, ...ITEM_SHAPE }),
      ({ position }) => position,
    );
    const devices = await deviceNames(this.db);
    return { items: rows.map((row) => toItem(row, optionsOf(batch), devices)), next_after: next };
  }

  async grid(projectId: string, name: string, filter: GridFilter): Promise<Grid> {
    return gridOf(this.db, await findBatch(this.db, projectId, name), filter);
  }

  /** Every item, read a page at a time. While a batch runs, add up these with `totalsOf`, so that the two agree. */
  async *allItems(projectId: string, name: string): AsyncGenerator<BatchItem> {
    for (let after: number | null = 0; after !== null;) {
      const page: ItemPage = await this.items(projectId, name, { limit: 200, after });
      yield* page.items;
      after = page.next_after;
    }
  }
}
