import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, Logger } from '@nestjs/common';
import {
  type ModelAnswer,
  type ModelBudget,
  type ModelChoice,
  type ModelRequest,
  type ModelSettings,
  tokensIn,
  tokensOf,
} from '#contracts';
import { chooseModel, costOf, type Tokens } from '#relay';
import { Database } from '../database/database.ts';
import { Prisma } from '../database/generated/client.ts';
import { ApiError } from '../http/api-error.ts';
import { budgetOf, monthOf } from './budget-view.ts';

/** What is set aside for a reply, until its length is known. */
const REPLY_TOKENS = 4000;
const RENEW_MS = 10_000;
const TERM_MS = 3 * RENEW_MS;
const WAIT_MS = 250;

interface Charge {
  calls: number;
  cost: number | null;
  tokens: number;
}

const NOTHING: Charge = { calls: 0, cost: 0, tokens: 0 };

/** What was charged before a call was made. */
interface Advance extends Charge {
  id: string;
  projectId: string;
  month: string;
}

interface Payer {
  projectId: string;
  choice?: ModelChoice | null;
}

/** Makes the call that was charged for, and then puts the charge right. `record` gives an insert for the same commit. */
type Pay = (
  ask: () => Promise<ModelAnswer>,
  record?: (answer: ModelAnswer) => Promise<Prisma.Sql>,
) => Promise<ModelAnswer>;

/** Counts model calls. Under a limit, each is charged before it is made, in one statement, so that no replica can slip past. */
@Injectable()
export class Budgets {
  constructor(private readonly db: Database) {}

  /** Refuses if the budget is spent. While only the estimates of other calls stand in the way, it waits for them. */
  async charge(
    { projectId, choice }: Payer,
    settings: ModelSettings,
    request: ModelRequest,
    signal: AbortSignal,
  ): Promise<Pay> {
    const { model } = chooseModel(settings, request, choice ?? undefined);
    const prompt =
      tokensIn(request.instructions + JSON.stringify(request.tools)) + tokensOf(request.messages);
    const chargeFor = (used: Tokens): Charge => ({
      calls: 1,
      tokens: used.input + used.output,
      cost: costOf(settings.prices, model, used),
    });
    // At its dearest, the whole prompt is written to the provider's cache.
    const estimate = chargeFor({ input: prompt, written: prompt, output: REPLY_TOKENS });
    const advance = await this.#advance(projectId, estimate, model, signal);

    return async (ask, record) => {
      const renewal = setInterval(() => void this.#renew(advance.id).catch(warn), RENEW_MS);
      const answer = await ask().finally(() => clearInterval(renewal));
      const { meter, reply, fault } = answer;
      // What a provider does not count, it bills all the same.
      const read = reply ?? (meter.tries > 0 && (fault?.kind === 'cut_off' || fault?.kind === 'interrupted'));
      const input = meter.input_tokens ?? (read ? prompt : 0);
      const output = meter.output_tokens ?? (reply ? tokensOf([reply]) : 0);
      const used = chargeFor({
        input,
        cached: meter.cached_tokens,
        written: meter.cache_write_tokens,
        output,
      });
      // An error here would have the answer asked for again, and paid for twice.
      await this.#settle(advance, used, await record?.(answer)).catch(warn);
      return answer;
    };
  }

  async #advance(projectId: string, estimate: Charge, model: string, signal: AbortSignal): Promise<Advance> {
    for (const id = randomUUID(); ;) {
      const now = new Date();
      const budget = await budgetOf(this.db, projectId, now);
      const advance = { id, projectId, month: monthOf(now), ...estimate };
      // With no limit to keep, a call is spared this commit.
      if (budget.max_cost === null && budget.max_tokens === null) return { ...advance, ...NOTHING };
      refuse(budget, estimate.cost === null ? model : undefined);
      if (await this.#take(advance)) return advance;
      await sleep(WAIT_MS);
      if (signal.aborted)
        throw new ApiError(503, 'busy', "Other calls hold the rest of the project's model budget");
    }
  }

  async #take(advance: Advance): Promise<boolean> {
    const { id, cost, tokens } = advance;
    const taken = await this.db.$executeRaw`
      WITH charged AS (${spend(advance)}
        WHERE NOT EXISTS (
          SELECT 1 FROM "Project" WHERE id = s."projectId" AND (s.cost >= "maxCost" OR s.tokens >= "maxTokens"))
        RETURNING "projectId", month)
      INSERT INTO "ModelEstimate" (id, "projectId", month, cost, tokens, "expiresAt")
      SELECT ${id}::uuid, "projectId", month, ${cost ?? 0}::numeric, ${tokens}::bigint, ${freshTerm()}::timestamptz FROM charged`;
    return taken > 0;
  }

  async #renew(id: string): Promise<void> {
    await this.db.modelEstimate.updateMany({ where: { id }, data: { expiresAt: freshTerm() } });
  }

  async #settle(advance: Advance, used: Charge, record: Prisma.Sql = Prisma.sql`SELECT`): Promise<void> {
    await this.db.$executeRaw`
      WITH ended AS (DELETE FROM "ModelEstimate" WHERE id = ${advance.id}::uuid OR month < ${advance.month}),
        recorded AS (${record})
      ${spend({ ...advance, ...used }, advance)}`;
  }
}

/** Adds a charge to the project's month, less what was paid of it before. Costs are subtracted as decimals. */
function spend({ projectId, month, calls, cost, tokens }: Advance, paid: Charge = NOTHING): Prisma.Sql {
  return Prisma.sql`
    INSERT INTO "ModelSpend" AS s ("projectId", month, calls, cost, tokens)
    VALUES (${projectId}::uuid, ${month}, ${calls - paid.calls}::int,
      ${cost ?? 0}::numeric - ${paid.cost ?? 0}::numeric, ${tokens - paid.tokens}::bigint)
    ON CONFLICT ("projectId", month) DO UPDATE
    SET calls = s.calls + excluded.calls, cost = s.cost + excluded.cost, tokens = s.tokens + excluded.tokens`;
}

function refuse(
  { max_cost: maxCost, max_tokens: maxTokens, cost, spent }: ModelBudget,
  unpriced?: string,
): void {
  const remedy = 'with "tapfarm projects set"';
  if (spent) {
    const limit =
      cost >= (maxCost ?? Infinity) ? `a cost of ${maxCost}` : `${maxTokens?.toLocaleString('en')} tokens`;
    const message = `The project has spent this month's model budget, ${limit}. A farm admin can raise it ${remedy}`;
    throw new ApiError(409, 'budget_spent', message);
  }
  // Or a task could escape the budget by naming another model.
  if (unpriced !== undefined && maxCost !== null && maxTokens === null) {
    const message = `The model ${unpriced} has no price, so the project's model budget could not be kept. A farm admin can give it one with "tapfarm model set", or limit tokens too ${remedy}`;
    throw new ApiError(409, 'no_price', message);
  }
}

function freshTerm(): Date {
  return new Date(Date.now() + TERM_MS);
}

function warn(error: unknown): void {
  Logger.warn(`A model call was not stored, nor its charge put right: ${String(error)}`, 'Budgets');
}
