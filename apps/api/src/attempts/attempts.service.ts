import { Injectable, type StreamableFile } from '@nestjs/common';
import {
  type Beginning,
  type Case,
  type Claim,
  DEFAULT_LIMITS,
  type Ending,
  type Outcome,
  referencesIn,
  type Variables,
  type Handover,
  mayUseModel,
  clip,
} from '#contracts';
import { BuildsService } from '../builds/builds.service.ts';
import { Database, type Transaction, transition } from '../database/database.ts';
import type { Prisma } from '../database/generated/client.ts';
import { Dispatcher } from '../dispatch/dispatcher.ts';
import { claimLease, toGrant } from '../dispatch/grant.ts';
import { endAttempt } from '../endings/end-attempt.ts';
import { Announcer } from '../events/announcer.ts';
import { ApiError, notFound } from '../http/api-error.ts';
import { FarmKey } from '../key/farm-key.ts';
import { ModelsService } from '../models/models.service.ts';
import { rejectedFor } from '../patches/record.ts';
import { SecretsService } from '../secrets/secrets.service.ts';
import { countClaim } from '../task-state/counts.ts';
import { handoverPlace } from '../task-state/handover.ts';
import { keepGoalTape } from './goal-tape.ts';

/** A device agent keeps an attempt's limits itself. One that has not by this much later loses the lease. */
const OVERTIME_MS = 120_000;

/** A host can touch only attempts that are running on its own devices. */
export function runningOn(hostId: string, id: string): Prisma.AttemptWhereUniqueInput {
  return { id, finishedAt: null, device: { hostId } };
}

export function attemptEnded(): ApiError {
  return new ApiError(410, 'attempt_ended', "The attempt has ended, or is not this host's");
}

/** An attempt's life after dispatch: claimed, begun, and ended by its host or by the farm. */
@Injectable()
export class AttemptsService {
  constructor(
    private readonly db: Database,
    private readonly builds: BuildsService,
    private readonly secrets: SecretsService,
    private readonly key: FarmKey,
    private readonly models: ModelsService,
    private readonly dispatcher: Dispatcher,
    private readonly announcer: Announcer,
  ) {}

  /** The same run of a device agent may claim again, since the first answer can be lost. */
  async claim(hostId: string, id: string, instance: string, gone: AbortSignal): Promise<Claim> {
    const { task, device, driver, lease } = await transition(this.db, async (tx) => {
      const attempt = await tx.attempt.findUnique({
        where: { ...runningOn(hostId, id), OR: [{ claimedBy: null }, { claimedBy: instance }] },
        include: { device: true, task: { include: { build: true } } },
      });
      // A try that its host gave up long ago must not stretch the lease.
      if (!attempt || gone.aborted) throw attemptEnded();
      await tx.attempt.updateMany({ where: { id }, data: { claimedBy: instance } });
      countClaim(tx, attempt);
      const limits = { ...DEFAULT_LIMITS, ...(attempt.task.case as Case).limits };
      const lastsUntil = new Date(Date.now() + limits.task_ms + limits.cleanup_ms + OVERTIME_MS);
      return { ...attempt, lease: await claimLease(tx, id, lastsUntil) };
    });
    const runnable = task.case as Case;
    const model = mayUseModel(runnable) ? (await this.models.view()).settings : null;
    return {
      lease: toGrant(lease, { stableId: device.stableId, driver }),
      case: runnable,
      variables: task.variables as Variables,
      secrets: await this.secrets.valuesFor(
        task.projectId,
        referencesIn(runnable, task.variables as Variables),
      ),
      build: task.build && (await this.builds.order(task.build, device.pool)),
      interactive: task.interactive,
      // What goes on from a release would tape only its own part. An exploration files each part apart.
      tape: task.tape && (task.handover === null || task.explorationId !== null),
      rejected: await rejectedFor(this.db, task),
      handover:
        task.handover && (JSON.parse(this.key.open(task.handover, handoverPlace(task.id))) as Handover),
      relay: model && {
        token: this.key.attemptToken(id),
        images: model.images,
        context_window: model.context_window,
      },
    };
  }

