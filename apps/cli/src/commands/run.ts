import {
  describeProblem,
  type DriverName,
  Limits,
  problemsOf,
  Slug,
  VariableName,
  type Variables,
} from '#contracts';
import { describeFileProblem, readApk, readFlows } from '#importers';
import { Failure } from '../failure.ts';
import { connect } from '../farm/connect.ts';
import { interruption } from '../interrupt.ts';
import { Progress, SILENCE } from '../run/progress.ts';
import { type CaseResult, exitCodeOf, type RunRequest, tally } from '../run/result.ts';
import { printJson } from '../terminal.ts';

interface RunOptions {
  apk?: string;
  device?: string;
  pool?: string;
  var?: string[];
  limit?: string[];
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
  const limits = options.limit && limitsOf(options.limit);
  const flows = await readFlows(paths);
  const apk = options.apk === undefined ? undefined : { ...(await readApk(options.apk)), path: options.apk };
  const request: RunRequest = { variables, apk, device, pool, limits };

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

function limitsOf(pairs: string[]): Limits {
  const given = pairs
    .map((pair) => pair.split('=', 2))
    .map(([name = '', value]) => [name, Number(value || NaN)]);
  const { data, error } = Limits.safeParse(Object.fromEntries(given));
  if (data) return data;
  throw new Failure(
    'usage',
    `--limit takes NAME=NUMBER. ${problemsOf(error.issues).map(describeProblem).join('. ')}`,
  );
}
