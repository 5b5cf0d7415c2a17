import { type Case, type Task as TaskView, type Variables, verdictOf } from '#contracts';
import type { Transaction } from '../database/database.ts';
import type { Batch, BatchItem, Prisma, Task } from '../database/generated/client.ts';
import { whyBarred } from '../pools/reach.ts';
import { optionsOf, tally } from './batch-view.ts';
import { keepCap } from './spending.ts';
import { type Finding, isFailure, isTriage, type Rerun, type Run, triage } from './triage.ts';

// What the end of a task means for its item and its batch. Call each within a transition.

type Member = Pick<Task, 'id' | 'batchId' | 'position'>;

interface Measured extends Run {
  healed: boolean;
  review: TaskView['review'];
  ms: number | null;
  begun: number;
  blocked: number;
  /** A plugin's write may have acted. */
  unanswered: boolean | null;
  cost: number | null;
  unpriced: boolean | null;
}

function runsOf(tx: Transaction, { batchId, position }: BatchItem): Promise<Measured[]> {
  return tx.$queryRaw`
    SELECT t.id, t.number, t.role::text, t.status::text, t.verdict::text, t.reason, t.stuck, t.repeatable, t.healed,
      t.review, t."lastDeviceId", t."buildId", attempts.*, calls.*
    FROM "Task" t, LATERAL (
      SELECT (sum(extract(epoch FROM a."finishedAt" - a."createdAt")) * 1000)::int AS ms,
        count(a."begunAt")::int AS begun, count(*) FILTER (WHERE a.verdict = 'blocked')::int AS blocked,
        bool_or(a.verdict = 'blocked' AND EXISTS (
          SELECT 1 FROM "StepRecord" s WHERE s."attemptId" = a.id AND s.detail ->> 'outcome' = 'unknown')) AS unanswered
      FROM "Attempt" a WHERE a."taskId" = t.id
    ) attempts, LATERAL (
      SELECT sum((c.meter ->> 'cost')::float8) AS cost,
        bool_or(c.meter ->> 'cost' IS NULL AND (c.meter ->> 'input_tokens' IS NOT NULL OR c.detail LIKE '%"reply":{%')) AS unpriced
      FROM "ModelCall" c WHERE c."taskId" = t.id
    ) calls
    WHERE t."batchId" = ${batchId}::uuid AND t.position = ${position} ORDER BY t.number`;
}

async function itemOf(tx: Transaction, { batchId, position }: Member): Promise<BatchItem & { batch: Batch }> {
  return tx.batchItem.findUniqueOrThrow({
    where: { batchId_position: { batchId: batchId ?? '', position: position ?? 0 } },
    include: { batch: true },
  });
}

/** The run that a person reviewed last, or else the last of those that say the most. */
function decisive(runs: Measured[]): Measured | undefined {
  const own = runs.filter((run) => !isTriage(run) && run.status === 'finished');
  const reviewed = own
    .filter(({ review }) => review)
    .sort((a, b) => (reviewTime(a) < reviewTime(b) ? -1 : 1));
  // A retry that was blocked or inconclusive takes nothing from the failure before it.
  const decided = own.findLast(({ verdict }) => verdict === 'passed' || verdict === 'failed');
  return reviewed.at(-1) ?? decided ?? own.findLast(({ verdict }) => verdict !== 'blocked') ?? own.at(-1);
}

function reviewTime({ review }: Measured): string {
  return review?.at ?? '';
}

function resultOf(runs: Measured[]): Prisma.BatchItemUpdateManyMutationInput {
  const run = decisive(runs);
  const costs = runs.flatMap(({ cost }) => cost ?? []);
  const shown = run ?? runs[0];
  const failedFirst = runs[0] !== run && !runs[0]?.review;
  return {
    result: run?.verdict ?? 'not_run',
    reason: shown?.reason,
    taskId: shown?.id,
    durationMs: shown?.ms,
    reviewed: Boolean(run?.review),
    healed: run?.healed ?? false,
    flaky: run?.verdict === 'passed' && !run.review && failedFirst,
    cost: costs.length > 0 ? costs.reduce((sum, cost) => sum + cost) : null,
  };
}

/** A fault of the farm has had its own attempts, so of the blocked, only one that began once and stopped is retried. */
function deservesRetry({ verdict, repeatable, begun, blocked, unanswered }: Measured): boolean {
  if (verdict === 'blocked' && unanswered) return false;
  return repeatable && verdict !== 'passed' && (verdict !== 'blocked' || (begun === 1 && blocked === 1));
}

async function whatNext(
  tx: Transaction,
  item: BatchItem & { batch: Batch },
  runs: Measured[],
): Promise<Rerun | Finding | undefined> {
  const [run, last] = [decisive(runs), runs.at(-1)];
  if (!run || !last || run.review || last.status === 'cancelled') return undefined;
  const stopping = item.batch.status === 'stopping';
  if (!stopping && !isTriage(last) && runs.length <= item.retries && deservesRetry(last))
    return { role: 'retry' };
  if (!optionsOf(item.batch).triage) return undefined;
  if (run.verdict === 'passed' && run !== runs[0])
    return {
      label: 'flaky',
      labelReason: `Task ${runs[0]?.number} did not pass, and its retry, task ${run.number}, did.`,
    };
  const next = isFailure(run) ? await triage(tx, run, runs) : undefined;
  return stopping && next && 'role' in next ? undefined : next;
}