  async build(hostId: string, id: string, sha256: string): Promise<StreamableFile> {
    const attempt = await this.db.attempt.findUnique({
      where: runningOn(hostId, id),
      select: { task: { select: { build: true } } },
    });
    if (!attempt) throw attemptEnded();
    if (!attempt.task.build) throw notFound('build for this attempt');
    return this.builds.download(attempt.task.build, sha256);
  }

  /** Committed before the first input, so that a case that must not repeat never does. */
  async begin(hostId: string, id: string, { driver }: Beginning): Promise<void> {
    // A try that was given up may still arrive, after the first input.
    const [attempt] = await transition(
      this.db,
      (tx) => tx.$queryRaw<{ taskId: string }[]>`
      UPDATE "Attempt" a SET "begunAt" = coalesce(a."begunAt", ${new Date()}), driver = ${driver}::"Driver" FROM "Device" d, "Task" t
      WHERE a.id = ${id}::uuid AND a."finishedAt" IS NULL AND d.id = a."deviceId" AND d."hostId" = ${hostId}::uuid
        AND t.id = a."taskId" AND t."cancelledBy" IS NULL
      RETURNING a."taskId"`,
    );
    if (!attempt) throw attemptEnded();
    this.announcer.task(attempt.taskId);
  }

  async finish(hostId: string, id: string, { records, ...reported }: Ending): Promise<void> {
    const goal = await keepGoalTape(this.db, hostId, id, reported.taped);
    if (goal !== undefined) this.announcer.task(goal);
    const taskId = await transition(this.db, async (tx) => {
      const attempt = await tx.attempt.findUnique({
        where: runningOn(hostId, id),
        select: { task: { select: { stepCount: true } } },
      });
      if (!attempt) throw attemptEnded();
      const expected = Math.max(records, reported.verdict === 'passed' ? attempt.task.stepCount : 0);
      const outcome = await withGapsTold(tx, id, expected, reported);
      // After a fault, the device waits for its host's next report, which may say that it has gone.
      return endAttempt(tx, id, outcome, !outcome.transient);
    });
    this.#ended(taskId);
  }

  /** Ends the attempts of leases that still meet the condition, without their host's word. */
  async abandon(condition: Prisma.LeaseWhereInput, why: string): Promise<void> {
    const where = { ...condition, attemptId: { not: null } };
    const select = { id: true, attemptId: true, attempt: { select: { begunAt: true } } };
    for (const { id, attemptId, attempt } of await this.db.lease.findMany({ where, select })) {
      const reason = attempt?.begunAt ? `${why}. Its last steps may be missing from the trace` : why;
      const taskId = await transition(this.db, async (tx) => {
        // Deleting under the condition settles a race with a renewal.
        const { count } = await tx.lease.deleteMany({ where: { ...where, id } });
        return count > 0 && attemptId
          ? endAttempt(tx, attemptId, { verdict: 'blocked', reason, transient: true }, false)
          : undefined;
      });
      this.#ended(taskId);
    }
  }

  #ended(taskId: string | undefined): void {
    if (taskId === undefined) return;
    this.models.release(taskId);
    this.announcer.taskAndDevice(taskId);
    this.dispatcher.wake();
  }
}

/**
 * A pass stands only if every step is in the trace with the UI tree that it rested on. Without them it is a fault of
 * the farm. Any other verdict stands, and says what its trace lacks.
 */
async function withGapsTold(
  tx: Transaction,
  attemptId: string,
  expected: number,
  outcome: Outcome,
): Promise<Outcome> {
  // A step that never ran, or that needs no screen, read none.
  const [{ stored } = { stored: 0 }] = await tx.$queryRaw<{ stored: number }[]>`
    SELECT count(*)::int AS stored FROM "StepRecord"
    WHERE "attemptId" = ${attemptId}::uuid AND index < ${expected} AND (tree IS NOT NULL OR detail -> 'screen' IS NULL)`;
  if (stored === expected) return outcome;
  const gaps = `the evidence of ${expected - stored} of ${expected} could not be stored`;
  if (outcome.verdict !== 'passed')
    return { ...outcome, reason: `${clip(outcome.reason, 3800)} (of its steps, ${gaps})` };
  return {
    verdict: 'blocked',
    reason: `The steps ran, but ${gaps}`,
    transient: true,
    healed: outcome.healed,
  };
}
