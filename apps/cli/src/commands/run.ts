import { basename, resolve } from 'node:path';
import { Autopilot, type BatchRequest, clip, digest, exitCodeOf, rowsOf } from '#contracts';
import { describeFileProblem } from '#importers';
import { EXIT } from '../failure.ts';
import { connect } from '../farm/connect.ts';
import { cancellation, interruption } from '../interrupt.ts';
import { settingsOf } from '../pairs.ts';
import { onLine, openBuild } from '../run/build.ts';
import { ciJob } from '../run/ci-job.ts';
import { flowOfGoal } from '../run/goal.ts';
import { doubtsOf, type Job, jobsOfFiles, lineOfCheckout, lineOfFiles } from '../run/jobs.ts';
import { planOf } from '../run/plan.ts';
import { Progress, SILENCE, type Watcher } from '../run/progress.ts';
import { clearReports, writeReports } from '../run/report-files.ts';
import { type CaseResult, type Outcome, type RunRequest, tally } from '../run/result.ts';
import { openSheet } from '../run/sheet.ts';
import { checkUsage, needsBatch, type RunOptions } from '../run/usage.ts';
import { logLine, printJson } from '../terminal.ts';

/** As for a batch of the farm's own schedules. */
const NIGHTLY_PRIORITY = -10;

export async function run(given: string[], options: RunOptions): Promise<void> {
  const { local, driver, evidence, json, app } = options;
  await clearReports(options);
  // Everything that can be wrong with the input is found before any device is touched.
  // A shell spreads --apk *.apk over the paths.
  const splits = options.apk ? given.filter((path) => /\.apk$/i.test(path)) : [];
  const paths = given.filter((path) => !splits.includes(path));
  const { goal, sheet } = checkUsage(paths, options);
  const plan = await planOf(options);
  const { device, variables = {}, autopilot, ...settings } = plan.settings ?? {};
  const ofFiles = paths.length > 0 && !goal && !sheet;
  const jobs: Job[] = goal ? [flowOfGoal(goal, app)] : ofFiles ? await jobsOfFiles(paths, plan.branch) : [];
  // A request that may be sent again must be the same with or without a terminal.
  const interactive = options.requestId === undefined && !json && process.stdout.isTTY;
  const request: RunRequest = {
    ...settings,
    variables,
    autopilot: options.autopilot
      ? { ...settingsOf('--autopilot', Autopilot, options.autopilot), ...autopilot }
      : autopilot,
    device: device?.id,
    pool: device?.pool,
    sheet: sheet === undefined ? undefined : await openSheet(sheet, options.import ?? [], app),
    apk: options.apk && (await openBuild([...options.apk, ...splits], { ...options, branch: plan.branch })),
    alone: goal && !needsBatch(options) ? { interactive } : undefined,
  };

  const progress = json ? undefined : new Progress(jobs.flatMap((job) => rowsOf(job.case)).length);
  const watcher = progress ?? SILENCE;
  const flows = new Set(jobs.flatMap((job) => [job, ...(job.setups ?? [])]));
  for (const note of [...flows].flatMap(({ notes }) => notes)) watcher.note(describeFileProblem(note));
  for (const doubt of doubtsOf(jobs)) watcher.note(doubt);
  const title = plan.name ?? titleOf(paths, jobs, options);
  let outcome: Outcome;
  try {
    if (local) {
      const { runLocally } = await import('../run/locally.ts');
      outcome = await runLocally(
        jobs,
        { ...request, driver, evidence, config: options.plugins },
        watcher,
        interruption(),
      );
    } else outcome = await onFarm(jobs, { ...request, plan: { ...plan, name: title } }, options, watcher);
  } finally {
    progress?.close();
  }

  const { results, batch, reason } = outcome;
  const sums = tally(outcome);
  process.exitCode = exitCodeOf(sums.verdict);
  for (const fault of await writeReports(options, outcome, title)) {
    logLine(`A report was not written. ${fault}`);
    process.exitCode ||= EXIT.undecided;
  }
  if (options.saveKept) await saveAllKept(results, jobs, watcher);
  if (options.tape) tellTapes(results, watcher);
  if (progress) progress.summarise(outcome);
  else printJson({ ...sums, reason, batch, tasks: results.map((each) => ({ ...each, passed: undefined })) });
  // An upload, or a call that the farm never answers, would keep the process.
  if (outcome.cutShort) process.stdout.write('', () => setTimeout(() => process.exit(), 200).unref());
}

/** What was asked for, which stays the same when a folder gains a file. */
function titleOf(paths: string[], [first, second]: Job[], options: RunOptions): string {
  const { case: cases = [], folder = [], tag = [], from = [] } = options;
  if (first && !second && (first.case.id === undefined || paths[0] === first.file)) return first.case.name;
  const names = paths.map((path) => basename(resolve(path)));
  const words = [...names, cases, folder, tag, from].flat().join(', ');
  return clip(words.replace(/[\s\p{Cc}]+/gu, ' ').trim(), 200) || 'All cases';
}

async function onFarm(
  jobs: Job[],
  request: RunRequest,
  options: RunOptions,
  watcher: Watcher,
): Promise<Outcome> {
  const { plan = {}, apk, sheet } = request;
  const { branch, doubt } =
    jobs.length > 0 ? lineOfFiles(jobs) : await lineOfCheckout(plan.branch, sheet?.file);
  if (doubt) watcher.note(doubt);
  const ci = ciJob(process.env);
  const { name, select, matrix, settings } = plan;
  const whole: BatchRequest = {
    trigger: ci?.trigger,
    // The jobs of a CI matrix have one name, and must not supersede each other.
    group: plan.supersede
      ? digest([ci?.name, name, select, matrix, settings, apk?.app, sheet?.request], 32)
      : undefined,
    priority: ci?.scheduled ? NIGHTLY_PRIORITY : undefined,
    ...plan,
    branch,
    request_id: options.requestId,
  };
  const client = connect();
  // A person would rather hear at once that the farm is not there.
  if (!ci && options.patience === undefined) await client.me();
  const { runOnFarm } = await import('../run/on-farm.ts');
  const patienceMs = options.patience === undefined ? undefined : options.patience * 1000;
  const cancel = cancellation();
  return runOnFarm(client, jobs, { ...request, apk: apk && onLine(apk, branch), plan: whole }, watcher, {
    cancel,
    patienceMs,
  });
}

function tellTapes(results: CaseResult[], watcher: Watcher): void {
  for (const { name, verdict, tasks, task_id: id } of results) {
    const task = tasks?.find((each) => each.id === id)?.number ?? id;
    if (verdict === 'passed')
      watcher.note(`Save what ${name} ran: tapfarm cases save --task ${task} --exact`);
  }
}

/** One after another, since cases may share a file. A file that cannot be written does not hide the verdicts. */
async function saveAllKept(results: CaseResult[], jobs: Job[], watcher: Watcher): Promise<void> {
  const { saveKept } = await import('../run/rewrite-files.ts');
  for (const result of results.filter(({ verdict }) => verdict === 'passed')) {
    try {
      if (!result.passed) throw new Error('The farm did not give them');
      const setups = jobs.find(({ file }) => file === result.file)?.setups ?? [];
      result.saved_to = [];
      for (const { file } of [result, ...setups])
        result.saved_to.push(...(await saveKept(file, result.passed)));
      for (const file of result.saved_to) watcher.note(`Wrote kept steps into ${file}`);
    } catch (error) {
      logLine(`The kept steps of ${result.name} were not saved. ${(error as Error).message}`);
      process.exitCode ||= EXIT.undecided;
    }
  }
}
