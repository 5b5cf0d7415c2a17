import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { FileName, type Task, type TaskFilter, describeUsage, describeInstallation } from '#contracts';
import { Failure } from '../failure.ts';
import { buildLine } from '../farm/builds.ts';
import { connect } from '../farm/connect.ts';
import { taskPage } from '../farm/task-page.ts';
import { type BuildChoice, chosenBuild } from '../run/chosen-build.ts';
import { activityLines, stepLine } from '../run/lines.ts';
import { tellTask, type Waiting } from '../run/tell-task.ts';
import { type Output, plain, printJson, printTable } from '../terminal.ts';
import { onBranch } from './cases-outline.ts';
import { scopeOf, type ScopeOptions } from './history.ts';

function standing({ status, verdict, healed, stuck }: Task): string {
  const marks = [healed && 'healed', stuck && verdict === 'inconclusive' && 'stuck'];
  return [status === 'finished' ? verdict : status, ...marks].filter(Boolean).join(', ');
}

function titleOf({ name, proof, batch }: Task): string {
  if (batch)
    return `${name} (batch ${batch.number}${batch.role === 'first' ? '' : `, ${batch.role.replace('_', ' ')}`})`;
  return proof ? `${name} (proof of ${proof.of === 'shorter' ? 'a shorter way' : 'patches'})` : name;
}

export async function list({
  json,
  ...options
}: ScopeOptions<TaskFilter> & { requestId?: string }): Promise<void> {
  const { requestId, ...filter } = options;
  const page = await connect().tasks({ ...scopeOf<TaskFilter>(filter), request_id: requestId });
  if (json) return printJson(page);
  if (page.tasks.length === 0)
    return console.log(
      Object.keys(options).length > 0 ? 'No task fits.' : 'No tasks yet. "tapfarm run FILE" submits one.',
    );
  printTable(
    ['TASK', 'STATE', 'SUBMITTED', 'DEVICE', 'NAME'],
    page.tasks.map((task) => [
      task.number,
      standing(task),
      new Date(task.created_at).toLocaleString(),
      task.attempts.at(-1)?.device.serial ?? null,
      titleOf(task),
    ]),
  );
  if (page.next_before !== null) console.log(`For older ones, add --before ${page.next_before}.`);
}

export async function show(name: string, { json }: Output): Promise<void> {
  const client = connect();
  const trace = await client.trace((await client.findTask(name)).id);
  if (json) return printJson(trace);
  console.log(plain(`Task ${trace.number}: ${titleOf(trace)}`));
  console.log(plain(taskPage(client, await client.me(), trace.id)));
  const { saved_case: saved } = trace;
  if (saved) console.log(plain(`Case ${saved.number}, version ${saved.version}${onBranch(trace.branch)}`));
  if (trace.build_id) console.log(await buildLine(client, trace.build_id, trace));
  for (const { number, device, steps, install, verdict, reason } of trace.attempts) {
    console.log(plain(`Attempt ${number}, on ${device.host}/${device.serial}`));
    if (install) console.log(plain(describeInstallation(install)));
    for (const step of steps) console.log(stepLine(step));
    if (verdict !== 'passed') for (const line of activityLines(steps)) console.log(plain(line));
    if (number !== trace.attempts.at(-1)?.number) console.log(plain(`It ended ${verdict}: ${reason}`));
  }
  for (const { text, by, taken_at: taken } of trace.guidance)
    console.log(plain(`Guidance from ${by}, ${taken ? 'taken up' : 'not taken up'}: ${text}`));
  const made = trace.healed
    ? (await client.patches.list({ task_id: trace.id, case: saved?.id, limit: 200 })).patches
    : [];
  if (made.length > 0)
    console.log(`Patches: ${made.map(({ number, state }) => `${number} (${state})`).join(', ')}`);
  if (trace.usage.requests > 0) console.log(describeUsage(trace.usage));
  if (trace.review)
    console.log(
      plain(
        `Reviewed by ${trace.review.by}. The run itself ended ${trace.review.earlier_verdict}: ${trace.review.earlier_reason}`,
      ),
    );
  console.log(plain([standing(trace), trace.reason].filter(Boolean).join(': ')));
}

export async function cancel(name: string): Promise<void> {
  const client = connect();
  const { id } = await client.cancel((await client.findTask(name)).id);
  const task = await client.task(id, { wait_ms: 30_000 });
  const state = {
    cancelled: 'is cancelled',
    finished: `had finished already: ${task.verdict}`,
    running: 'is being stopped',
    pausing: 'is being stopped',
    paused: 'is being stopped',
    queued: 'is queued',
  };
  console.log(`Task ${task.number} ${state[task.status]}.`);
}

export async function rerun(
  name: string,
  options: Waiting & BuildChoice & { requestId?: string },
): Promise<void> {
  const client = connect();
  const { id, branch } = await client.findTask(name);
  const build = await chosenBuild(client, options, branch);
  const request = { request_id: options.requestId, build_id: build?.id };
  await tellTask(client, await client.rerun(id, request), options);
}

/** Saves what the last attempt kept. A file of the user's is never replaced. */
export async function files(name: string, { out }: { out?: string }): Promise<void> {
  const client = connect();
  const trace = await client.trace((await client.findTask(name)).id);
  const kept = new Map(
    trace.attempts
      .at(-1)
      ?.steps.flatMap((step) => step.files ?? [])
      .map((file) => [file.name, file]),
  );
  if (kept.size === 0) return console.log(`Task ${trace.number} kept no files.`);
  if (out === undefined)
    return printTable(
      ['BYTES', 'SHA-256', 'NAME'],
      [...kept.values()].map((file) => [file.size, file.sha256, file.name]),
    );

  const paths = [...kept.values()].map((file) => ({ ...file, path: join(out, FileName.parse(file.name)) }));
  const taken = paths.find(({ path }) => existsSync(path));
  if (taken) throw new Failure('usage', `${taken.path} exists. Choose another folder`);
  for (const { path, sha256 } of paths) {
    const content = await (await client.downloadFile(sha256)).bytes();
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content, { flag: 'wx' });
    console.log(plain(path));
  }
}
