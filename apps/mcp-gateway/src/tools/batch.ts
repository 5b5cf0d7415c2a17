import { z } from 'zod';
import { type Batch, BatchOptions, describeCount, ItemResult } from '#contracts';
import type { Answer } from '../answer.ts';
import { buildOf } from '../delivery.ts';
import {
  apk,
  checked,
  confirmed,
  flag,
  mode,
  numbered,
  object,
  paging,
  requestId,
  text,
  waitSeconds,
  where,
} from '../fields.ts';
import { configured, onSomePool } from '../run-settings.ts';
import { type Action, action, type Call, toolOfActions } from '../tool.ts';
import { batchAnswer, batchFacts, itemFacts } from '../views.ts';
import { awaitBatch, awaitedBatch, submitting, USUAL_WAIT_S } from '../waiting.ts';
import { choosing, chosenCases } from './batch-cases.ts';
import { deletionAnswer } from './manage-task.ts';
import { scheduleActions } from './schedules.ts';

const named = { batch_id: numbered };
const awaited = { ...named, wait_s: waitSeconds };
const making = { request_id: requestId, start: flag, wait_s: waitSeconds };

async function running(
  call: Call,
  starts: boolean | undefined,
  seconds: number = USUAL_WAIT_S,
  act: () => Promise<Batch>,
): Promise<Answer> {
  const [batch, news] = starts ? await call.holder.makingWay(call.farm, act) : [await act()];
  return awaitedBatch(call, batch, seconds, news);
}

function control(verb: 'pause' | 'cancel'): Action {
  return action(named, async ({ batch_id: name }, call) =>
    awaitedBatch(call, await call.farm.batches[verb](name), 0),
  );
}

export const batch = toolOfActions(
  {
    name: 'mobile_batch',
    description:
      "Run many cases together. create makes a draft unless start is true; add and remove edit a draft; starting waits 50 s by default. task_config is as mobile_run_task's runtime_overrides, plus retries. max_cost on continue needs user_confirmed. run_schedule fires a schedule now.",
    effect: 'changes',
    openWorld: true,
  },
  {
    create: action(
      {
        name: text.optional(),
        ...choosing,
        apk,
        model: mode,
        ...where,
        task_config: object.optional(),
        options: object.optional().describe('on_failure (continue|stop), matrix, triage, max_cost, priority'),
        ...making,
      },
      async (args, call) => {
        const { name, start } = args;
        const { settings, build_id: given, branch } = configured(args.task_config, args, 'task_config');
        const options = checked(
          BatchOptions.omit({ name: true, settings: true, build_id: true, branch: true, trigger: true }),
          args.options ?? {},
          'options',
        );
        const plan = {
          ...options,
          ...(await chosenCases(call, args)),
          name,
          settings: await onSomePool(call.farm, settings, args),
          branch,
          start,
          build_id: (await buildOf(call, args.apk, branch)) ?? given,
        };
        return running(call, start, args.wait_s, () =>
          submitting(args.request_id, (id) => call.farm.batches.create({ ...plan, request_id: id })),
        );
      },
    ),
    add: action({ ...named, ...choosing }, async (args, call) => {
      const before = await call.farm.batches.get(args.batch_id);
      const now = await call.farm.batches.add(before.id, await chosenCases(call, args));
      const gained = now.totals.total - before.totals.total;
      return batchAnswer(
        now,
        {},
        gained > 0 ? `It gained ${describeCount(gained, 'item')}` : 'It had those already',
      );
    }),
    remove: action(
      { ...named, item: z.int().min(1).describe('From status') },
      async ({ batch_id: name, item }, { farm }) =>
        batchAnswer(await farm.batches.removeItem(name, item), {}, `Item ${item} is removed`),
    ),
    start: action(awaited, ({ batch_id: name, wait_s: seconds }, call) =>
      running(call, true, seconds, () => call.farm.batches.start(name)),
    ),
    continue: action(
      {
        ...awaited,
        max_cost: z.number().positive().optional().describe('A new cap on model spending'),
        user_confirmed: flag,
      },
      ({ batch_id: name, wait_s: seconds, max_cost: cap, user_confirmed: yes }, call) => {
        if (cap !== undefined) checked(confirmed, yes, 'user_confirmed');
        return running(call, true, seconds, () => call.farm.batches.continue(name, { max_cost: cap }));
      },
    ),
    pause: control('pause'),
    cancel: control('cancel'),
    status: action({ ...awaited, result: ItemResult.optional(), ...paging }, async (args, call) => {
      const { batches } = call.farm;
      const [now, lost] = await awaitBatch(call, await batches.get(args.batch_id), args.wait_s ?? 0);
      if (lost) return batchAnswer(now, {}, lost);
      const { items, next_after: next } = await batches.items(now.id, {
        result: args.result,
        after: args.offset,
        limit: args.limit ?? 20,
      });
      return batchAnswer(now, { items: items.map(itemFacts), next_offset: next });
    }),
    list: action(
      { request_id: requestId, offset: paging.offset },
      async ({ offset, ...filter }, { farm }) => {
        const { batches, next_before: next } = await farm.batches.list({
          ...filter,
          before: offset || undefined,
          limit: 10,
        });
        return {
          summary: `${describeCount(batches.length, 'batch', 'batches')}, newest first`,
          facts: { batches: batches.map(batchFacts), next_offset: next },
        };
      },
    ),
    copy_failed: action({ ...named, apk, ...making }, async ({ batch_id: name, start, ...args }, call) => {
      const request = { start, build_id: await buildOf(call, args.apk) };
      return running(call, start, args.wait_s, () =>
        submitting(args.request_id, (id) => call.farm.batches.copy(name, { ...request, request_id: id })),
      );
    }),
    deletion_preview: action(named, async ({ batch_id: name }, { farm }) =>
      deletionAnswer(await farm.batches.delete(name, { dry_run: true })),
    ),
    delete: action({ ...named, user_confirmed: confirmed }, async ({ batch_id: name }, { farm }) =>
      deletionAnswer(await farm.batches.delete(name)),
    ),
    ...scheduleActions,
  },
);
