import { mkdir, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Injectable, Logger } from '@nestjs/common';
import { totalsOf } from '#contracts';
import { fileName, isSnapshot, itemsOf, type Source, writeReport } from '#reports';
import { BlobStore } from '../blobs/blob-store.ts';
import { Database } from '../database/database.ts';
import type { Prisma, Report } from '../database/generated/client.ts';
import { ApiError } from '../http/api-error.ts';
import { type JobQueue, Jobs } from '../jobs/jobs.ts';
import { OwnSheets } from './own-sheets.ts';
import { clearReports, current, KEPT_MS, reportKey, toReport, UNFINISHED } from './report-view.ts';
import { Sources } from './sources.ts';

const SWEEP_MS = 60_000;
const BUILD_MS = 2 * 3_600_000;
/** Long enough for a download that has begun, and short enough that asking again and again fills no disk. */
const REPLACED_MS = 3_600_000;
/** So that a report which kills the process does not do so for ever. */
const MAX_TRIES = 3;

/** Builds reports as queue jobs, and clears away the old. A job carries an id: the database holds the truth. */
@Injectable()
export class Builder {
  readonly #queues: Record<'documents' | 'archives', JobQueue<{ id: string }>>;

  constructor(
    private readonly db: Database,
    private readonly blobs: BlobStore,
    private readonly sources: Sources,
    private readonly sheets: OwnSheets,
    jobs: Jobs,
  ) {
    const open = (name: string): JobQueue<{ id: string }> =>
      jobs.open(name, ({ data }, stopping) => this.#build(data.id, stopping));
    // A ZIP can take minutes, and a CI job's JUnit should not wait behind it.
    this.#queues = { documents: open('reports'), archives: open('report-archives') };
    jobs.restoreWith(() => this.#requeue());
    jobs.every('report-sweep', SWEEP_MS, async (stopping) => {
      await this.#requeue();
      await clearReports(db, blobs, stopping);
    });
  }

  /** It does nothing if the report has a job. One that cannot be added now is added by the next sweep. */
  async wake({ id, format }: Pick<Report, 'id' | 'format'>): Promise<void> {
    await this.#queues[format === 'zip' ? 'archives' : 'documents']
      .add('report', { id }, { jobId: id })
      .catch((error: unknown) => Logger.warn(`A report was not queued: ${String(error)}`, 'Queue'));
  }

  async #requeue(): Promise<void> {
    const where = { ...UNFINISHED, ...current() };
    for (const row of await this.db.report.findMany({ where, orderBy: { number: 'asc' } }))
      await this.wake(row);
  }

  async #build(id: string, stopping: AbortSignal): Promise<void> {
    const [row] = await this.db.report.updateManyAndReturn({
      where: { id, ...UNFINISHED, ...current() },
      data: { status: 'building', tries: { increment: 1 } },
    });
    if (!row) return;
    // Named for the report, so that the next try removes what a crash has left.
    const folder = join(tmpdir(), `tapfarm-report-${id}`);
    const late = AbortSignal.timeout(BUILD_MS);
    let ready = false;
    try {
      await rm(folder, { recursive: true, force: true });
      if (row.tries > MAX_TRIES)
        throw new ApiError(
          500,
          'gave_up',
          `The farm stopped ${MAX_TRIES} times while it was building this report`,
        );
      await mkdir(folder, { mode: 0o700 });
      ready = await this.#make(row, join(folder, 'report'), AbortSignal.any([stopping, late]));
      if (ready) await this.#retireEarlier(row);
    } catch (error) {
      // A shutdown is no fault of the report's. It is begun again at the next start.
      if (stopping.aborted) await this.#update(row, { status: 'queued', tries: row.tries - 1 });
      else
        await this.#update(row, { status: 'failed', reason: reasonOf(error, late), finishedAt: new Date() });
    } finally {
      await rm(folder, { recursive: true, force: true });
      // The row may have gone meanwhile, and with it the only record of this blob.
      if (!ready) await this.blobs.remove(reportKey(row));
    }
  }

  async #make(row: Report, file: string, signal: AbortSignal): Promise<boolean> {
    const source = await this.sources.read(row);
    const name = await this.#write(row, source, file, signal);
    await this.blobs.write(reportKey(row), file);
    const now = Date.now();
    return this.#update(row, {
      status: 'ready',
      name,
      size: (await stat(file)).size,
      snapshot: isSnapshot(source),
      totals: totalsOf(itemsOf(source)),
      finishedAt: new Date(now),
      expiresAt: new Date(now + KEPT_MS),
    });
  }

  async #retireEarlier({ taskId, batchId, format, language, number }: Report): Promise<void> {
    const soon = new Date(Date.now() + REPLACED_MS);
    await this.db.report.updateMany({
      where: { taskId, batchId, format, language, number: { lt: number }, expiresAt: { gt: soon } },
      data: { expiresAt: soon },
    });
  }

  async #write(row: Report, source: Source, file: string, signal: AbortSignal): Promise<string> {
    const { format, language } = toReport(row);
    const style = { language: language ?? undefined, time_zone: row.timeZone ?? undefined };
    if (format !== 'sheet') return writeReport(source, { ...style, format, file, signal });
    const sheet = await this.sheets.withResults(row, source, style, signal);
    await writeFile(file, sheet.bytes);
    return fileName(isSnapshot(source) ? `snapshot-${sheet.name}` : sheet.name);
  }

  /** Gives false if the report has been deleted, or another try has taken it over. */
  async #update({ id, tries }: Report, data: Prisma.ReportUpdateManyMutationInput): Promise<boolean> {
    const { count } = await this.db.report.updateMany({
      where: { id, tries, status: 'building', ...current() },
      data,
    });
    return count > 0;
  }
}

/** Says what went wrong, with none of the farm's paths or addresses. */
function reasonOf(error: unknown, late: AbortSignal): string {
  if (error instanceof ApiError) return error.message;
  if (late.aborted) return 'It was not finished within 2 hours';
  const { code, stack = String(error) } = error as NodeJS.ErrnoException;
  Logger.error(stack, 'Reports');
  if (code === 'ENOSPC' || code === 'EDQUOT')
    return "The farm's disk is full. Free some space, and ask again";
  if (code === 'ERR_WORKER_OUT_OF_MEMORY') return 'It is too large for this format. Ask for a ZIP';
  const what =
    code === undefined
      ? 'It could not be laid out'
      : `Its evidence could not be read, or its file written (${code})`;
  return `${what}. The farm's log says more; asking again may work`;
}
