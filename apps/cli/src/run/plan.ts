import { readFile } from 'node:fs/promises';
import {
  type BatchCase,
  type BatchCases,
  BatchRequest,
  describeProblem,
  DeviceSelector,
  Limits,
  problemsOf,
  type Replay,
  type ExecutionTarget,
  mergeGrants,
  overlay,
} from '#contracts';
import { Failure } from '../failure.ts';
import { settingsOf, variablesOf, grantsOf } from '../pairs.ts';

// From a command's options to a batch's request.

export interface Selection {
  case?: string[];
  folder?: string[];
  tag?: string[];
  withoutTag?: string[];
  sheet?: string;
  all?: boolean;
}

export interface PlanOptions extends Selection {
  from?: string;
  name?: string;
  build?: string;
  branch?: string;
  device?: string;
  pool?: string;
  matrix?: string[];
  var?: string[];
  limit?: string[];
  mode?: 'flash' | 'pro';
  model?: string;
  heal: boolean;
  kept?: Replay['kept'];
  video?: boolean;
  tape?: boolean;
  grant?: string[];
  target?: ExecutionTarget;
  retries?: number;
  triage?: boolean;
  stopOnFailure?: boolean;
  maxCost?: number;
  priority?: number;
  supersede?: boolean;
}

export const NO_CASES = 'Say which cases, with --case, --folder, --tag, --sheet or --all';

function savedCase(typed: string): BatchCase {
  const [, name = typed, version] = /^(.+)@(\d+)$/.exec(typed) ?? [];
  return { saved_case: name, version: version === undefined ? undefined : Number(version) };
}

export function casesOf({ case: named, folder, tag, withoutTag, sheet, all }: Selection): BatchCases {
  const selects = folder ?? tag ?? sheet ?? all;
  if (withoutTag && !selects)
    throw new Failure('usage', '--without-tag goes with --folder, --tag, --sheet or --all');
  return {
    cases: named?.map(savedCase),
    select: selects ? { folders: folder, tags: tag, without_tags: withoutTag, sheet } : undefined,
  };
}

function checked(request: unknown, where: string): BatchRequest {
  const { data, error } = BatchRequest.safeParse(request);
  if (error)
    throw new Failure('usage', where + problemsOf(error.issues).slice(0, 20).map(describeProblem).join('. '));
  return data;
}

async function readRequest(file: string): Promise<BatchRequest> {
  const read = readFile(file, 'utf8').then((text): unknown => JSON.parse(text.replace(/^\uFEFF/, '')));
  const json = await read.catch((error: Error) => {
    throw new Failure('usage', `${file} cannot be read as JSON: ${error.message}`);
  });
  return checked(json, `${file}: `);
}

/** The options go over the file that they name, or else over `earlier`. */
export async function planOf(options: PlanOptions, earlier: BatchRequest = {}): Promise<BatchRequest> {
  const { from, device: id, pool, mode, model, heal, kept, video, retries } = options;
  const base = from === undefined ? earlier : await readRequest(from);
  const { cases, select } = casesOf(options);
  const old = base.settings;
  const settings = overlay(old, {
    device: (id ?? pool) === undefined ? undefined : { ...old?.device, id, pool },
    variables: overlay(old?.variables, variablesOf(options.var ?? [])),
    limits: options.limit && settingsOf('--limit', Limits, options.limit, old?.limits),
    autopilot: overlay(old?.autopilot, { mode, model }),
    replay: overlay(old?.replay, { heal: heal ? undefined : false, kept }),
    video,
    tape: options.tape,
    plugins: options.grant && mergeGrants(old?.plugins, grantsOf(options.grant)),
    execution_target: options.target,
    retries,
  });
  const request = overlay<BatchRequest>(base, {
    name: options.name,
    cases: cases && [...(base.cases ?? []), ...cases],
    select,
    build_id: options.build,
    branch: options.branch,
    settings,
    matrix: options.matrix?.map((cell) => settingsOf('--matrix', DeviceSelector, cell.split(','))),
    triage: options.triage,
    on_failure: options.stopOnFailure ? 'stop' : undefined,
    max_cost: options.maxCost,
    priority: options.priority,
    supersede: options.supersede,
  });
  return checked(request, '');
}
