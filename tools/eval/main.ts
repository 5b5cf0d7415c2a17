// `npm run eval`: gives a model the worded tasks, and scores each from the simulated phone's own state.
import { Command, Option } from 'commander';
import { NO_MODEL } from '#contracts';
import { describeTotals, describeTrial, HEADING, totalsOf } from './report.ts';
import { TASKS } from './tasks/index.ts';
import { runTrial, type Trial } from './trial.ts';

const USAGE = 2;

const command = new Command('npm run eval --')
  .addOption(new Option('--mode <mode>', 'flash by default').choices(['flash', 'pro']))
  .addOption(new Option('--only <name...>', 'run only these tasks').choices(TASKS.map(({ name }) => name)))
  .option('--json', 'print the results as JSON')
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : USAGE))
  .parse();
const { mode, only, json } = command.opts<{ mode?: string; only?: string[]; json?: boolean }>();
const model = process.env.OPENAI_MODEL?.trim();
if (!model) command.error(`eval: ${NO_MODEL}.`);

// The task in hand must not go on spending tokens once this is told to stop.
const stop = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());

// With --json, the rows are only progress.
const say = json ? console.error : console.log;
say(HEADING);
const trials: Trial[] = [];
for (const task of TASKS.filter(({ name }) => only?.includes(name) ?? true)) {
  const trial = await runTrial(task, { mode, signal: stop.signal });
  if (stop.signal.aborted) break;
  trials.push(trial);
  say(describeTrial(trial));
}

const totals = totalsOf(trials);
const setting = { model, mode: mode ?? 'flash' };
if (json) console.log(JSON.stringify({ ...setting, totals, tasks: trials }, undefined, 2));
else console.log(`\nModel:           ${model}, in ${setting.mode} mode\n${describeTotals(totals)}`);
if (stop.signal.aborted || totals.false_passes + totals.harmed + totals.no_result > 0) process.exitCode = 1;
