import { hash } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { Injectable } from '@nestjs/common';
import {
  clip,
  describeSheetProblem,
  MAIN_LINE,
  MAX_SHEET_CASES,
  type SheetCase,
  type SheetExportRequest,
  type SheetFormat,
  type SheetImport,
  type SheetImportRequest,
  type SheetLanguage,
  type SheetProblem,
  type SheetReading,
  type SheetResult,
  type SheetStyle,
  type StoredSheet,
} from '#contracts';
import { inFileThread } from '#importers';
import { blobKey, BlobStore } from '../blobs/blob-store.ts';
import { casesWhere } from '../cases/cases.service.ts';
import type { Author } from '../cases/save.ts';
import { Database } from '../database/database.ts';
import { SLICE } from '../database/slices.ts';
import { ApiError, notFound } from '../http/api-error.ts';
import { apply } from './apply.ts';
import { brokenLinks, reversals, strangers } from './conflicts.ts';
import { plan, standingsOf } from './plan.ts';

export interface SheetDownload {
  name: string;
  format: SheetFormat;
  bytes: Uint8Array;
}

/** Brings cases in from spreadsheets, and hands them out as such. The work on files is done on another thread. */
@Injectable()
export class SheetsService {
  constructor(
    private readonly db: Database,
    private readonly blobs: BlobStore,
  ) {}

  /** Unless it is a dry run, a sheet with problems is refused with 422. It is safe to send again. */
  async import(author: Author, bytes: Buffer, request: SheetImportRequest): Promise<SheetImport> {
    const { name = null, branch = MAIN_LINE, dry_run: dryRun, excerpts: show, replace, ...options } = request;
    const projectId = author.project.id;
    const note = `Imported from ${name ?? 'a spreadsheet'}`;
    const reading = await inFileThread('readSheet', bytes, options);
    const planned = await plan(this.db, projectId, reading.cases, branch);
    const problems = [
      ...reading.problems,
      ...(await brokenLinks(this.db, this.blobs, projectId, planned, reading.faulty)),
      ...(replace ? [] : await strangers(this.db, planned, note)),
      ...(replace ? [] : await reversals(this.db, planned, reading, branch)),
    ];
    if (!dryRun && problems.length > 0) throw refusal(problems);

    let id = null;
    if (!dryRun) {
      // The row comes first, so that a purge of a task's file with these bytes either sees it or is over.
      await this.db.sheetFile.createMany({
        data: { projectId, sha256: hash('sha256', bytes) },
        skipDuplicates: true,
      });
      const file = await this.#put(projectId, bytes, 'bin');
      await apply(this.db, author, planned, { note, branch });
      const cases = planned.map((each) => ({ id: each.id, number: each.number }));
      const record: Omit<StoredSheet, 'id'> = {
        name,
        file,
        options,
        cases,
        ...(branch !== MAIN_LINE && { branch }),
      };
      id = await this.#put(projectId, Buffer.from(JSON.stringify(record)), 'sheet');
    }
    const counts = { created: 0, updated: 0, unchanged: 0 };
    const cases = planned.map((each) => {
      const { number, folder, place, change } = each;
      counts[change]++;
      return { id: dryRun && !each.saved ? null : each.id, number, folder, change, case: each.case, place };
    });
    const places = [...reading.columns, ...problems];
    const excerpts = show ? await inFileThread('sheetExcerpts', bytes, options, places) : undefined;
    return { id, counts, ...reading, cases, problems, excerpts };
  }

  async stored(projectId: string, id: string): Promise<StoredSheet> {
    const record = await this.#read(projectId, id, 'sheet');
    return { id, ...(JSON.parse(record.toString()) as Omit<StoredSheet, 'id'>) };
  }

  /** The cases as the file had them, whatever has become of them since. */
  async reread(projectId: string, { file, options }: StoredSheet): Promise<SheetReading> {
    return inFileThread('readSheet', await this.#read(projectId, file, 'bin'), options);
  }

  /** The file that was imported, with these results beside its cases. They go by the ids of the cases. */
  async withResults(
    projectId: string,
    id: string,
    results: Map<string, SheetResult>,
    language?: SheetLanguage,
  ): Promise<SheetDownload> {
    const { name, file, options, cases } = await this.stored(projectId, id);
    const byNumber = cases.flatMap(({ id: caseId, number }): [string, SheetResult][] => {
      const result = results.get(caseId);
      return result ? [[number, result]] : [];
    });
    const original = await this.#read(projectId, file, 'bin');
    const made = await inFileThread('withResults', original, new Map(byNumber), { ...options, language });
    return { name: (name ?? `cases.${made.format}`).replace(/(\.\w+)?$/, '-results$1'), ...made };
  }

  /** The heads of the main line, in the order in which the cases were made. */
  async export(projectId: string, { folder, tag, ...style }: SheetExportRequest): Promise<SheetDownload> {
    const cases: Omit<SheetCase, 'place'>[] = [];
    for (let after: number | undefined = 0; after !== undefined;) {
      const page: { serial: number; number: string }[] = await this.db.savedCase.findMany({
        where: { projectId, serial: { gt: after }, ...casesWhere({ folder, tag }) },
        select: { serial: true, number: true },
        orderBy: { serial: 'asc' },
        take: SLICE,
      });
      for (const row of await standingsOf(
        this.db,
        projectId,
        page.map(({ number }) => number),
      ))
        if (row.content) cases.push({ number: row.number, folder: row.folder, case: row.content });
      if (cases.length > MAX_SHEET_CASES)
        throw new ApiError(
          413,
          'too_large',
          'A sheet can hold at most 20,000 cases. Export a folder or a tag',
        );
      after = page.at(-1)?.serial;
    }
    return named('cases', style, await inFileThread('writeSheet', cases, style));
  }

  async template(style: SheetStyle): Promise<SheetDownload> {
    return named('template', style, await inFileThread('sheetTemplate', style));
  }

  async #put(projectId: string, content: Buffer, kind: 'bin' | 'sheet'): Promise<string> {
    const sha256 = hash('sha256', content);
    await this.blobs.put(blobKey(projectId, `${sha256}.${kind}`), content);
    return sha256;
  }

  async #read(projectId: string, sha256: string, kind: 'bin' | 'sheet'): Promise<Buffer> {
    const stored = await this.blobs.read(blobKey(projectId, `${sha256}.${kind}`));
    if (!stored) throw notFound(`sheet ${sha256}`);
    return buffer(stored);
  }
}

function named(stem: string, { format = 'xlsx' }: SheetStyle, bytes: Uint8Array): SheetDownload {
  return { name: `${stem}.${format}`, format, bytes };
}

function refusal(all: SheetProblem[]): ApiError {
  const problems = all.slice(0, 100).map(({ message, ...place }) => ({
    path: [place.sheet, place.row, place.column].filter((part) => part !== undefined),
    message,
  }));
  const first = clip(all.slice(0, 3).map(describeSheetProblem).join('; '), 1000);
  const more = all.length > 3 ? `. A dry run lists all ${all.length} problems` : '';
  return new ApiError(422, 'sheet_problems', `Nothing was saved. ${first}${more}`, problems);
}
