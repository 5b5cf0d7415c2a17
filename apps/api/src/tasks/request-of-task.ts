import {
  canonical,
  type Case,
  caseOfGoal,
  type TaskRequest,
  type Variables,
  variablesOf,
  withLaunch,
} from '#contracts';
import { contentOf } from '../cases/line.ts';
import type { Database } from '../database/database.ts';
import { notFound } from '../http/api-error.ts';

// From a task back to a request that makes its like. A saved case is named, so later runs take its edits.

/** What a run set beyond its case's own. */
function beyond<Value extends object>(own: Value | undefined, ran: Value | undefined): Value | undefined {
  const set = Object.entries(ran ?? {}).filter(([key, value]) => !same(own?.[key as keyof Value], value));
  return set.length > 0 ? (Object.fromEntries(set) as Value) : undefined;
}

function same(a: unknown, b: unknown): boolean {
  return canonical([a]) === canonical([b]);
}

export async function requestOfTask(db: Database, projectId: string, id: string): Promise<TaskRequest> {
  const task = await db.task.findUnique({ where: { id, projectId } });
  if (!task) throw notFound(`task ${id}`);
  const [ran, variables, row] = [task.case as Case, task.variables as Variables, task.row ?? undefined];
  const request: TaskRequest = {
    branch: task.branch,
    build_id: task.buildId ?? undefined,
    priority: task.priority,
    device: {
      id: task.deviceId ?? undefined,
      pool: task.pool ?? undefined,
      min_api: task.minApi ?? undefined,
      max_api: task.maxApi ?? undefined,
    },
  };
  const settingsOver = (own: Case): TaskRequest => ({
    variables: beyond(variablesOf({ ...ran, data: own.data }, row), variables),
    limits: beyond(own.limits, ran.limits),
    autopilot: beyond(own.autopilot, ran.autopilot),
    replay: beyond(own.replay, ran.replay),
    video: same(own.video, ran.video) ? undefined : ran.video,
    plugins: same(own.plugins, ran.plugins) ? undefined : ran.plugins,
    execution_target: own.execution_target === ran.execution_target ? undefined : ran.execution_target,
  });

  const tape = task.tape || undefined;
  if (task.caseId !== null && task.caseVersion !== null) {
    const own = await contentOf(db, task.caseId, task.caseVersion);
    return { saved_case: task.caseId, row, tape, ...request, ...settingsOver(own) };
  }
  const goal = ran.steps.at(-1)?.do;
  const asGoal = goal === undefined ? undefined : withLaunch(caseOfGoal(goal, ran.app));
  return asGoal && same(asGoal.steps, ran.steps)
    ? { goal, app: ran.app, ...request, ...settingsOver(asGoal) }
    : { case: ran, tape, ...request, ...settingsOver(ran) };
}
