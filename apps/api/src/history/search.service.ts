import { Injectable } from '@nestjs/common';
import { DateTime } from 'luxon';
import { devicesNamed, type HistoryScope, PAGE_SIZE, type TaskFilter } from '#contracts';
import { findBatch } from '../batch-state/batch-view.ts';
import { findCase } from '../cases/find-case.ts';
import { Database } from '../database/database.ts';
import { Prisma } from '../database/generated/client.ts';
import { literally } from '../database/page.ts';
import { notFound } from '../http/api-error.ts';
import { type Range, rangeOf } from '../http/range.ts';
import { searchable } from './facts.ts';
import { Indexer } from './indexer.ts';
import { recent } from './periods.ts';

const { sql } = Prisma;

/** Finds tasks by their facts. Its conditions call a TaskFact f. */
@Injectable()
export class SearchService {
  constructor(
    private readonly db: Database,
    private readonly indexer: Indexer,
  ) {}

  /** Narrows a list of tasks to those of one page, and one more. */
  async page(projectId: string, filter: TaskFilter): Promise<Prisma.TaskWhereInput> {
    const { request_id: requestId, before, limit = PAGE_SIZE, time_zone: _zone, ...sought } = filter;
    // Clients look a task up by these, which must not wait while an upgraded farm is indexed.
    if (Object.values(sought).every((value) => value === undefined))
      return { projectId, requestId, number: { lt: before } };

    const { text, cause, status, verdict, healed, stuck, proof } = sought;
    const where = all([
      await this.within(projectId, sought, rangeOf(filter)),
      before !== undefined && sql`f.number < ${before}`,
      requestId !== undefined &&
        sql`f.number = (SELECT number FROM "Task" WHERE "projectId" = ${projectId}::uuid AND "requestId" = ${requestId})`,
      status !== undefined && sql`f.status = ${status}::"TaskStatus"`,
      verdict !== undefined && sql`f.verdict = ${verdict}::"Verdict"`,
      healed !== undefined && sql`f.healed = ${healed}`,
      stuck !== undefined && sql`f.stuck = ${stuck}`,
      proof !== undefined && sql`f.proof = ${proof}`,
      cause !== undefined && sql`f.cause = ${cause}`,
      text !== undefined && says(projectId, text),
    ]);
    const rows = await this.db.$queryRaw<{ number: number }[]>`
      SELECT f.number FROM "TaskFact" f WHERE ${where} ORDER BY f.number DESC LIMIT ${limit + 1}`;
    return { number: { in: rows.map(({ number }) => number) } };
  }

  /** The dates that a scope gives. By default, those of its batch, or else the last month. */
  async span(projectId: string, scope: HistoryScope): Promise<Required<Range>> {
    const { since, until } = rangeOf(scope);
    const { batch: name, time_zone: zone = 'UTC' } = scope;
    const batch = name === undefined ? undefined : await findBatch(this.db, projectId, name);
    const dayOf = (at: Date | null | undefined): DateTime | undefined =>
      at ? DateTime.fromJSDate(at, { zone }).startOf('day') : undefined;
    return recent(
      {
        since: since ?? dayOf(batch?.createdAt),
        until: until ?? dayOf(batch?.finishedAt)?.plus({ days: 1 }),
      },
      zone,
    );
  }

  /** The condition for a scope, given once the facts are up to date. */
  async within(projectId: string, scope: HistoryScope, { since, until }: Range): Promise<Prisma.Sql> {
    const { case: saved, folder, branch, batch, device } = scope;
    const where = all([
      sql`f."projectId" = ${projectId}::uuid`,
      since !== undefined && sql`f."createdAt" >= ${since.toJSDate()}`,
      until !== undefined && sql`f."createdAt" < ${until.toJSDate()}`,
      saved !== undefined && sql`f."caseId" = ${(await findCase(this.db, projectId, saved)).id}::uuid`,
      batch !== undefined && sql`f."batchId" = ${(await findBatch(this.db, projectId, batch)).id}::uuid`,
      branch !== undefined && sql`f.branch = ${branch}`,
      device !== undefined && sql`f."deviceIds" && ${await this.#devices(device)}::uuid[]`,
      folder !== undefined && sql`f."caseId" IN (${casesIn(projectId, folder)})`,
    ]);
    await this.indexer.catchUp();
    return where;
  }

  /** Emulators hand their serials on, and history is of all that have had one. */
  async #devices(name: string): Promise<string[]> {
    const rows = await this.db.device.findMany({ include: { host: true } });
    const named = devicesNamed(
      rows.map(({ id, host, serial, stableId }) => ({
        id,
        host: host.name,
        serial,
        stable_id: stableId,
        connection: 'absent' as const,
      })),
      name,
    );
    if (named.length === 0) throw notFound(`device "${name}". "tapfarm devices" lists them`);
    return named.map(({ id }) => id);
  }
}

function all(conditions: (Prisma.Sql | false)[]): Prisma.Sql {
  return Prisma.join(
    conditions.filter((condition) => condition !== false),
    ' AND ',
  );
}

export function casesIn(projectId: string, folder: string): Prisma.Sql {
  return sql`SELECT id FROM "SavedCase" WHERE "projectId" = ${projectId}::uuid
    AND starts_with(folder || '/', ${folder && `${folder}/`})`;
}

/**
 * A scan, since no index that PostgreSQL has built in finds one or two characters within a word. It is short
 * because the steps, which are most of the text, are read once for all the tasks that share them.
 */
function says(projectId: string, text: string): Prisma.Sql {
  const sought = searchable(text);
  return sql`(strpos(f.reason, ${sought}) > 0
    OR f.words IN (SELECT key FROM "TaskText" WHERE "projectId" = ${projectId}::uuid AND strpos(text, ${sought}) > 0)
    OR f."caseId" IN (
      SELECT id FROM "SavedCase" WHERE "projectId" = ${projectId}::uuid
      AND (number ILIKE ${`%${literally(sought)}%`} OR strpos(number, ${text.trim()}) > 0)))`;
}
