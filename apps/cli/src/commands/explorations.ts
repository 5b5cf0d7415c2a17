import type { FarmClient } from '#client';
import {
  type Build,
  describeCount,
  type ExplorationFilter,
  type RerunRequest,
  type SaveStretchRequest,
  type Task,
  type Verdict,
  whyNotOneBranch,
} from '#contracts';
import { EXIT, Failure } from '../failure.ts';
import { connect } from '../farm/connect.ts';
import { variablesOf } from '../pairs.ts';
import { type BuildChoice, chosenBuild } from '../run/chosen-build.ts';
import { plain, printJson, printTable } from '../terminal.ts';
import { batchLine, endingLine, historyLines, previewLines, savedLines } from './explore-lines.ts';

interface Json {
  json?: boolean;
}

export const WAIT = { wait_ms: 60_000 };

export function exitCodeOf(verdict: Verdict | null): number {
  return verdict === 'passed' || verdict === 'failed' ? EXIT[verdict] : EXIT.undecided;
}

export async function verdictOf(client: FarmClient, task: Task): Promise<Task> {
  while (task.verdict === null) task = await client.task(task.id, WAIT);
  return task;
}

function print(json: boolean | undefined, value: unknown, lines: string[]): void {
  if (json) printJson(value);
  else console.log(lines.join('\n'));
}

export async function list({ json, ...filter }: ExplorationFilter & Json): Promise<void> {
  const page = await connect().explorations.list(filter);
  if (json) return printJson(page);
  const { explorations, next_before: next } = page;
  if (explorations.length === 0)
    return console.log(
      Object.keys(filter).length > 0
        ? 'No exploration fits.'
        : 'No explorations yet. "tapfarm explore" starts one.',
    );
  printTable(
    ['NUMBER', 'STATE', 'DEVICE', 'ENTRIES', 'STARTED', 'BY', 'NAME'],
    explorations.map((each) => [
      each.number,
      each.state,
      each.device.serial,
      each.entry_count,
      new Date(each.created_at).toLocaleString(),
      each.holder,
      each.name ?? each.goal?.name ?? null,
    ]),
  );
  if (next !== null) console.log(`For older ones, add --before ${next}.`);
}

export async function show(name: string, { json }: Json): Promise<void> {
  const { explorations } = connect();
  const [detail, entries] = [await explorations.get(name), await explorations.allEntries(name)];
  const { number, device, holder, state, reason } = detail;
  print(json, { ...detail, entries }, [
    plain(`Exploration ${number}${detail.name === null ? '' : `: ${detail.name}`}`),
    plain(
      `On ${device.serial}, by ${holder}. It ${state === 'ended' ? 'has' : 'is'} ${state}. ${reason ?? ''}`,
    ).trimEnd(),
    ...historyLines(detail, entries),
  ]);
}

export async function save(
  name: string,
  { json, dryRun, basedOn, ...request }: SaveStretchRequest & Json & { dryRun?: boolean; basedOn?: number },
): Promise<void> {
  const { explorations } = connect();
  if (dryRun) {
    const { from, to, exact } = request;
    const preview = await explorations.preview(name, { from, to, exact, name: request.name });
    return print(json, preview, previewLines(preview));
  }
  const saved = await explorations.save(name, { ...request, based_on: basedOn });
  print(json, saved, savedLines(saved));
}

/**
 * An APK is given for the branch that its run will be on: that of the case that is named, or else of the last one
 * saved and not archived, or with `all`, of every such one. Where there is no one branch, it is not sent.
 */
async function buildFor(
  client: FarmClient,
  name: string,
  choice: BuildChoice & { case?: string; all?: boolean },
): Promise<Build | undefined> {
  if (!choice.apk) return chosenBuild(client, choice);
  // By a version, since a case that only a branch has lacks a head on the main line.
  const wanted = choice.case === undefined ? undefined : await client.case(choice.case, { version: 1 });
  const { number, saved } = await client.explorations.get(name);
  const cases = saved
    .map((each) => each.case)
    .filter(({ id, archived }) => (wanted ? id === wanted.id : !archived));
  const last = cases.at(-1);
  if (!last)
    throw new Failure(
      'usage',
      `Exploration ${number} has not saved ${wanted ? `case ${wanted.number}` : 'a case'}. Save a stretch first`,
    );
  const mixed = choice.all ? whyNotOneBranch(cases) : undefined;
  if (mixed !== undefined) throw new Failure('usage', mixed);
  return chosenBuild(client, choice, last.branch);
}

export async function rerun(
  name: string,
  mode: RerunRequest['mode'],
  options: Json & BuildChoice & { case?: string; device?: string; var?: string[] },
): Promise<void> {
  const [client, variables] = [connect(), variablesOf(options.var ?? [])];
  const build = await buildFor(client, name, options);
  const submitted = await client.explorations.rerun(name, {
    mode,
    case: options.case,
    device: options.device === undefined ? undefined : { id: options.device },
    variables,
    build_id: build?.id,
  });
  if (!options.json) console.log(`Task ${submitted.number} runs it, once a device is free.`);
  const task = await verdictOf(client, submitted);
  print(options.json, task, [endingLine(task)]);
  process.exitCode = exitCodeOf(task.verdict);
}

export async function batch(name: string, options: Json & BuildChoice & { name?: string }): Promise<void> {
  const client = connect();
  const build = await buildFor(client, name, { ...options, all: true });
  const draft = await client.explorations.gather(name, { name: options.name, build_id: build?.id });
  print(options.json, draft, [batchLine(draft)]);
}

export async function end(name: string, { json }: Json): Promise<void> {
  const client = connect();
  const { id, number, state, device } = await client.explorations.get(name);
  if (state !== 'ended') await client.release(id);
  print(json, { id, number, state: 'ended' }, [
    plain(`Exploration ${number} has ended, and let go of ${device.serial}.`),
  ]);
}

export async function remove(name: string, { json, yes }: Json & { yes?: boolean }): Promise<void> {
  const deletion = await connect().explorations.delete(name, { dry_run: !yes });
  const { deleted, refusal, entries, goals, kept_cases: cases, kept_reruns: reruns } = deletion;
  const gone = `${describeCount(entries, 'entry', 'entries')} and ${describeCount(goals, "goal's trace", "goals' traces")}`;
  const kept = `${describeCount(cases.length, 'saved case')}${cases.length > 0 ? ` (${cases.join(', ')})` : ''} and ${describeCount(reruns, 'rerun')}`;
  const lines = [
    deleted ? `Deleted ${gone}. Kept ${kept}.` : `It would delete ${gone}, and keep ${kept}.`,
    deleted ? undefined : (refusal ?? 'Add --yes to delete it.'),
  ];
  print(
    json,
    deletion,
    lines.flatMap((line) => (line ? plain(line) : [])),
  );
}
