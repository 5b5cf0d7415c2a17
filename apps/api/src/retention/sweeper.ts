import { Injectable } from '@nestjs/common';
import { DAY_MS, type RetentionTrial, type Sweep } from '#contracts';
import { BlobStore } from '../blobs/blob-store.ts';
import { Database } from '../database/database.ts';
import { DeletionService } from '../deletion/deletion.service.ts';
import { Purger } from '../deletion/purger.ts';
import { Indexer } from '../history/indexer.ts';
import { ApiError } from '../http/api-error.ts';
import { liveBranches } from './branches.ts';
import { type OldBuild, oldBuilds, removeApk, removeBuild } from './builds.ts';
import { Inventory, type Stock } from './inventory.ts';
import { heldRuns, recordBuilds, type Run, runsBefore, weigh } from './runs.ts';
import { unneededUploads, type Upload } from './uploads.ts';

type Unit = Run | OldBuild | Upload;

interface Course {
  limits: RetentionTrial;
  dryRun: boolean;
  signal?: AbortSignal;
  /** Asked before each deletion. Gives why the sweep must end there, if it must. */
  check(soFar: Sweep): Promise<string | undefined>;
}

/** What a sweep found as it began. */
interface Survey {
  projectId: string;
  now: Date;
  stock: Stock;
  live: string[];
}

function excessOf({ space }: Stock, { max_bytes: most = Infinity }: RetentionTrial, freed: number): number {
  return Math.max(0, space.total - space.reports - freed - most);
}

/** Deletes what is due, oldest first, a batch, task, build or upload at a time. A preview goes the same way. */
@Injectable()
export class Sweeper {
  constructor(
    private readonly db: Database,
    private readonly blobs: BlobStore,
    private readonly inventory: Inventory,
    private readonly indexer: Indexer,
    private readonly deletion: DeletionService,
    private readonly purger: Purger,
  ) {}

  async sweep(projectId: string, course: Course): Promise<Sweep> {
    const { limits, dryRun, signal } = course;
    const now = new Date();
    await this.indexer.catchUp(dryRun ? undefined : Infinity);
    // Else what was deleted a moment ago would count as in use, and more would go for it.
    await this.purger.purge();
    const stock = await this.inventory.take(projectId, signal);
    const survey = { projectId, now, stock, live: await liveBranches(this.db, projectId) };
    const blank: Sweep = {
      limits,
      started_at: now.toISOString(),
      finished_at: null,
      cut_short: null,
      batches: 0,
      tasks: 0,
      builds: 0,
      uploads: 0,
      bytes: 0,
      through: null,
      spared: 0,
      space: stock.space,
      over_bytes: 0,
    };
    if (excessOf(stock, limits, 0) === 0) return this.#walk(survey, course, blank);

    // Tried first, so that no result goes for a size that would be missed all the same.
    const trial = await this.#walk(
      survey,
      { ...course, dryRun: true, check: () => course.check(blank) },
      blank,
    );
    const { cut_short: why, over_bytes: over, finished_at: at } = trial;
    if (over > 0) {
      const byAge = { ...course, limits: { max_age_days: limits.max_age_days } };
      return { ...(await this.#walk(survey, byAge, blank)), over_bytes: over };
    }
    if (dryRun) return trial;
    return why === null ? this.#walk(survey, course, blank) : { ...blank, cut_short: why, finished_at: at };
  }

  async #walk(survey: Survey, course: Course, blank: Sweep): Promise<Sweep> {
    const { projectId, now, stock } = survey;
    const { limits, dryRun, signal } = course;
    const sweep = { ...blank };
    const excess = (): number => excessOf(stock, limits, sweep.bytes);
    const expiry = new Date(limits.max_age_days ? now.getTime() - limits.max_age_days * DAY_MS : 0);
    // A limit that is too small must not take results before anyone has seen them.
    const end = excess() > 0 ? new Date(now.getTime() - DAY_MS) : expiry;

    for await (const unit of this.#oldestFirst(survey, end)) {
      if (unit.at >= expiry && excess() === 0) break;
      sweep.cut_short = (await course.check(sweep)) ?? null;
      if (sweep.cut_short !== null) break;

      let blobs: string[];
      if (unit.kind === 'upload') {
        if (!dryRun) await this.#removeUpload(projectId, unit);
        blobs = [unit.name];
        sweep.uploads++;
      } else if (unit.kind === 'build') {
        if (!dryRun && !(await this.#removeBuild(projectId, unit))) continue;
        blobs = unit.apks;
        sweep.builds++;
      } else {
        const gone = await this.#removeRun(survey, unit, dryRun);
        if (!gone) {
          sweep.spared++;
          continue;
        }
        blobs = gone.blobs;
        sweep.tasks += gone.tasks;
        if (unit.kind === 'batch') sweep.batches++;
      }
      for (const name of blobs) sweep.bytes += stock.sizeOf(name);
      sweep.through = unit.at.toISOString();
    }

    if (!dryRun && sweep.through !== null && !signal?.aborted)
      sweep.space = (await this.inventory.take(projectId)).space;
    return {
      ...sweep,
      over_bytes: sweep.cut_short === null ? excess() : 0,
      finished_at: new Date().toISOString(),
    };
  }

  /** A build comes after the last run that used it. */
  async *#oldestFirst({ projectId, stock, live }: Survey, end: Date): AsyncGenerator<Unit> {
    const builds = await oldBuilds(this.db, projectId, live, await heldRuns(this.db, projectId, live));
    const others = [
      ...builds.filter(({ at }) => at < end),
      ...(await unneededUploads(this.db, projectId, stock.uploads, end)),
    ].sort((a, b) => a.at.getTime() - b.at.getTime());
    for await (const run of runsBefore(this.db, projectId, end)) {
      const later = others.findIndex(({ at }) => at >= run.at);
      yield* others.splice(0, later === -1 ? others.length : later);
      yield run;
    }
    yield* others;
  }

  /** Gives nothing if it has to stay. */
  async #removeRun(
    { projectId, live }: Survey,
    run: Run,
    dryRun: boolean,
  ): Promise<{ tasks: number; blobs: string[] } | undefined> {
    const held = await heldRuns(this.db, projectId, live);
    if (held.includes(run.id)) return undefined;
    const weight = await weigh(this.db, projectId, run, held);
    if (dryRun) return weight;
    await this.indexer.catchUp(Infinity);
    await recordBuilds(this.db, run);
    try {
      await this.deletion[run.kind === 'batch' ? 'deleteBatch' : 'deleteTask'](projectId, run.id);
    } catch (error) {
      // Someone has deleted it, or begun to prove it, meanwhile.
      if (error instanceof ApiError && error.status < 500) return error.status === 404 ? weight : undefined;
      throw error;
    }
    // A large batch is still being cleared away, and its build can go only after it.
    if (run.kind === 'batch') await this.purger.purge();
    return weight;
  }

  async #removeBuild(projectId: string, build: OldBuild): Promise<boolean> {
    if (!(await removeBuild(this.db, projectId, build))) return false;
    await Promise.all(build.apks.map((sha256) => removeApk(this.db, this.blobs, projectId, sha256)));
    return true;
  }

  async #removeUpload(projectId: string, { name }: Upload): Promise<void> {
    if (name.endsWith('.apk')) return removeApk(this.db, this.blobs, projectId, name.slice(0, 64));
    await this.db.looseBlob.createMany({ data: { projectId, name }, skipDuplicates: true });
    await this.purger.purge();
  }
}
