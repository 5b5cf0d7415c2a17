import { type Firing, MAIN_LINE, type Schedule, type ScheduleChange, type StoredBatch } from '#contracts';
import { EXIT, Failure } from '../failure.ts';
import { connect } from '../farm/connect.ts';
import { localZone } from '../local-zone.ts';
import { casesOf, NO_CASES, planOf, type PlanOptions } from '../run/plan.ts';
import { type Output, plain, printJson, printTable } from '../terminal.ts';
import { follow } from './batches.ts';
import { describePlan, warnOfGaps } from './schedules-plan.ts';

interface Options extends PlanOptions, Output {
  cron?: string;
  timeZone?: string;
  app?: string | false;
  overlap?: ScheduleChange['overlap'];
  catchUp?: number;
}

function ownZone(): string {
  const zone = localZone();
  if (zone !== undefined) return zone;
  throw new Failure('usage', "This machine's time zone has no name. Give --time-zone, such as Asia/Shanghai");
}

/** On the schedule's own clock, whatever this machine's says. */
function at(time: string, timeZone: string): string {
  const day = new Date(time).toLocaleDateString('en', { timeZone, weekday: 'short' });
  return `${day} ${new Date(time).toLocaleString('sv', { timeZone })}`;
}

function standing({ outcome, batch }: Firing): string {
  if (!batch) return outcome === 'failed' ? 'could not start' : outcome;
  return `batch ${batch.number} ${batch.status === 'finished' ? batch.verdict : batch.status}`;
}

/** A batch's request as it is kept, for a schedule or a favourite. */
export async function storedPlanOf(options: PlanOptions, base?: StoredBatch): Promise<StoredBatch> {
  const { request_id: _id, start: _start, ...plan } = await planOf(options, base);
  if (!plan.cases && !plan.select) throw new Failure('usage', `${NO_CASES}, or give --from FILE`);
  return plan;
}

function rulesOf({ app, overlap, catchUp, build }: Options): ScheduleChange {
  const newest = app === false || (app === undefined && build !== undefined) ? null : app;
  return { app: newest, overlap, catch_up_ms: catchUp && catchUp * 60_000 };
}

function print(schedule: Schedule, json: boolean | undefined): void {
  if (json) return printJson(schedule);
  const { name, cron, time_zone: zone, app, batch, next, last } = schedule;
  const build = app ? `the newest of ${app} on ${batch.branch ?? MAIN_LINE}` : batch.build_id;
  const lines = [
    `Schedule ${name}: ${cron} in ${zone}${schedule.paused ? ', paused' : ''}.`,
    `Build: ${build ?? 'none is installed. --app ID takes the newest at each firing'}.`,
    `On overlap: ${schedule.overlap}. A missed firing starts up to ${Math.round(schedule.catch_up_ms / 60_000)} min late.`,
    ...describePlan(batch),
    ...(last
      ? [`Last: ${at(last.due_at, zone)}, ${[standing(last), last.reason].filter(Boolean).join('. ')}`]
      : []),
    ...next.map((time, index) => `${index === 0 ? 'Next:' : '     '} ${at(time, zone)}`),
  ];
  for (const line of lines) console.log(plain(line));
}

export async function list({ json }: Output): Promise<void> {
  const all = await connect().schedules.list();
  if (json) return printJson(all);
  if (all.schedules.length === 0) return console.log('No schedules yet. "tapfarm schedules add" makes one.');
  printTable(
    ['CRON', 'ZONE', 'NEXT', 'LAST', 'NAME'],
    all.schedules.map(({ name, cron, time_zone: zone, next: [next], last }) => [
      cron,
      zone,
      next ? at(next, zone) : 'paused',
      last && standing(last),
      name,
    ]),
  );
}

export async function add(name: string, options: Options & { cron: string }): Promise<void> {
  const { cron, timeZone = ownZone(), json } = options;
  const batch = await storedPlanOf(options);
  const schedule = await connect().schedules.create({
    ...rulesOf(options),
    name,
    cron,
    time_zone: timeZone,
    batch,
  });
  print(schedule, json);
  await warnOfGaps(connect(), schedule);
}

export async function edit(name: string, options: Options): Promise<void> {
  const { cron, timeZone, app, json } = options;
  const { schedules } = connect();
  const { batch: old, revision } = await schedules.get(name);
  const { cases, select } = casesOf(options);
  // New cases take the place of the old, and the newest build that of a fixed one.
  const base = {
    ...old,
    ...((cases ?? select) && { cases: undefined, select: undefined }),
    ...(app && { build_id: undefined }),
  };
  const batch = await storedPlanOf(options, base);
  const schedule = await schedules.change(name, {
    ...rulesOf(options),
    cron,
    time_zone: timeZone,
    batch,
    based_on: revision,
  });
  print(schedule, json);
  await warnOfGaps(connect(), schedule);
}

export async function show(name: string, { json }: Output): Promise<void> {
  print(await connect().schedules.get(name), json);
}

export async function pause(name: string, { json }: Output): Promise<void> {
  print(await connect().schedules.pause(name), json);
}

export async function resume(name: string, { json }: Output): Promise<void> {
  print(await connect().schedules.resume(name), json);
}

export async function remove(name: string, { json }: Output): Promise<void> {
  await connect().schedules.delete(name);
  if (json) return printJson({ deleted: name });
  console.log(plain(`Deleted the schedule ${name}.`));
}

export async function history(name: string, { json, before }: Output & { before?: number }): Promise<void> {
  const { schedules } = connect();
  const page = await schedules.firings(name, { before });
  if (json) return printJson(page);
  if (page.firings.length === 0) return console.log('It has not fired yet.');
  const { time_zone: zone } = await schedules.get(name);
  printTable(
    [`DUE (${zone})`, 'BY', 'OUTCOME', 'REASON'],
    page.firings.map((firing) => [
      at(firing.due_at, zone),
      firing.by ?? 'cron',
      standing(firing),
      firing.reason,
    ]),
  );
  if (page.next_before !== null) console.log(`For older ones, add --before ${page.next_before}.`);
}

export async function run(
  name: string,
  options: Output & { requestId?: string; wait?: boolean },
): Promise<void> {
  const client = connect();
  const firing = await client.schedules.run(name, { request_id: options.requestId });
  const { batch, reason } = firing;
  if (batch && options.wait) return follow(client, await client.batches.get(batch.id), options);
  if (!batch) process.exitCode = EXIT.undecided;
  if (options.json) return printJson(firing);
  console.log(plain(`Schedule ${name}: ${[standing(firing), reason].filter(Boolean).join('. ')}.`));
}

export async function preview(
  cron: string,
  options: Output & { timeZone?: string; count?: number },
): Promise<void> {
  const { timeZone = ownZone(), count, json } = options;
  const times = await connect().schedules.preview({ cron, time_zone: timeZone, count });
  if (json) return printJson(times);
  for (const time of times.next) console.log(`${at(time, timeZone)} ${timeZone}`);
}
