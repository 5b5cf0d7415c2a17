import { Injectable } from '@nestjs/common';
import { type BatchItem, canonical, type Case, digest, type StoredSheet, withoutKept } from '#contracts';
import { itemsOf, sheetResults, type Source } from '#reports';
import { ResultsService } from '../batches/results.service.ts';
import { Database } from '../database/database.ts';
import type { Report } from '../database/generated/client.ts';
import { slices } from '../database/slices.ts';
import { ApiError } from '../http/api-error.ts';
import { Inventory } from '../retention/inventory.ts';
import { type SheetDownload, SheetsService } from '../sheets/sheets.service.ts';

/** Each has to be read whole. */
const MAX_COMPARED = 10;

/** `from` is the number of the earlier batch that it ran in. */
type Item = BatchItem & { from?: number };

export function noSheet(why: string): ApiError {
  const which = 'A batch has one if it ran an imported sheet, or if all of its cases are in one import';
  return new ApiError(
    409,
    'no_sheet',
    `There is no sheet to give back: ${why}. ${which}. Ask for xlsx instead`,
  );
}

/** What a row says is to be done and seen. */
function scriptOf(source: Case): string {
  const { steps, teardown, variables, data, setup } = withoutKept(source);
  return digest({ steps, teardown, variables, data, setup }, 32);
}

/** Finds the user's own sheet for a batch, and says where a verdict is not that of the row's steps. */
@Injectable()
export class OwnSheets {
  constructor(
    private readonly db: Database,
    private readonly sheets: SheetsService,
    private readonly batches: ResultsService,
    private readonly inventory: Inventory,
  ) {}

  async withResults(
    { projectId }: Report,
    source: Source,
    style: Parameters<typeof sheetResults>[1],
    signal: AbortSignal,
  ): Promise<SheetDownload> {
    if (!('batch' in source.subject)) throw noSheet('a task has none');
    const { batch } = source.subject;
    const items = await this.#withEarlier(projectId, itemsOf(source), batch.copy_of);
    const ran = await this.#scriptsOf(items);
    let best: { id: string; others: Item[]; misses: number } | undefined;
    for await (const sheet of this.#candidates(projectId, batch.sheet_id, itemsOf(source), signal)) {
      const rows = await this.#rowsOf(projectId, sheet);
      const others = items.filter(
        ({ case_id: id, case_version: version }) =>
          rows.has(id) && rows.get(id) !== ran.get(`${id} ${version}`),
      );
      const misses = others.filter(({ from }) => from === undefined).length;
      if (!best || misses < best.misses) best = { id: sheet.id, others, misses };
      if (misses === 0) break;
    }
    if (!best) throw noSheet(`no one import holds all the cases of batch ${batch.number}`);

    const results = sheetResults({ ...source, subject: { batch, items } }, style);
    const mark = (key: 'other_versions' | 'from_batches', id: string | null, value?: number | null): void => {
      const result = results.get(id ?? '');
      if (result && value) result[key] = [...new Set([...(result[key] ?? []), value])];
    };
    for (const item of best.others) mark('other_versions', item.case_id, item.case_version);
    for (const item of items) mark('from_batches', item.case_id, item.from);
    return this.sheets.withResults(projectId, best.id, results, style.language);
  }

  /** A copy runs only some items again. The rest stand as they did in the batches that it comes from. */
  async #withEarlier(projectId: string, own: BatchItem[], copyOf: string | null): Promise<Item[]> {
    const items: Item[] = [...own];
    const keyOf = ({ case_id: id, row, cell }: BatchItem): string => canonical([id, row, cell]);
    for (let id = copyOf; id !== null;) {
      const earlier = await this.db.batch.findFirst({ where: { id, projectId, purgeAt: null } });
      if (!earlier) break;
      const later = new Set(items.map(keyOf));
      for await (const item of this.batches.allItems(projectId, id))
        if (!later.has(keyOf(item))) items.push({ ...item, from: earlier.number });
      id = earlier.copyOf;
    }
    return items;
  }

  /** By the case's id and version. */
  async #scriptsOf(items: Item[]): Promise<Map<string, string>> {
    const scripts = new Map<string, string>();
    const wanted = items.flatMap(({ case_id: caseId, case_version: number }) =>
      caseId && number ? { caseId, number } : [],
    );
    for (const slice of slices(wanted))
      for (const { caseId, number, content } of await this.db.caseVersion.findMany({ where: { OR: slice } }))
        scripts.set(`${caseId} ${number}`, scriptOf(content as Case));
    return scripts;
  }

  /** By the case's id. */
  async #rowsOf(projectId: string, sheet: StoredSheet): Promise<Map<string | null, string | undefined>> {
    const reading = await this.sheets.reread(projectId, sheet);
    const byNumber = new Map(reading.cases.map((each) => [each.number, scriptOf(each.case)]));
    return new Map(sheet.cases.map((each) => [each.id, byNumber.get(each.number)]));
  }

  /** The batch's own import, then from the newest, those that hold all its cases under the same file name, if it has one. */
  async *#candidates(
    projectId: string,
    ownId: string | null,
    items: BatchItem[],
    signal: AbortSignal,
  ): AsyncGenerator<StoredSheet> {
    const own = ownId === null ? undefined : await this.sheets.stored(projectId, ownId);
    if (own) yield own;
    const { uploads } = await this.inventory.take(projectId, signal);
    const records = uploads.filter(({ name }) => name.endsWith('.sheet') && name !== `${ownId}.sheet`);
    let left = MAX_COMPARED;
    for (const { name } of records.sort((a, b) => b.at.getTime() - a.at.getTime())) {
      signal.throwIfAborted();
      const sheet = await this.sheets.stored(projectId, name.slice(0, -'.sheet'.length));
      const held = new Set<string | null>(sheet.cases.map(({ id }) => id));
      if ((own && sheet.name !== own.name) || !items.every(({ case_id: id }) => held.has(id))) continue;
      yield sheet;
      if (--left === 0) return;
    }
  }
}
