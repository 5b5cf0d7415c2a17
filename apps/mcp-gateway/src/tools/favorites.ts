import { describeCount, FavouriteRequest, type RunSettings } from '#contracts';
import {
  checked,
  confirmed,
  flag,
  mode,
  numbered,
  object,
  requestId,
  text,
  waitSeconds,
  where,
  pageOf,
  paging,
} from '../fields.ts';
import { Refusal } from '../refusal.ts';
import { configured } from '../run-settings.ts';
import { action, toolOfActions } from '../tool.ts';
import { awaitedBatch, awaitedTask, submitting, USUAL_WAIT_S } from '../waiting.ts';

const how = { model: mode, ...where, task_config: object.optional() };

/** Key by key, as a run's settings go over a favourite's. */
function merged<Base extends RunSettings>(base: Base, changes: object): Base {
  const isTable = (value: unknown): value is object => typeof value === 'object' && value !== null;
  const given = Object.entries(changes).flatMap(([key, value]: [string, unknown]) => {
    const old: unknown = base[key as keyof Base];
    const whole = key === 'device' || !isTable(old) || !isTable(value) ? value : { ...old, ...value };
    return value === undefined ? [] : [[key, whole] as const];
  });
  return { ...base, ...Object.fromEntries(given) };
}

export const favorites = toolOfActions(
  {
    name: 'mobile_favorites',
    description:
      "Tasks, cases and batches saved by name with their settings, to run again. task_config is as mobile_run_task's runtime_overrides.",
    effect: 'changes',
    openWorld: true,
  },
  {
    list: action({ offset: paging.offset }, async (args, { farm }) => {
      const { items, ...page } = pageOf((await farm.favourites.list()).favourites, args, 50);
      return {
        summary: describeCount(page.total, 'favourite'),
        facts: { favourites: items.map(({ name, kind }) => ({ name, kind })), ...page },
      };
    }),
    get: action({ name: text }, async ({ name }, { farm }) => {
      const { task, batch } = await farm.favourites.get(name);
      return {
        summary: `A favourite ${task ? 'task' : 'batch'}`,
        facts: task ? { ...task, case: task.case?.name } : { ...batch, cases: batch?.cases?.length },
      };
    }),
    save: action(
      {
        name: text,
        trace_id: numbered.optional(),
        batch_id: numbered.optional(),
        saved_case: text.optional(),
        task_desc: text.optional(),
        app: text.optional().describe('Package to restart before task_desc'),
        overwrite: flag,
      },
      async (
        { name, trace_id: task, batch_id: batch, saved_case: saved, task_desc: goal, app, overwrite },
        { farm },
      ) => {
        if ([task, batch, saved, goal].filter(Boolean).length !== 1)
          throw new Refusal('Give trace_id, batch_id, saved_case or task_desc, and only one');
        if (app !== undefined && goal === undefined) throw new Refusal('app goes with task_desc');
        const { kind } = await farm.favourites.save(name, {
          from_task: task && (await farm.findTask(task)).id,
          from_batch: batch,
          task: (saved ?? goal) === undefined ? undefined : { saved_case: saved, goal, app },
          overwrite,
        });
        return { summary: `Saved as a favourite ${kind}` };
      },
    ),
    update: action({ name: text, ...how }, async (args, { farm }) => {
      const { settings, ...rest } = configured(args.task_config, args, 'task_config');
      const { task, batch } = await farm.favourites.get(args.name);
      const changed = task
        ? { task: merged(task, { ...settings, ...rest }) }
        : {
            batch: {
              ...merged({ ...batch } as RunSettings, rest),
              settings: merged(batch?.settings ?? {}, settings),
            },
          };
      await farm.favourites.save(args.name, checked(FavouriteRequest, { ...changed, overwrite: true }));
      return { summary: 'Its settings are changed' };
    }),
    run: action({ name: text, ...how, request_id: requestId, wait_s: waitSeconds }, async (args, call) => {
      const { farm, holder } = call;
      const { name, wait_s: seconds = USUAL_WAIT_S } = args;
      const request = configured(args.task_config, args, 'task_config');
      const [run, news] = await holder.makingWay(farm, async () => {
        const { task, batch } = await submitting(args.request_id, (id) =>
          farm.favourites.run(name, { ...request, request_id: id }),
        );
        const made = task ?? batch;
        if (!made) throw new Refusal('The farm started nothing');
        return made;
      });
      return 'totals' in run ? awaitedBatch(call, run, seconds, news) : awaitedTask(call, run, seconds, news);
    }),
    delete: action({ name: text, user_confirmed: confirmed }, async ({ name }, { farm }) => {
      await farm.favourites.delete(name);
      return { summary: 'The favourite is deleted. Its runs and cases stay' };
    }),
  },
);
