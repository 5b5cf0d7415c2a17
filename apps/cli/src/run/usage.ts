import { Branch, type DriverName, Slug, VersionNumber, RequestId } from '#contracts';
import { Failure } from '../failure.ts';
import { isGoal } from './goal.ts';
import type { PlanOptions } from './plan.ts';
import type { ReportFiles } from './report-files.ts';
import { isSheet } from './sheet.ts';

export interface RunOptions extends PlanOptions, ReportFiles {
  saveKept?: boolean;
  plugins?: string;
  apk?: string[];
  commit?: string;
  app?: string;
  autopilot?: string[];
  import?: string[];
  patience?: number;
  requestId?: string;
  local?: boolean;
  driver?: DriverName;
  evidence?: string;
  json?: boolean;
}

const OF_LIBRARY = ['case', 'folder', 'tag', 'withoutTag', 'sheet', 'all', 'from'] as const;
// oxfmt-ignore
const OF_BATCH = ['name', 'matrix', 'retries', 'triage', 'stopOnFailure', 'maxCost', 'priority', 'supersede'] as const;

/** The first of these options that is given, as it is typed. */
function firstOf(options: RunOptions, names: readonly (keyof RunOptions)[]): string | undefined {
  const name = names.find((each) => options[each] !== undefined);
  return name && `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

export function needsBatch(options: RunOptions): boolean {
  return firstOf(options, OF_BATCH) !== undefined;
}

function isNoCase(typed: string): boolean {
  const [, name = typed, digits] = /^(.+)@(\d+)$/.exec(typed) ?? [];
  return !/\S/.test(name) || (digits !== undefined && !VersionNumber.safeParse(Number(digits)).success);
}

/** Refuses what does not go together, so that no option is ever ignored. */
export function checkUsage(paths: string[], options: RunOptions): { goal?: string; sheet?: string } {
  const { branch, pool, app, local, saveKept, apk } = options;
  const sheet = paths.find(isSheet);
  const goal = sheet === undefined ? paths.find(isGoal) : undefined;
  const saved = firstOf(options, OF_LIBRARY);
  // Tags and folders can narrow a sheet.
  const rival = sheet === undefined ? saved : firstOf(options, ['case', 'sheet', 'all', 'from']);
  const ofFarm = firstOf(options, [...OF_BATCH, 'build', 'tape', 'patience', 'requestId']);
  const badCase = options.case?.find(isNoCase);
  const mistakes: [unknown, string][] = [
    [
      !local && (options.driver ?? options.evidence) !== undefined,
      '--driver and --evidence go with --local. On a farm, "tapfarm devices enrol" sets the driver',
    ],
    [
      !local && options.plugins !== undefined,
      '--plugins goes with --local. On a farm, "tapfarm up" or "tapfarm agent" takes it, and --grant lets a case use one',
    ],
    [pool !== undefined && !Slug.safeParse(pool).success, `"${pool}" cannot be the name of a pool`],
    [
      !saved && paths.length === 0,
      'Give flow files, folders of them, a spreadsheet, "a goal", --case, --tag or --folder',
    ],
    [rival && paths.length > 0, `${rival} chooses among saved cases, and takes the place of paths`],
    [saved && local, `${saved} needs the farm. "tapfarm cases export" gives a file to run with --local`],
    [sheet && local, 'A spreadsheet needs the farm. "tapfarm import --out" gives files to run with --local'],
    [ofFarm && local, `${ofFarm} needs the farm, and does not go with --local`],
    [badCase !== undefined, `--case takes NUMBER or NUMBER@VERSION, not "${badCase}"`],
    [sheet && paths.length > 1, 'Run a spreadsheet by itself, one at a time'],
    [options.import && !sheet, '--import goes with a spreadsheet, such as cases.xlsx or cases.csv'],
    [goal && paths.length > 1, `There is no file or folder "${goal}". If it is a goal, give it alone`],
    [goal && options.retries, 'A goal is never started twice. Put it in a flow file to give it --retries'],
    [
      app !== undefined && !goal && !sheet,
      '--app goes with a goal or a spreadsheet. A flow file names its own',
    ],
    [!RequestId.optional().safeParse(options.requestId).success, '--request-id takes 1 to 200 characters'],
    [options.commit !== undefined && !apk, '--commit goes with --apk'],
    [options.build !== undefined && apk, 'Give --apk or --build, and only one'],
    [saveKept && (goal ?? saved ?? sheet), '--save-kept goes with flow files, which it writes into'],
    [branch !== undefined && !Branch.safeParse(branch).success, `"${branch}" cannot be the name of a branch`],
  ];
  const [, mistake] = mistakes.find(([made]) => made) ?? [];
  if (mistake) throw new Failure('usage', mistake);
  return { goal, sheet };
}