/** It keeps the first task's turn, since the batch is waiting for this item. Gives whether it was added. */
async function addRerun(tx: Transaction, id: string, rerun: Rerun): Promise<boolean> {
  // oxfmt-ignore
  const select = {
    projectId: true, requestHash: true, name: true, case: true, variables: true, stepCount: true, repeatable: true,
    buildId: true, deviceId: true, pool: true, minApi: true, maxApi: true, priority: true, submittedBy: true,
    caseId: true, caseVersion: true, branch: true, turn: true, row: true, setups: true, batchId: true, position: true,
    computer: true, plugins: true, defaulted: true, tape: true,
  } as const;
  const task = await tx.task.findUniqueOrThrow({ where: { id }, select });
  if ((await whyBarred(tx, task.projectId, { ...task, ...rerun })) !== undefined) return false;
  const json = {
    case: task.case as Case,
    variables: task.variables as Variables,
    setups: task.setups ?? undefined,
  };
  await tx.task.create({ data: { ...task, ...json, ...rerun }, select: { id: true } });
  return true;
}

/** After a task of a batch has ended: its item gets another task, or its result. */
export async function settleTask(tx: Transaction, task: Member): Promise<void> {
  const item = await itemOf(tx, task);
  const { batchId, position } = item;
  const runs = await runsOf(tx, item);
  const { cost = null, unpriced, number } = runs.find(({ id }) => id === task.id) ?? {};
  const batch =
    cost === null
      ? item.batch
      : await tx.batch.update({ where: { id: batchId }, data: { cost: (item.batch.cost ?? 0) + cost } });
  await keepCap(tx, batch, unpriced ? number : undefined);

  const next = await whatNext(tx, item, runs);
  if (next && 'role' in next && (await addRerun(tx, runs[0]?.id ?? task.id, next))) return;
  const data = { ...resultOf(runs), ...(next && !('role' in next) && next), finishedAt: new Date() };
  await tx.batchItem.updateMany({ where: { batchId, position }, data });
  if (data.result === 'failed' && !item.quarantined && optionsOf(batch).on_failure === 'stop') {
    await tx.batch.updateMany({
      where: { id: batchId, status: { in: ['running', 'paused'] } },
      data: { status: 'stopping', reason: `Stopped after ${item.caseNumber ?? item.name} failed` },
    });
  }
}

/** After a person has reviewed a task of a batch. An item that is still pending takes that up as it ends. */
export async function settleReview(tx: Transaction, task: Member): Promise<void> {
  const item = await itemOf(tx, task);
  const { batchId, position } = item;
  if (item.result === 'pending') return;
  const data = resultOf(await runsOf(tx, item));
  const overturned = data.result !== item.result && { label: null, labelReason: null };
  await tx.batchItem.updateMany({ where: { batchId, position }, data: { ...data, ...overturned } });
  if (item.batch.finishedAt === null) return;
  const { totals } = await tally(tx, batchId);
  const verdict = verdictOf(totals, item.batch.status === 'cancelled');
  await tx.batch.updateMany({ where: { id: batchId }, data: { totals, verdict } });
}

/** Makes the batch final if nothing of it is pending. Gives true for the one call that does. */
export async function finalise(tx: Transaction, id: string): Promise<boolean> {
  const batch = await tx.batch.findUnique({ where: { id, finishedAt: null, status: { not: 'draft' } } });
  if (!batch) return false;
  const { totals } = await tally(tx, id);
  if (totals.pending > 0) return false;
  const cancelled = batch.cancelledBy !== null;
  const early = batch.status === 'stopping' && (cancelled || totals.not_run > 0);
  const now = new Date();
  await tx.batch.updateMany({
    where: { id },
    data: {
      status: cancelled ? 'cancelled' : 'finished',
      reason: early ? batch.reason : null,
      totals,
      verdict: verdictOf(totals, cancelled),
      finishedAt: now,
      // Nobody waits to hear of a draft that was given up.
      notifiedAt: batch.startedAt ? null : now,
    },
  });
  return true;
}

/** Ends items that have no task, a slice at a time. Gives how many. */
export async function endWaiting(
  tx: Transaction,
  where: Pick<Prisma.BatchItemWhereInput, 'lane' | 'position'> & { batchId: string },
  result: 'blocked' | 'not_run',
  reason: string | null,
): Promise<number> {
  const data = { waiting: false, result, reason, finishedAt: new Date() };
  const found = await tx.batchItem.findMany({
    where: { ...where, waiting: true },
    select: { position: true },
    take: 500,
  });
  const position = { in: found.map((item) => item.position) };
  return (await tx.batchItem.updateMany({ where: { batchId: where.batchId, position }, data })).count;
}
