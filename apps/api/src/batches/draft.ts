import { type BatchCase, canonical, digest, MAX_BATCH_ITEMS, type RunSettings } from '#contracts';
import { optionsOf } from '../batch-state/batch-view.ts';
import type { Author } from '../cases/save.ts';
import { type Database, type Transaction, transition } from '../database/database.ts';
import { type Batch, type BatchEntry, type ItemResult, Prisma } from '../database/generated/client.ts';
import { slices } from '../database/slices.ts';
import { ApiError } from '../http/api-error.ts';
import { lookUp, tooLarge } from './choose.ts';
import { type NewItem, plan, type Planned } from './plan.ts';

// How a draft gets its items. Each slice is a transaction, and can be stored again without harm.

const REFRESHED_AT_ONCE = 10;

export function wrongState({ number, status }: Pick<Batch, 'number' | 'status'>, rule: string): ApiError {
  return new ApiError(
    409,
    'wrong_state',
    `Batch ${number} is ${status === 'draft' ? 'a draft' : status}. ${rule}`,
  );
}

export function whileDraft<Result>(
  db: Database,
  id: string,
  work: (tx: Transaction) => Promise<Result>,
): Promise<Result> {
  return transition(db, async (tx) => {
    const batch = await tx.batch.findUniqueOrThrow({ where: { id }, select: { number: true, status: true } });
    if (batch.status !== 'draft') throw wrongState(batch, 'Only a draft can have its cases changed');
    return work(tx);
  });
}

function keyOf({ entryKey, row, cell }: Pick<NewItem, 'entryKey' | 'row' | 'cell'>): string {
  return `${entryKey} ${row} ${cell}`;
}

/** Leaves out the items that the batch has, and any that are given twice. */
async function lacking(tx: Transaction, batchId: string, items: NewItem[]): Promise<NewItem[]> {
  const [keys, rows] = [new Set(items.map(({ entryKey }) => entryKey)), new Set(items.map(({ row }) => row))];
  const held = await tx.batchItem.findMany({
    where: { batchId, entryKey: { in: [...keys] }, row: { in: [...rows] } },
    select: { entryKey: true, row: true, cell: true },
  });
  const seen = new Set(held.map(keyOf));
  return items.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}

/** An item with no position goes to the end. */
async function append(
  tx: Transaction,
  batchId: string,
  items: (NewItem & { position?: number })[],
  taken: number = 0,
): Promise<void> {
  const { _count: count, _max: most } = await tx.batchItem.aggregate({
    where: { batchId },
    _count: true,
    _max: { position: true },
  });
  if (count + items.length > MAX_BATCH_ITEMS) throw tooLarge();
  let last = Math.max(most.position ?? 0, taken);
  const data = items.map((item) => ({ ...item, batchId, position: item.position ?? ++last }));
  await tx.batchItem.createMany({ data });
}

export async function store(db: Database, batchId: string, planned: Planned[]): Promise<void> {
  const entries = new Map(planned.map(({ entry }) => [entry.key, { ...entry, batchId }]));
  const all = planned.flatMap(({ items }) => items);
  // So that too many are refused before any is added.
  let room = MAX_BATCH_ITEMS - (await db.batchItem.count({ where: { batchId } }));
  for (const slice of all.length > room ? slices(all) : [])
    room -= (await lacking(db, batchId, slice)).length;
  if (room < 0) throw tooLarge();

  for (const slice of slices(all)) {
    await whileDraft(db, batchId, async (tx) => {
      const data = [...new Set(slice.flatMap(({ entryKey }) => entries.get(entryKey) ?? []))];
      await tx.batchEntry.createMany({ data, skipDuplicates: true });
      await append(tx, batchId, await lacking(tx, batchId, slice));
    });
  }
}

/** The items of a batch that have these results, as they were before they ran. */
export async function copiesOf(db: Database, batchId: string, results: ItemResult[]): Promise<Planned[]> {
  const planned = new Map<string, Planned>();
  const places = await db.batchItem.findMany({
    where: { batchId, result: { in: results } },
    select: { position: true },
    orderBy: { position: 'asc' },
  });
  for (const slice of slices(places.map(({ position }) => position))) {
    const rows = await db.batchItem.findMany({
      where: { batchId, position: { in: slice } },
      orderBy: { position: 'asc' },
      include: { entry: { omit: { batchId: true } } },
      // oxfmt-ignore
      omit: {
        batchId: true, position: true, waiting: true, result: true, reason: true, reviewed: true, healed: true,
        flaky: true, label: true, labelReason: true, taskId: true, durationMs: true, cost: true, finishedAt: true,
      },
    });
    for (const { entry, data, ...item } of rows) {
      const items = planned.get(entry.key)?.items ?? [];
      items.push({ ...item, data: data ?? undefined });
      const only = [...new Set(items.map(({ row }) => row))].filter(Boolean);
      const copy = { ...entry, content: entry.content ?? undefined, settings: entry.settings ?? undefined };
      planned.set(entry.key, { entry: { ...copy, rows: only }, items });
    }
  }
  return [...planned.values()];
}

