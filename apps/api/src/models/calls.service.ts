import { Injectable, Logger } from '@nestjs/common';
import {
  type CallPage,
  type CallPaging,
  HELD_BY_RATE_LIMIT,
  type ModelAnswer,
  type ModelCall,
  type ModelRequest,
  recordOf,
} from '#contracts';
import type { AttemptCaller } from '../access/caller.ts';
import { EvidenceService, evidenceUrl } from '../blobs/evidence.service.ts';
import { Database } from '../database/database.ts';
import { Prisma } from '../database/generated/client.ts';
import { Announcer } from '../events/announcer.ts';
import { notFound } from '../http/api-error.ts';
import { countModelCall } from '../monitoring/tally.ts';
import { Budgets } from './budgets.ts';
import { ModelsService } from './models.service.ts';

/** Carries attempts' requests to the model, and keeps each with its answer and its meter. */
@Injectable()
export class CallsService {
  constructor(
    private readonly db: Database,
    private readonly models: ModelsService,
    private readonly budgets: Budgets,
    private readonly evidence: EvidenceService,
    private readonly announcer: Announcer,
  ) {}

  /** Gives the way to make the request, once all that could refuse it has been asked. */
  async prepare(
    { attemptId, taskId, projectId, choice, reason }: AttemptCaller,
    request: ModelRequest,
    signal: AbortSignal,
  ): Promise<() => Promise<ModelAnswer>> {
    const relay = await this.models.relay();
    const pay = await this.budgets.charge({ projectId, choice }, relay.settings, request, signal);
    const images = new Map<string, string>();
    const keepImage = async (base64: string): Promise<string> => {
      const name = await this.evidence
        .saveScreenshot(projectId, Buffer.from(base64, 'base64'))
        .catch(() => null);
      if (name) images.set(name, base64);
      return evidenceUrl(name) ?? 'not stored';
    };
    const record = async (answer: ModelAnswer): Promise<Prisma.Sql> => {
      const { meter, ...detail } = await recordOf(request, answer, keepImage);
      // A task that has been deleted meanwhile gets no row, and its project is charged all the same.
      return Prisma.sql`
        INSERT INTO "ModelCall" ("taskId", meter, images, detail)
        SELECT id, ${JSON.stringify(meter)}::jsonb, ${[...images.keys()]}::text[], ${JSON.stringify({ attempt_id: attemptId, ...detail })}
        FROM "Task" WHERE id = ${taskId}::uuid FOR KEY SHARE`;
    };
    const onHeld = async (held: boolean): Promise<void> => {
      // An attempt that gives up the wait is likely out of time, and its ending tells of this reason.
      if (!signal.aborted) await this.#sayHeld(taskId, held);
    };
    return async () => {
      // It gave up an earlier wait, and has gone on.
      if (reason === HELD_BY_RATE_LIMIT && relay.heldMs === 0) await onHeld(false);
      const answer = await pay(
        () => relay.ask(request, { id: taskId, choice: choice ?? undefined, onHeld }, signal),
        record,
      );
      countModelCall(answer);
      await Promise.all([...images.values()].map(keepImage));
      return answer;
    };
  }

  async #sayHeld(id: string, held: boolean): Promise<void> {
    const [from, to] = held ? [null, HELD_BY_RATE_LIMIT] : [HELD_BY_RATE_LIMIT, null];
    await this.db.task
      .updateMany({ where: { id, status: 'running', reason: from }, data: { reason: to } })
      .catch((error: unknown) => Logger.warn(String(error), 'Relay'));
    this.announcer.task(id);
  }

  async list(projectId: string, taskId: string, { after, limit = 50 }: CallPaging): Promise<CallPage> {
    if ((await this.db.task.count({ where: { id: taskId, projectId } })) === 0)
      throw notFound(`task ${taskId}`);
    const rows = await this.db.modelCall.findMany({
      where: { taskId, number: { gt: after } },
      orderBy: { number: 'asc' },
      take: limit + 1,
    });
    const calls = rows
      .slice(0, limit)
      .map(({ number, meter, detail }) => ({ number, ...JSON.parse(detail), meter }) as ModelCall);
    return { calls, next_after: rows.length > limit ? (calls.at(-1)?.number ?? null) : null };
  }
}
