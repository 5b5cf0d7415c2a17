import { Injectable } from '@nestjs/common';
import type {
  CaseDetail,
  CaseFilter,
  CaseIndex,
  CasePage,
  CasesUpdate,
  CaseUpdate,
  SavedCase,
  VersionChoice,
  VersionFilter,
  VersionPage,
} from '#contracts';
import { writeFlow } from '#importers';
import { Database, isDuplicate, transition } from '../database/database.ts';
import { Prisma } from '../database/generated/client.ts';
import { literally, readPage } from '../database/page.ts';
import { ApiError, notFound } from '../http/api-error.ts';
import { CASE_SHAPE, readDetail, toSavedCase, toVersion } from './case-view.ts';
import { findCase } from './find-case.ts';
import { requireLine } from './line.ts';

/** Reads the library, and files its cases. What makes a version is in `RevisionsService`. */
@Injectable()
export class CasesService {
  constructor(private readonly db: Database) {}

  /** Oldest first. */
  async list(projectId: string, filter: CaseFilter): Promise<CasePage> {
    const where = { projectId, serial: { gt: filter.after }, ...casesWhere(filter) };
    const { rows, next } = await readPage(
      filter.limit,
      (take) => this.db.savedCase.findMany({ where, orderBy: { serial: 'asc' }, take, ...CASE_SHAPE }),
      ({ serial }) => serial,
    );
    return { cases: rows.map(toSavedCase), next_after: next };
  }

  async index(projectId: string): Promise<CaseIndex> {
    const groups = await this.db.savedCase.groupBy({
      by: ['folder', 'tags'],
      where: { projectId, archived: false },
      _count: true,
    });
    const count = (namesOf: (group: (typeof groups)[number]) => string[]): CaseIndex['tags'] => {
      const sums = new Map<string, number>();
      for (const group of groups)
        for (const name of new Set(namesOf(group))) sums.set(name, (sums.get(name) ?? 0) + group._count);
      return [...sums].map(([name, cases]) => ({ name, cases })).sort((a, b) => byLevels(a.name, b.name));
    };
    return {
      total: groups.reduce((sum, group) => sum + group._count, 0),
      folders: count(({ folder }) =>
        folder ? folder.split('/').map((_, at, all) => all.slice(0, at + 1).join('/')) : [],
      ),
      tags: count(({ tags }) => tags),
    };
  }

  async get(projectId: string, name: string, { version, branch }: VersionChoice): Promise<CaseDetail> {
    const { id } = await findCase(this.db, projectId, name);
    return readDetail(this.db, id, version ?? (await requireLine(this.db, id, branch)).head);
  }

  async export(projectId: string, name: string, choice: VersionChoice): Promise<string> {
    const { id, case: source } = await this.get(projectId, name, choice);
    // Run from its new file, it is still this case.
    return writeFlow({ id, ...source });
  }

  /** Newest first. */
  async versions(
    projectId: string,
    name: string,
    { branch, before, limit }: VersionFilter,
  ): Promise<VersionPage> {
    const { id: caseId } = await findCase(this.db, projectId, name);
    const where = { caseId, branch, number: { lt: before } };
    const { rows, next } = await readPage(
      limit,
      (take) =>
        this.db.caseVersion.findMany({ where, orderBy: { number: 'desc' }, take, omit: { content: true } }),
      ({ number }) => number,
    );
    return { versions: rows.map(toVersion), next_before: next };
  }

  async update(projectId: string, name: string, update: CaseUpdate): Promise<SavedCase> {
    const row = await transition(this.db, async (tx) => {
      const { id } = await findCase(tx, projectId, name);
      return tx.savedCase.update({
        where: { id },
        data: { ...update, updatedAt: new Date() },
        ...CASE_SHAPE,
      });
    }).catch((error: unknown) => {
      throw isDuplicate(error)
        ? new ApiError(409, 'number_taken', `Another case has the number ${update.number}`)
        : error;
    });
    return toSavedCase(row);
  }

  updateMany(projectId: string, { ids, ...update }: CasesUpdate): Promise<void> {
    return transition(this.db, async (tx) => {
      const where = { projectId, id: { in: ids } };
      const { count } = await tx.savedCase.updateMany({ where, data: { ...update, updatedAt: new Date() } });
      if (count < new Set(ids).size) throw notFound('case for one of these ids');
    });
  }
}

const COLLATOR = new Intl.Collator('en', { numeric: true });

/** Level by level, so that "Shop 2" does not come between "Shop" and "Shop/Cart". */
function byLevels(one: string, other: string): number {
  const [ours, theirs] = [one.split('/'), other.split('/')];
  const at = ours.findIndex((level, index) => level !== theirs[index]);
  const [mine = '', rival = ''] = [ours[at], theirs[at]];
  return at < 0 ? ours.length - theirs.length : COLLATOR.compare(mine, rival) || (mine < rival ? -1 : 1);
}

export function casesWhere(filter: CaseFilter): Prisma.SavedCaseWhereInput {
  const { text, folder, tag, branch, unreviewed, archived = false } = filter;
  const all: Prisma.SavedCaseWhereInput[] = [{ archived }];
  if (text !== undefined) {
    const named = { contains: literally(text), mode: 'insensitive' } as const;
    all.push({
      OR: [{ number: named }, { identity: named }, { text: { contains: literally(text.toLowerCase()) } }],
    });
  }
  if (folder) all.push({ OR: [{ folder }, { folder: { startsWith: `${literally(folder)}/` } }] });
  if (tag !== undefined) all.push({ tags: { has: tag } });
  if (filter.quarantined !== undefined)
    all.push({ quarantine: { [filter.quarantined ? 'not' : 'equals']: Prisma.DbNull } });
  if (branch !== undefined) all.push({ lines: { some: { branch } } });
  if (unreviewed !== undefined)
    all.push({ lines: { [unreviewed ? 'some' : 'none']: { branch, unreviewed: { gt: 0 } } } });
  return { AND: all };
}