function asGiven({ caseId, rows, settings }: Omit<BatchEntry, 'content'>): BatchCase {
  return {
    saved_case: caseId ?? '',
    rows: rows.length > 0 ? rows : undefined,
    settings: (settings as RunSettings | null) ?? undefined,
  };
}

/** Brings a draft up to the heads of its saved cases, whose data rows may have changed too. */
export async function refresh(db: Database, author: Author, batch: Batch): Promise<void> {
  const { id: batchId } = batch;
  for (let after: string | undefined = ''; after !== undefined;) {
    const entries: Omit<BatchEntry, 'content'>[] = await db.batchEntry.findMany({
      where: {
        batchId,
        key: { gt: after },
        caseId: { not: null },
        pinned: false,
        content: { equals: Prisma.DbNull },
        items: { some: {} },
      },
      omit: { content: true },
      orderBy: { key: 'asc' },
      take: 200,
    });
    after = entries.at(-1)?.key;
    // A copy's rows are found by their values, wherever they now are.
    const given = entries.map((entry) => asGiven(batch.copyOf ? { ...entry, rows: [] } : entry));
    const found = await lookUp(db, author, batch.branch, given);
    // One that has been archived stays, and its items will say so.
    const changed = entries.flatMap(({ key, version }, at) => {
      const now = found[at];
      return typeof now === 'object' && now.version !== version
        ? { key, ...plan(now, optionsOf(batch)) }
        : [];
    });
    for (const slice of slices(changed, REFRESHED_AT_ONCE)) {
      await whileDraft(db, batchId, async (tx) => {
        for (const each of slice) await (batch.copyOf ? rematch : replace)(tx, batchId, each.key, each);
      });
    }
  }
}

/** What was left out of the draft stays out, and a row that the case has gained comes in. */
async function replace(
  tx: Transaction,
  batchId: string,
  key: string,
  { entry, items }: Planned,
): Promise<void> {
  const where = { batchId, entryKey: key };
  const old = await tx.batchItem.findMany({ where, select: { position: true, row: true, cell: true } });
  const positions = new Map(old.map(({ position, row, cell }) => [`${row} ${cell}`, position]));
  const cells = new Set(old.map(({ cell }) => cell));
  const lastRow = Math.max(...old.map(({ row }) => row));
  const next = items
    .map((item) => ({ ...item, entryKey: key, position: positions.get(`${item.row} ${item.cell}`) }))
    .filter(({ position, row, cell }) => position ?? (cells.has(cell) && (row > lastRow || row === 0)));
  await tx.batchItem.deleteMany({ where });
  await append(tx, batchId, next, Math.max(...positions.values()));
  await tx.batchEntry.updateMany({ where: { batchId, key }, data: { version: entry.version } });
}

/** Each item of a copy runs the row that has its values. One whose row has gone is blocked, so the copy cannot pass. */
async function rematch(tx: Transaction, batchId: string, key: string, now: Planned): Promise<void> {
  const where = { batchId, entryKey: key };
  const old = await tx.batchItem.findMany({ where, orderBy: { position: 'asc' } });
  if (old.every(({ row }) => row === 0)) return replace(tx, batchId, key, now);
  const valuesOf = ({ data, cell }: { data?: unknown; cell: number }): string =>
    canonical([data ?? null, cell]);
  const free = Map.groupBy(now.items, valuesOf);
  const kept = old.flatMap((item) => {
    const match = free.get(valuesOf(item))?.shift();
    return match ? { ...match, entryKey: key, position: item.position } : [];
  });
  await tx.batchItem.deleteMany({
    where: { ...where, position: { in: kept.map(({ position }) => position) } },
  });
  if (kept.length < old.length) {
    // They get an entry of their own, since other rows may now have their numbers.
    const entry = await tx.batchEntry.findUniqueOrThrow({ where: { batchId_key: { batchId, key } } });
    const { caseId, version, settings } = entry;
    const entryKey = digest([key, version, now.entry.version], 32);
    await tx.batchEntry.createMany({
      data: { batchId, key: entryKey, caseId, version, settings: settings ?? undefined },
    });
    const reason = `Version ${now.entry.version} of the case has no data row with these values. Run it in a new batch`;
    await tx.batchItem.updateMany({
      where,
      data: { entryKey, waiting: false, result: 'blocked', reason, finishedAt: new Date() },
    });
  }
  await append(tx, batchId, kept);
  const rows = [...new Set(kept.map(({ row }) => row))];
  await tx.batchEntry.updateMany({ where: { batchId, key }, data: { version: now.entry.version, rows } });
}
