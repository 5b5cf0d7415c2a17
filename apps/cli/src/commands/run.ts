import { type DriverName, Limits, Slug, VariableName, type Variables, Autopilot } from '#contracts';
import { describeFileProblem, readApk, readFlows } from '#importers';
import { Failure } from '../failure.ts';
import { connect } from '../farm/connect.ts';
import { interruption } from '../interrupt.ts';
import { settingsOf } from '../pairs.ts';
import { flowOfGoal, isGoal } from '../run/goal.ts';
import { Progress, SILENCE } from '../run/progress.ts';
import { type CaseResult, exitCodeOf, type RunRequest, tally } from '../run/result.ts';
import { printJson } from '../terminal.ts';

interface RunOptions {
  apk?: string;
  device?: string;
  pool?: string;
  var?: string[];
  limit?: string[];
  app?: string;
  mode?: 'flash' | 'pro';
  model?: string;
  autopilot?: string[];
  local?: boolean;
  driver?: DriverName;
  evidence?: string;
  json?: boolean;
}

export async function run(paths: string[], options: RunOptions): Promise<void> {
  const { local, driver, evidence, device, pool, json } = options;
  if (!local && (driver ?? evidence) !== undefined) {
    throw new Failure(
      'usage',
      '--driver and --evidence go with --local. On a farm, "tapfarm devices enrol" sets the driver',
    );
  }
  if (pool !== undefined && !Slug.safeParse(pool).success)
    throw new Failure('usage', `"${pool}" cannot be the name of a pool`);
  // Everything that can be wrong with the input is found before any device is touched.
  const variables = variablesOf(options.var ?? []);
  const limits = options.limit && settingsOf('--limit', Limits, options.limit);
  const { mode, model, app } = options;
  const pairs = [
    ...(options.autopilot ?? []),
    ...Object.entries({ mode, model }).flatMap(([name, value]) => (value ? `${name}=${value}` : [])),
  ];
  const autopilot = pairs.length > 0 ? settingsOf('--autopilot', Autopilot, pairs) : undefined;
  const goals = paths.filter(isGoal);
  if (goals.length > 0 && paths.length > 1)
    throw new Failure('usage', `There is no file or folder "${goals[0]}". If it is a goal, give it alone`);
  if (app !== undefined && goals.length === 0)
    throw new Failure('usage', '--app goes with a goal. A flow file names its own');
  const flows = goals.length > 0 ? goals.map((goal) => flowOfGoal(goal, app)) : await readFlows(paths);
  const apk = options.apk === undefined ? undefined : { ...(await readApk(options.apk)), path: options.apk };
  const request: RunRequest = {
    variables,
    apk,
    device,
    pool,
    limits,
    autopilot,
    interactive: process.stdout.isTTY && !json,
  };

  const progress = json ? undefined : new Progress(flows.length);
  for (const note of flows.flatMap(({ notes }) => notes))
    (progress ?? SILENCE).note(describeFileProblem(note));
  const cancel = interruption();
  let results: CaseResult[];
  if (local) {
    const { runLocally } = await import('../run/locally.ts');
    results = await runLocally(flows, { ...request, driver, evidence }, progress ?? SILENCE, cancel);
  } else {
    const { runOnFarm } = await import('../run/on-farm.ts');
    results = await runOnFarm(connect(), flows, request, progress ?? SILENCE, { cancel });
  }
  process.exitCode = exitCodeOf(results);
  if (progress) progress.summarise(results);
  else printJson({ ...tally(results), tasks: results });
}

function variablesOf(pairs: string[]): Variables {
  return Object.fromEntries(
    pairs.map((pair) => {
      const name = pair.slice(0, Math.max(0, pair.indexOf('=')));
      if (!VariableName.safeParse(name).success)
        throw new Failure('usage', `--var takes NAME=VALUE, not "${pair}"`);
      return [name, pair.slice(name.length + 1)];
    }),
  );
}
