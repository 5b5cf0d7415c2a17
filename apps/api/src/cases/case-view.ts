import { type Case, type CaseDetail, type CaseVersion, MAIN_LINE, type SavedCase } from '#contracts';
import type { Transaction } from '../database/database.ts';
import type { CaseVersion as VersionRow, Prisma } from '../database/generated/client.ts';
import { notFound } from '../http/api-error.ts';
import { missingVersion } from './line.ts';

const SHOWN_BRANCHES = 20;

export const LINE_FIELDS = { branch: true, head: true, kept: true, unreviewed: true } as const;

export const CASE_SHAPE = {
  omit: { text: true },
  include: { lines: { select: LINE_FIELDS, orderBy: { updatedAt: 'desc' } } },
} as const;

/** How a patch and the inbox name a case. */
export const CASE_NAMES = { select: { id: true, number: true, identity: true, name: true } } as const;

export function toSavedCase(row: Prisma.SavedCaseGetPayload<typeof CASE_SHAPE>): SavedCase {
  const { id, number, identity, name, app, folder, tags, archived } = row;
  const main = row.lines.filter(({ branch }) => branch === MAIN_LINE);
  const branches = row.lines.filter(({ branch }) => branch !== MAIN_LINE).slice(0, SHOWN_BRANCHES);
  return {
    id,
    number,
    identity,
    name,
    app,
    folder,
    tags,
    archived,
    quarantine: row.quarantine as SavedCase['quarantine'],
    lines: [...main, ...branches].map(({ head, ...line }) => ({ ...line, version: head })),
    created_at: row.createdAt.toISOString(),
    updated_at: row.updatedAt.toISOString(),
  };
}

export function toVersion(row: Omit<VersionRow, 'content'>): CaseVersion {
  const { number, branch, parent, origin, note, by } = row;
  return {
    number,
    branch,
    parent,
    origin,
    note,
    by,
    task_id: row.taskId,
    created_at: row.createdAt.toISOString(),
  };
}

export async function readDetail(tx: Transaction, caseId: string, number: number): Promise<CaseDetail> {
  const version = await tx.caseVersion.findUnique({
    where: { caseId_number: { caseId, number } },
    include: { savedCase: CASE_SHAPE },
  });
  if (!version) throw notFound(await missingVersion(tx, caseId, number));
  return { ...toSavedCase(version.savedCase), version: toVersion(version), case: version.content as Case };
}
