import { z } from 'zod';
import {
  clip,
  describeCount,
  describeStep,
  type Entry,
  type Exploration,
  type ExplorationDetail,
} from '#contracts';
import type { Answer, Facts } from '../answer.ts';
import { buildOf } from '../delivery.ts';
import {
  apk,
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
import { Refusal } from '../refusal.ts';
import { configured } from '../run-settings.ts';
import { action, type Call, toolOfActions } from '../tool.ts';
import { REASON_CHARACTERS, savedAnswer, sentences, taskFacts } from '../views.ts';
import { awaitedBatch, awaitedTask, stepsOf, submitting, USUAL_WAIT_S, waitFor } from '../waiting.ts';
import { deletionAnswer } from './manage-task.ts';

const named = { id: numbered.optional().describe('Default: your current one') };
const stretch = { from: z.int().optional().describe('Entry number'), to: z.int().optional(), exact: flag };
const config = object
  .optional()
  .describe('start: execution_target, plugins. goal: model, timeout_seconds, variables');

async function idOf({ farm, holder }: Call, given: string | undefined): Promise<string> {
  const id = given ?? (await holder.find(farm))?.id ?? holder.exploration;
  if (id === undefined) throw new Refusal('You have no exploration. Use the action start, or give id');
  return id;
}

/** A setting that this action has no use for would silently do nothing. */
function refuseOthers(others: object, action: string): void {
  const stray = Object.entries(others).find(([, value]) => value !== undefined)?.[0];
  if (stray !== undefined) throw new Refusal(`task_config.${stray} has no effect on the action ${action}`);
}

function factsOf({ number, name, state, reason, device, entry_count: entries }: Exploration): Facts {
  return { id: number, name, state, reason, device: device.serial, entries };
}

function entryFacts({ number, kind, text: words, verdict, reason, steps }: Entry): Facts {
  const did = clip(steps.map(describeStep).join('; '), REASON_CHARACTERS) || null;
  return {
    number,
    kind,
    text: words && clip(words, REASON_CHARACTERS),
    verdict,
    reason: reason && clip(reason, REASON_CHARACTERS),
    did,
  };
}

async function awaited(call: Call, first: ExplorationDetail, seconds: number): Promise<Answer> {
  const [now, lost] = await waitFor(call, first, seconds, {
    read: (ms) => call.farm.explorations.get(first.id, { wait_ms: ms }),
    isOver: ({ state }) => state !== 'running' && state !== 'pausing',
    say: ({ state }) => `The goal is ${state}`,
    tell: stepsOf(first.goal?.id),
  });
  const saved = now.saved
    .slice(-20)
    .map(({ from, to, case: { number, version } }) => ({ from, to, case: number, version }));
  return {
    summary: sentences(`Exploration ${now.number} is ${now.state}`, lost),
    facts: { ...factsOf(now), goal: now.goal && taskFacts(now.goal), saved },
  };
}

export const exploration = toolOfActions(
  {
    name: 'mobile_exploration',
    description:
      "A conversation on your leased device: give the farm's model goals, guide it, or pause it and demonstrate with screen_flow; then save entries as a case (case: add a version to that one).",
    effect: 'changes',
    openWorld: true,
  },
  {
    start: action({ name: text.optional(), ...where, task_config: config }, async (args, call) => {
      const { settings, ...rest } = configured(args.task_config, args, 'task_config');
      const { device, execution_target: target, plugins, ...others } = settings;
      refuseOthers({ ...others, ...rest }, 'start');
      const { farm, holder } = call;
      const lease = await holder.renew(farm, { name: args.name, device, execution_target: target, plugins });
      return awaited(call, await farm.explorations.get(lease.id), 0);
    }),
    goal: action({ text, model: mode, task_config: config, wait_s: waitSeconds }, async (args, call) => {
      const { settings, ...rest } = configured(args.task_config, args, 'task_config');
      const { variables, autopilot, limits, ...others } = settings;
      refuseOthers({ ...others, ...rest }, 'goal');
      const request = { goal: args.text, variables, autopilot, limits };
      const { result, news } = await call.holder.use(call.farm, {}, ({ id }) =>
        call.farm.explorations.goal(id, request),
      );
      const answer = await awaited(call, result, args.wait_s ?? USUAL_WAIT_S);
      return { ...answer, summary: sentences(answer.summary, news) };
    }),
    guide: action({ text }, async (args, call) =>
      awaited(call, await call.farm.explorations.guide(await idOf(call, undefined), args.text), 0),
    ),
    pause: action({}, async (_args, call) =>
      awaited(call, await call.farm.explorations.pause(await idOf(call, undefined)), 0),
    ),
    continue: action({ wait_s: waitSeconds }, async ({ wait_s: seconds = USUAL_WAIT_S }, call) =>
      awaited(call, await call.farm.explorations.continue(await idOf(call, undefined)), seconds),
    ),
    end: action({}, async (_args, { farm, holder }) => {
      const lease = await holder.release(farm);
      return {
        summary: lease
          ? `Released ${lease.device.serial}. What was done can still be saved`
          : 'No device was held',
      };
    }),
    status: action({ ...named, wait_s: waitSeconds, offset: paging.offset }, async (args, call) => {
      const { explorations } = call.farm;
      const id = await idOf(call, args.id);
      const answer = await awaited(call, await explorations.get(id), args.wait_s ?? 0);
      const { entries, next_after: next } = await explorations.entries(id, { after: args.offset, limit: 30 });
      return { ...answer, facts: { ...answer.facts, entries: entries.map(entryFacts), next_offset: next } };
    }),
    list: action({ offset: paging.offset }, async ({ offset }, { farm }) => {
      const { explorations, next_before: next } = await farm.explorations.list({
        before: offset || undefined,
        limit: 10,
      });
      return {
        summary: `${describeCount(explorations.length, 'exploration')}, newest first`,
        facts: { explorations: explorations.map(factsOf), next_offset: next },
      };
    }),
    preview: action({ ...named, ...stretch }, async ({ id, ...choice }, call) => {
      const {
        case: made,
        from,
        to,
        warnings,
      } = await call.farm.explorations.preview(await idOf(call, id), choice);
      const steps = made.steps.slice(0, 100).map((step) => clip(describeStep(step), 200));
      return {
        summary: `Entries ${from} to ${to} would make ${describeCount(made.steps.length, 'step')}. Nothing was saved`,
        facts: { name: made.name, steps, warnings },
      };
    }),
    save: action(
      { ...named, ...stretch, name: text.optional(), case: text.optional() },
      async ({ id, case: number, ...choice }, call) => {
        const saved = await call.farm.explorations.save(await idOf(call, id), { ...choice, number });
        const answer = savedAnswer(saved, `It holds entries ${saved.from} to ${saved.to}`);
        return { ...answer, facts: { ...answer.facts, warnings: saved.warnings } };
      },
    ),
    rerun: action(
      { ...named, case: text.optional(), model: mode, apk, request_id: requestId, wait_s: waitSeconds },
      async (args, call) => {
        const { farm, holder } = call;
        const id = await idOf(call, args.id);
        const rerun = { case: args.case, mode: args.model, build_id: await buildOf(call, args.apk) };
        const [task, news] = await holder.makingWay(farm, () =>
          submitting(args.request_id, (request) =>
            farm.explorations.rerun(id, { ...rerun, request_id: request }),
          ),
        );
        return awaitedTask(call, task, args.wait_s ?? USUAL_WAIT_S, news);
      },
    ),
    batch: action({ ...named, apk, request_id: requestId }, async (args, call) => {
      const [id, buildId] = [await idOf(call, args.id), await buildOf(call, args.apk)];
      return awaitedBatch(
        call,
        await submitting(args.request_id, (request) =>
          call.farm.explorations.gather(id, { build_id: buildId, request_id: request }),
        ),
        0,
      );
    }),
    deletion_preview: action({ id: numbered }, async ({ id }, { farm }) =>
      deletionAnswer(await farm.explorations.delete(id, { dry_run: true })),
    ),
    delete: action({ id: numbered, user_confirmed: confirmed }, async ({ id }, { farm }) =>
      deletionAnswer(await farm.explorations.delete(id)),
    ),
  },
);
