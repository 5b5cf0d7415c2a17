import { z } from 'zod';
import type { Deletion, ExplorationDeletion } from '#contracts';
import { describeCount } from '#contracts';
import type { Answer } from '../answer.ts';
import { buildOf } from '../delivery.ts';
import { apk, confirmed, flag, numbered, requestId, text, waitSeconds } from '../fields.ts';
import { action, toolOfActions } from '../tool.ts';
import { savedAnswer, taskAnswer } from '../views.ts';
import { awaitedTask, submitting, USUAL_WAIT_S } from '../waiting.ts';

const named = { trace_id: numbered };

export function deletionAnswer({ deleted, refusal, ...counts }: Deletion | ExplorationDeletion): Answer {
  const preview =
    refusal === null ? 'Nothing was deleted. This would go' : `It cannot be deleted now. ${refusal}`;
  return { summary: deleted ? 'Deleted for good' : preview, facts: counts };
}

export const manageTask = toolOfActions(
  {
    name: 'mobile_manage_task',
    description:
      'Follow or steer a task. inject_instruction also resumes a paused one. rerun submits a new task like it. save_case keeps an ended one as a case, with what it learnt. After a lost answer, lookup before you submit again. review records only a verdict that the user stated. user_confirmed means the user asked for it.',
    effect: 'changes',
    openWorld: true,
  },
  {
    status: action({ ...named, wait_s: waitSeconds }, async ({ trace_id: name, wait_s: seconds = 0 }, call) =>
      awaitedTask(call, await call.farm.findTask(name), seconds),
    ),
    lookup: action({ request_id: text }, async (filter, { farm }) => {
      const [task] = (await farm.tasks(filter)).tasks;
      return task
        ? taskAnswer(task)
        : { summary: 'No task has this request_id. Sending it again under the same one is safe' };
    }),
    pause: action(
      { ...named, release: flag.describe('Also free its device') },
      async ({ trace_id: name, release }, { farm }) => {
        const { id } = await farm.findTask(name);
        if (!release) return taskAnswer(await farm.pause(id));
        const paused = await farm.pauseFully(id, USUAL_WAIT_S * 1000);
        return farm.releaseDevice(id).then(
          (task) => taskAnswer(task, 'Its device is free. resume waits for the same one'),
          ({ message }: Error) => ({
            ...taskAnswer(paused, `It could not be released: ${message}`),
            failed: true,
          }),
        );
      },
    ),
    resume: action(
      { ...named, user_confirmed: flag },
      async ({ trace_id: name, user_confirmed: confirm }, { farm }) =>
        taskAnswer(await farm.resume((await farm.findTask(name)).id, { confirm })),
    ),
    inject_instruction: action(
      { ...named, instruction: text },
      async ({ trace_id: name, instruction }, { farm }) => {
        const guided = await farm.guide((await farm.findTask(name)).id, instruction);
        const stored = 'The instruction is stored. guidance_history shows whether it was taken up';
        if (guided.status !== 'paused' && guided.status !== 'pausing') return taskAnswer(guided, stored);
        return farm.resume(guided.id).then(
          (task) => taskAnswer(task, stored, 'It was paused, and has been resumed'),
          ({ message }: Error) => taskAnswer(guided, stored, `It could not be resumed: ${message}`),
        );
      },
    ),
    guidance_history: action(named, async ({ trace_id: name }, { farm }) => {
      const { guidance } = await farm.trace((await farm.findTask(name)).id);
      const newest = guidance
        .slice(-20)
        .map(({ id: _id, taken_at: at, ...each }) => ({ ...each, taken_up: at ?? false }));
      return {
        summary: `${describeCount(guidance.length, 'instruction')} given`,
        facts: { guidance: newest },
      };
    }),
    stop: action(named, async ({ trace_id: name }, { farm }) =>
      taskAnswer(await farm.cancel((await farm.findTask(name)).id)),
    ),
    rerun: action({ ...named, apk, request_id: requestId, wait_s: waitSeconds }, async (args, call) => {
      const { farm, holder } = call;
      const { id } = await farm.findTask(args.trace_id);
      const buildId = await buildOf(call, args.apk);
      const [task, news] = await holder.makingWay(farm, () =>
        submitting(args.request_id, (request) => farm.rerun(id, { build_id: buildId, request_id: request })),
      );
      return awaitedTask(call, task, args.wait_s ?? USUAL_WAIT_S, news);
    }),
    save_case: action(
      {
        ...named,
        name: text.optional(),
        saved_case: text.optional().describe('A number, to add a version to'),
        exact: flag.describe('Its exact steps, with no words'),
      },
      async ({ trace_id: name, saved_case: number, ...request }, { farm }) => {
        const { id, verdict } = await farm.findTask(name);
        const saved = await farm.saveTask(id, { ...request, number });
        const unproven = verdict !== 'passed' && 'Its task did not pass, so the case is unproven';
        return savedAnswer(saved, unproven, ...saved.warnings);
      },
    ),
    deletion_preview: action(named, async ({ trace_id: name }, { farm }) =>
      deletionAnswer(await farm.batches.deleteTask((await farm.findTask(name)).id, { dry_run: true })),
    ),
    delete: action({ ...named, user_confirmed: confirmed }, async ({ trace_id: name }, { farm }) =>
      deletionAnswer(await farm.batches.deleteTask((await farm.findTask(name)).id)),
    ),
    review: action(
      {
        ...named,
        review_status: z.enum(['passed', 'failed']),
        review_reason: text,
        user_confirmed: confirmed,
      },
      async ({ trace_id: name, review_status: verdict, review_reason: reason }, { farm }) =>
        taskAnswer(await farm.review((await farm.findTask(name)).id, { verdict, reason })),
    ),
  },
);
