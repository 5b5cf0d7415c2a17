import { type Exploration, Id, type SavedStretch } from '#contracts';
import type { Member } from '../access/caller.ts';
import type { Transaction } from '../database/database.ts';
import type { Prisma } from '../database/generated/client.ts';
import { toDevice, WITH_HOLDER } from '../device-state/device-view.ts';
import { ApiError, notFound } from '../http/api-error.ts';
import { TASK_SHAPE, toTask } from '../task-state/task-view.ts';

export const EXPLORATION_SHAPE = {
  include: {
    device: { include: WITH_HOLDER },
    goals: { orderBy: { number: 'desc' }, take: 1, ...TASK_SHAPE },
  },
} as const;
export type ExplorationRow = Prisma.ExplorationGetPayload<typeof EXPLORATION_SHAPE>;

export const SAVE_SHAPE = {
  orderBy: { id: 'asc' },
  include: {
    saved: { select: { branch: true, savedCase: { select: { number: true, name: true, archived: true } } } },
  },
} as const;
export type SaveRow = Prisma.SavedStretchGetPayload<Pick<typeof SAVE_SHAPE, 'include'>>;

/** By its id or its number. */
export function named({ project }: Member, name: string): Prisma.ExplorationWhereUniqueInput {
  return { projectId: project.id, ...(Id.safeParse(name).success ? { id: name } : { number: Number(name) }) };
}

/** In turns, since a transaction has one connection, and an include asks for its relations all at once. */
export async function readExploration(
  tx: Transaction,
  where: Prisma.ExplorationWhereUniqueInput,
): Promise<ExplorationRow | undefined> {
  const { device, goals } = EXPLORATION_SHAPE.include;
  const row = await tx.exploration.findUnique({ where, include: { device } });
  return row
    ? { ...row, goals: await tx.task.findMany({ where: { explorationId: row.id }, ...goals }) }
    : undefined;
}

export async function findExploration(
  tx: Transaction,
  member: Member,
  name: string,
): Promise<ExplorationRow> {
  const row = await readExploration(tx, named(member, name));
  if (!row) throw notFound(`exploration ${name}. "tapfarm explorations" lists them`);
  return row;
}

export function requireHolder({ tokenId }: Member, row: ExplorationRow): void {
  if (row.tokenId !== tokenId) throw new ApiError(403, 'not_holder', `${row.holder} holds this lease`);
}

/** The goal that has not ended, paused or not. There is at most one. */
export function goalOf({ goals: [goal] }: ExplorationRow): ExplorationRow['goals'][number] | undefined {
  return goal?.verdict === null ? goal : undefined;
}

export function isUnderWay(row: ExplorationRow): boolean {
  return (goalOf(row)?.status ?? 'paused') !== 'paused';
}

/** A goal counts as use, for as long as it runs. */
export function idleAtOf(row: ExplorationRow): Date | undefined {
  if (row.endedAt || isUnderWay(row)) return undefined;
  const stoppedAt = row.goals[0]?.finishedAt ?? row.goals[0]?.pausedAt;
  return new Date(Math.max(row.idleAt.getTime(), (stoppedAt?.getTime() ?? 0) + row.idleMs));
}

/** Why its device cannot be reached, if it cannot. */
export function whyAway({ device, projectId }: ExplorationRow): string | undefined {
  const { state, detail } = toDevice(device, projectId);
  return state === 'unavailable' ? `${device.serial} is unavailable. ${detail}` : undefined;
}

function stateOf(row: ExplorationRow): Pick<Exploration, 'state' | 'reason'> {
  const [goal, away] = [goalOf(row), whyAway(row)];
  if (row.endedAt) return { state: 'ended', reason: row.endReason };
  if (away !== undefined) return { state: 'suspended', reason: away };
  if (!goal) return { state: 'open', reason: null };
  return goal.status === 'paused' || goal.status === 'pausing'
    ? { state: goal.status, reason: goal.reason }
    : { state: 'running', reason: null };
}

export function toExploration(row: ExplorationRow): Exploration {
  const { id, number, name, holder, goals } = row;
  return {
    id,
    number,
    name,
    ...stateOf(row),
    holder,
    device: toDevice(row.device, row.projectId),
    build_id: row.buildId,
    goal: goals[0] ? toTask(goals[0]) : null,
    entry_count: row.lastEntry,
    idle_at: idleAtOf(row)?.toISOString() ?? null,
    created_at: row.createdAt.toISOString(),
    ended_at: row.endedAt?.toISOString() ?? null,
  };
}

export function toSavedStretch({ first, last, caseId, version, saved, reruns }: SaveRow): SavedStretch {
  const { number, name, archived } = saved.savedCase;
  return {
    from: first,
    to: last,
    case: { id: caseId, number, name, version, branch: saved.branch, archived },
    reruns,
  };
}
