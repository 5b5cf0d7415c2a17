import { randomUUID } from 'node:crypto';
import type { FarmClient } from '#client';
import { type Batch, type BatchRequest, type Identity, NO_MODEL, OTHER_APP, type Task } from '#contracts';
import { Failure } from '../failure.ts';
import { taskPage } from '../farm/task-page.ts';
import { aborted } from '../interrupt.ts';
import { followBatch, submitBatch } from './batch.ts';
import { BatchResults, detailsOf, type Link } from './farm-results.ts';
import type { Job } from './jobs.ts';
import { Obstacle } from './obstacle.ts';
import { Patience } from './patience.ts';
import { prepare } from './prepare.ts';
import type { Watcher } from './progress.ts';
import { blankOf, type Outcome, resultOf, type RunRequest } from './result.ts';
import { TaskTracker } from './task-tracker.ts';

/** GitHub sends a second signal 7.5 s after it cancels a job, and the files have to be written by then. */
const WIND_DOWN_MS = 5000;
const TASK_ASK_MS = 5000;

interface Ends {
  /** Cancels the batch, and waits a few seconds for it to end. */
  cancel?: AbortSignal;
  /** Stops waiting, and leaves the batch to run. */
  leave?: AbortSignal;
  /** How long the farm may be away. */
  patienceMs?: number;
}

type Ending = Omit<Outcome, 'started_at'>;

/** Submits the jobs as one batch, and follows it to its verdict. */
export async function runOnFarm(
  client: FarmClient,
  jobs: Job[],
  request: RunRequest,
  watcher: Watcher,
  { cancel = new AbortController().signal, leave, patienceMs: ms }: Ends,
): Promise<Outcome> {
  const startedAt = new Date().toISOString();
  const done = new AbortController();
  const signal = AbortSignal.any([done.signal, ...(leave ? [leave] : [])]);
  const tell = (message: string): void => watcher.note(message);
  const late = new Failure('setup', 'It was cancelled, and the farm has not confirmed that');
  void aborted(cancel).then(() => setTimeout(() => done.abort(late), WIND_DOWN_MS).unref());
  const tracker = new TaskTracker(watcher);
  // A caller that the stream refuses is refused by the next call too.
  client.follow((event) => tracker.hear(event), signal).catch(() => tracker.hear({ type: 'disconnected' }));
  const patience = new Patience({ tell, ms, signal });
  let me: Promise<Identity> | undefined;
  const taskUrl = async (id: string): Promise<string> =>
    taskPage(client, await (me ??= patience.ask(() => client.me())), id);
  const link = { client, watcher, tracker, patience, taskUrl };
  try {
    const early = new Patience({ tell, ms, signal: AbortSignal.any([signal, cancel]) });
    const plan = await prepare({ ...link, patience: early }, jobs, request);
    await early.ask(() => tracker.listening);
    const [goal] = jobs;
    const ending =
      goal && request.alone
        ? runTask(link, goal, plan, request.alone.interactive, cancel)
        : runBatch(link, jobs, plan, cancel);
    const outcome = { ...(await ending), started_at: startedAt };
    leave?.throwIfAborted();
    return outcome;
  } catch (error) {
    if (!cancel.aborted) throw error;
    const reason = error === late ? late.message : 'It was cancelled before it was submitted';
    return {
      results: jobs.map((job) => blankOf(job, reason)),
      reason,
      cutShort: true,
      started_at: startedAt,
    };
  } finally {
    done.abort();
  }
}

async function runBatch(link: Link, jobs: Job[], plan: BatchRequest, cancel: AbortSignal): Promise<Ending> {
  const { client, patience, watcher } = link;
  const { batches } = client;
  const filter = { request_id: plan.request_id };
  const [earlier] = filter.request_id ? (await patience.ask(() => batches.list(filter))).batches : [];
  // A CI job that is tried again may have a new id, which is no change to what it asks for.
  const trigger = earlier ? earlier.options.trigger : plan.trigger;
  let batch = await submitBatch(batches, { ...plan, trigger, start: true }, patience, cancel);
  if (earlier) watcher.note(`This request id already names batch ${earlier.number}, so nothing runs again`);
  const { id, number } = batch;
  watcher.standing(batch);
  const results = new BatchResults(link, batch, jobs);
  const obstacle = new Obstacle(link, ({ batch: of }) => of?.id === id);
  const cancelling = aborted(cancel).then(() => {
    watcher.note(`Cancelling batch ${number}`);
    return patience.ask(() => batches.cancel(id));
  });
  cancelling.catch(() => undefined);
  try {
    batch = await followBatch(batches, batch, patience, (now) => {
      watcher.standing((batch = now));
      results.catchUp(now);
      if (now.running === 0) obstacle.look();
    });
    await results.readAll();
  } catch (error) {
    // What has been seen is still worth reporting.
    const remedy = batch.final
      ? `"tapfarm batches show ${number}" has its results`
      : `Batch ${number} may still run: "tapfarm batches ${cancel.aborted ? 'cancel' : 'wait'} ${number}"`;
    const reason = `${(error as Error).message}. ${remedy}`;
    const known = results.all;
    const unread = jobs.map((job) => ({ ...blankOf(job), ...resultOf('pending') }));
    return { results: known.length > 0 ? known : unread, batch, reason, cutShort: true };
  }
  const { all } = results;
  // As for a lone task, a run that the farm refuses whole is a mistake of usage.
  const mistake = [NO_MODEL, OTHER_APP].find((words) =>
    all.every(({ tasks, reason }) => tasks?.length === 0 && reason.includes(words)),
  );
  if (mistake) throw new Failure('usage', all[0]?.reason ?? mistake);
  return { results: all, batch, reason: whyEarly(batch), cutShort: batch.status !== 'finished' };
}

function whyEarly({ status, reason, number, options }: Batch): string | undefined {
  if (status !== 'paused') return reason ?? undefined;
  const cap = options.max_cost === undefined ? '' : ' --max-cost AMOUNT';
  return `${reason}. Batch ${number} is paused: "tapfarm batches continue ${number}${cap} --wait" goes on`;
}

/** Unlike an item of a batch, a task of its own can wait for whoever is watching it. */
async function runTask(
  link: Link,
  job: Job,
  { settings, build_id: buildId, request_id: given }: BatchRequest,
  interactive: boolean,
  cancel: AbortSignal,
): Promise<Ending> {
  const { client, patience, watcher, tracker } = link;
  const request = {
    ...settings,
    case: job.case,
    build_id: buildId,
    interactive,
    request_id: given ?? randomUUID(),
  };
  const [earlier] = given ? (await patience.ask(() => client.tasks({ request_id: given }))).tasks : [];
  let task: Task = await patience.ask(() => client.submit(request));
  if (earlier) watcher.note(`This request id already names task ${earlier.number}, so nothing runs again`);
  const { id } = task;
  tracker.claim({ titleOf: (each) => (each.id === id ? each.name : undefined), ended: () => undefined });
  aborted(cancel)
    .then(() => patience.ask(() => client.cancel(id)))
    .catch(() => undefined);
  const obstacle = new Obstacle(link, (each) => each.id === id);
  while (task.verdict === null) {
    if (task.status === 'queued') obstacle.look();
    task = await patience.ask(() => client.task(id, { wait_ms: TASK_ASK_MS }));
  }
  const result = {
    ...blankOf(job, task.reason ?? ''),
    ...(await detailsOf(link, id)),
    ...resultOf(task.verdict),
  };
  watcher.ended(result);
  return { results: [result] };
}
