import { clip, HELD_BY_RATE_LIMIT, type Outcome } from '#contracts';
import type { Transaction } from '../database/database.ts';
import type { Attempt, Device, Prisma, Task } from '../database/generated/client.ts';
import { HEALED } from '../patches/record.ts';
import { countAttempt } from '../task-state/counts.ts';
import { endTasks } from './aftermath.ts';
import { handBack } from './hand-back.ts';

const MAX_ATTEMPTS = 3;

export function cancelledBy(name: string): Prisma.TaskUpdateManyMutationInput {
  return {
    status: 'cancelled',
    verdict: 'inconclusive',
    reason: `Cancelled by ${name}`,
    cancelledBy: name,
  };
}

/**
 * The one way that an attempt ends: it frees the lease, and finishes or requeues the task. Call it within
 * a transition. `idle` is the device agent's word that the device is ready for the next holder.
 * Gives the task's id, or nothing if the attempt had ended already.
 */
export async function endAttempt(
  tx: Transaction,
  id: string,
  reported: Outcome,
  idle: boolean,
): Promise<string | undefined> {
  const attempt = await tx.attempt.findUnique({
    where: { id, finishedAt: null },
    include: {
      device: true,
      task: {
        select: {
          repeatable: true,
          cancelledBy: true,
          status: true,
          handover: true,
          batchId: true,
          reason: true,
        },
      },
    },
  });
  if (!attempt) return undefined;
  const outcome = withHoldTold(reported, attempt.task.reason);
  const { verdict, reason } = outcome;
  // An attempt that the farm ends has only its records to say so.
  const healed = outcome.healed ?? (await tx.stepRecord.count({ where: { attemptId: id, ...HEALED } })) > 0;
  await tx.attempt.updateMany({ where: { id }, data: { verdict, reason, healed, finishedAt: new Date() } });
  countAttempt(tx, attempt, verdict);
  await tx.lease.deleteMany({ where: { attemptId: id } });
  if (idle) await tx.device.updateMany({ where: { id: attempt.deviceId }, data: { busy: false } });
  const fault = verdict === 'blocked' && outcome.transient;
  const blocked = fault ? await tx.attempt.count({ where: { taskId: attempt.taskId, verdict } }) : 0;
  let data = whatFollows(attempt, attempt.task, outcome, blocked);
  if (data.status === 'queued' && !(await affordsFault(tx, attempt.task.batchId))) {
    const spent = `Its batch has had as many faults of the farm as max_faults allows, so it was not tried again. ${reason}`;
    data = { status: 'finished', verdict, reason: clip(spent) };
  }
  if (data.verdict === undefined) await tx.task.updateMany({ where: { id: attempt.taskId }, data });
  else await endTasks(tx, { id: attempt.taskId }, { ...data, healed });
  // An attempt that starts over has heard none of it.
  if (data.handover === null)
    await tx.guidance.updateMany({ where: { taskId: attempt.taskId }, data: { takenAt: null } });
  await handBack(tx, attempt.device.explorationId);
  return attempt.taskId;
}

/** A device agent that runs out of time does not know why the model was slow. */
function withHoldTold(outcome: Outcome, standing: string | null): Outcome {
  if (standing !== HELD_BY_RATE_LIMIT || outcome.verdict === 'passed' || outcome.verdict === 'failed')
    return outcome;
  return { ...outcome, reason: clip(`${outcome.reason}. It was waiting for the model's rate limit to pass`) };
}

/** Takes one from what the task's batch has left, so that a sick farm cannot treble a long run. */
async function affordsFault(tx: Transaction, batchId: string | null): Promise<boolean> {
  if (batchId === null) return true;
  const where = { id: batchId, faultsLeft: { gt: 0 } };
  return (await tx.batch.updateMany({ where, data: { faultsLeft: { decrement: 1 } } })).count > 0;
}

function whatFollows(
  attempt: Attempt & { device: Device },
  task: Pick<Task, 'repeatable' | 'cancelledBy' | 'status' | 'handover'>,
  { verdict, reason, transient, stuck, learned, taped }: Outcome,
  blocked: number,
): Prisma.TaskUncheckedUpdateManyInput {
  // A verdict on the app that was reached before the cancel arrived still stands.
  if (task.cancelledBy !== null && verdict !== 'passed' && verdict !== 'failed')
    return cancelledBy(task.cancelledBy);
  // Released, or lost by its host: either way it can go on from its handover, on this very device.
  if (transient && task.status === 'paused' && task.handover)
    return { reason, deviceId: attempt.deviceId, pool: null, releasedFence: attempt.device.fence };

  const finished = { status: 'finished', verdict } as const;
  if (verdict === 'passed') return { ...finished, reason, learned, taped };
  if (verdict !== 'blocked' || !transient)
    return { ...finished, reason, taped, stuck: verdict === 'inconclusive' && stuck };
  if (attempt.begunAt && !task.repeatable)
    return {
      ...finished,
      reason: clip(`It had begun and is not repeatable, so it was not tried again. ${reason}`),
    };
  if (blocked >= MAX_ATTEMPTS)
    return { ...finished, reason: clip(`Blocked in all ${MAX_ATTEMPTS} attempts. ${reason}`) };
  const waiting =
    task.status === 'running'
      ? ({ status: 'queued' } as const)
      : ({ status: 'paused', pausedAt: new Date() } as const);
  return {
    ...waiting,
    ...(attempt.begunAt && { handover: null }),
    reason: clip(`Waiting for another attempt. ${reason}`),
  };
}
