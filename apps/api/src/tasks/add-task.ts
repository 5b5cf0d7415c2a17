import {
  type Case,
  caseArgument,
  expandCase,
  keptIn,
  MAIN_LINE,
  needsModel,
  stepCount,
  type TaskRequest,
  type Variables,
  withSettings,
  type Defaults,
  type PluginGrants,
} from '#contracts';
import { type Author, belongsInLibrary, isOneOff, type Pinned, registerCase } from '../cases/save.ts';
import type { Transaction } from '../database/database.ts';
import type { Prisma } from '../database/generated/client.ts';
import { withDefaults } from '../defaults/apply.ts';
import type { Want } from '../device-state/fit.ts';
import { turnOf } from '../dispatch/pairs.ts';
import { endTasks } from '../endings/aftermath.ts';
import { noModel } from '../models/models.service.ts';
import { whyBarred } from '../pools/reach.ts';

/** A request once all has been checked that a transaction may not wait for. `SubmitService.prepare` makes it. */
export interface Prepared {
  author: Author;
  request: TaskRequest;
  requestHash: string;
  source: Case;
  /** Given if the request names a saved case, or its batch has registered the case. */
  pinned: Pinned | undefined;
  /** Its set-up, then that one's, and so on. */
  setups: Pinned[];
  variables: Variables;
  defaults: Defaults;
  /** All that it is granted. */
  plugins: PluginGrants | undefined;
  build: { id: string; app: string } | undefined;
  want: Want;
  /** Why no device fits. */
  unfit: string | undefined;
  hasModel: boolean;
}

/** Further columns for a task, once it is known which saved case it runs. */
type Extras = (saved: Pinned | undefined) => Promise<Partial<Prisma.TaskUncheckedCreateInput>>;

/** Stores a task, and gives its id. Call it within a transition, and `SubmitService.submitted` after the commit. */
export async function addTask(tx: Transaction, prepared: Prepared, extras?: Extras): Promise<string> {
  const { author, request, source, setups, build } = prepared;
  const { branch = MAIN_LINE, priority = 0 } = request;
  const saved =
    !prepared.pinned && request.case && belongsInLibrary(source)
      ? await registerCase(tx, author, source, branch, build?.app)
      : prepared.pinned;
  const content = saved?.content ?? source;
  const { data, ...expanded } = expandCase(
    content,
    setups.map((each) => each.content),
    build?.app,
  );
  // Rows are the library's to hold. With one row and no saved case, the task can still be saved or run again whole.
  const whole = !saved && data?.length === 1 ? { ...expanded, data } : expanded;
  const asked = withSettings(whole, { ...request, plugins: prepared.plugins });
  const { runnable, defaulted } = withDefaults(asked, prepared.defaults);
  if (needsModel(runnable) && !prepared.hasModel) throw noModel();

  const { id } = await tx.task.create({
    data: {
      projectId: author.project.id,
      requestId: request.request_id,
      requestHash: prepared.requestHash,
      name: runnable.name,
      case: runnable,
      defaulted,
      caseId: saved?.row.id,
      caseVersion: saved?.version,
      branch,
      variables: prepared.variables,
      stepCount: stepCount(runnable),
      repeatable: runnable.repeatable ?? true,
      buildId: build?.id,
      priority,
      turn: turnOf(priority),
      row: request.row,
      setups:
        setups.length > 0
          ? setups.map(({ row, version }) => ({ caseId: row.id, caseVersion: version }))
          : undefined,
      submittedBy: author.name,
      interactive: request.interactive,
      tape: request.tape ?? isOneOff(source),
      ...prepared.want,
      ...(await extras?.(saved)),
    },
    select: { id: true },
  });
  const unapproved = [saved ?? [], setups].flat().map((each) => whyUnapproved(runnable, each, branch));
  const reason =
    prepared.unfit ?? (await whyBarred(tx, author.project.id, prepared.want)) ?? unapproved.find(Boolean);
  if (reason !== undefined) await endTasks(tx, { id }, { status: 'finished', verdict: 'blocked', reason });
  return id;
}

function whyUnapproved(
  runnable: Case,
  { row, version, content }: Pinned,
  branch: string,
): string | undefined {
  if (runnable.replay?.kept !== 'reviewed' || keptIn(content).every(({ reviewed }) => reviewed))
    return undefined;
  const named = `${caseArgument(row)} ${version}`;
  const line = branch === MAIN_LINE ? '' : ` --branch ${branch}`;
  return `It may run only approved steps, and has kept steps that nobody has approved. Read and approve them on the case's page, or by "tapfarm cases show ${named}" and then "tapfarm cases approve ${named}${line}"`;
}
