import { Injectable } from '@nestjs/common';
import { type CauseGroup, causeOf, type Causes, PAGE_SIZE, type RankingFilter } from '#contracts';
import { findBatch } from '../batch-state/batch-view.ts';
import { findCase } from '../cases/find-case.ts';
import { Database } from '../database/database.ts';
import { Prisma } from '../database/generated/client.ts';
import { type Range } from '../http/range.ts';
import { toRange } from './periods.ts';
import { casesIn, SearchService } from './search.service.ts';

const { sql } = Prisma;

const CASES_SHOWN = 5;
const SAMPLES = 3;

type Row = Pick<CauseGroup, 'key' | 'count' | 'case_count' | 'cases'> &
  Pick<Causes, 'failures' | 'cause_count'> & {
    samples: (CauseGroup['samples'][number] & { verdict: string })[];
    first: Date;
    last: Date;
  };

/** Failures, grouped by `causeOf`. As in a batch's totals, an item counts once, however often it ran. */
@Injectable()
export class CausesService {
  constructor(
    private readonly db: Database,
    private readonly search: SearchService,
  ) {}

  async list(projectId: string, filter: RankingFilter): Promise<Causes> {
    const range = await this.search.span(projectId, filter);
    const where = await this.search.within(projectId, filter, range);
    const failing = sql`${where} AND f.counted AND f.verdict IN ('failed', 'inconclusive', 'blocked')`;
    const untried = await this.#untried(projectId, filter, range);
    const rows = await this.db.$queryRaw<Row[]>`
      WITH hits AS (
        SELECT cause COLLATE "C", "caseId", count(*)::int AS count, min(at) AS first, max(at) AS last FROM (
          SELECT f.cause, f."caseId", f."createdAt" AS at FROM "TaskFact" f WHERE ${failing} ${untried.more}) results
        GROUP BY 1, 2
      ), commonest AS (
        SELECT cause AS key, sum(count)::int AS count, count("caseId")::int AS case_count, min(first) AS first, max(last) AS last,
          (count(*) OVER ())::int AS cause_count, (sum(sum(count)) OVER ())::int AS failures
        FROM hits GROUP BY 1 ORDER BY 2 DESC, 5 DESC, 1 LIMIT ${filter.limit ?? PAGE_SIZE}
      ), named AS (
        SELECT cause, json_agg(json_build_object('id', id, 'number', number, 'name', name, 'count', count) ORDER BY place) AS cases
        FROM (
          SELECT *, row_number() OVER (PARTITION BY cause ORDER BY count DESC, last DESC) AS place FROM hits
          WHERE cause IN (SELECT key FROM commonest) AND "caseId" IS NOT NULL
        ) ranked JOIN "SavedCase" c ON c.id = "caseId" WHERE place <= ${CASES_SHOWN} GROUP BY cause
      )
      SELECT commonest.*, coalesce(cases, '[]') AS cases, (
        SELECT coalesce(json_agg(sample ORDER BY number DESC), '[]') FROM (
          SELECT id, number, name, verdict, reason FROM "Task" WHERE number = ANY(ARRAY(
            SELECT f.number FROM "TaskFact" f WHERE ${failing} AND f.cause = key COLLATE "default"
            ORDER BY f.number DESC LIMIT ${SAMPLES}))) sample) AS samples
      FROM commonest LEFT JOIN named ON cause = key ORDER BY count DESC, last DESC, key`;

    const causes = rows.flatMap(({ key, count, case_count: caseCount, cases, samples, first, last }) => {
      const cause = samples[0] ? causeOf(samples[0]) : untried.causes.get(key);
      if (!cause) return [];
      const times = { first_at: first.toISOString(), last_at: last.toISOString() };
      const shown = samples.map(({ verdict: _verdict, ...sample }) => sample);
      return { ...cause, key, count, case_count: caseCount, cases, samples: shown, ...times };
    });
    return {
      ...toRange(range),
      failures: rows[0]?.failures ?? 0,
      cause_count: rows[0]?.cause_count ?? 0,
      causes,
    };
  }

  /** A batch's items that were blocked with no task, as when no device fits: further rows of results, and their causes. */
  async #untried(
    projectId: string,
    { batch: name, case: saved, folder, branch, device }: RankingFilter,
    { since, until }: Required<Range>,
  ): Promise<{ more: Prisma.Sql; causes: Map<string, ReturnType<typeof causeOf>> }> {
    const none = { more: Prisma.empty, causes: new Map<string, undefined>() };
    if (name === undefined || device !== undefined) return none;
    const batch = await findBatch(this.db, projectId, name);
    if (branch !== undefined && branch !== batch.branch) return none;
    const where = sql`i."batchId" = ${batch.id}::uuid AND i.result = 'blocked' AND i."taskId" IS NULL
      AND i."finishedAt" >= ${since.toJSDate()} AND i."finishedAt" < ${until.toJSDate()}
      ${saved === undefined ? Prisma.empty : sql`AND i."caseId" = ${(await findCase(this.db, projectId, saved)).id}::uuid`}
      ${folder === undefined ? Prisma.empty : sql`AND i."caseId" IN (${casesIn(projectId, folder)})`}`;
    const found = await this.db.$queryRaw<{ reason: string }[]>`
      SELECT DISTINCT coalesce(reason, '') AS reason FROM "BatchItem" i WHERE ${where}`;
    const causes = found.map(({ reason }) => causeOf({ verdict: 'blocked', reason }));
    const keys = causes.map((cause) => cause?.key ?? '');
    return {
      more: sql`UNION ALL SELECT cause, i."caseId", i."finishedAt" FROM "BatchItem" i
        JOIN unnest(${found.map(({ reason }) => reason)}::text[], ${keys}::text[]) known(reason, cause)
        ON known.reason = coalesce(i.reason, '') WHERE ${where}`,
      causes: new Map(keys.map((key, at) => [key, causes[at]])),
    };
  }
}
