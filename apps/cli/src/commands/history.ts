import { DateTime } from 'luxon';
import {
  type Causes,
  describeCount,
  describeDuration,
  type Figures,
  HistoryScope,
  type RankingFilter,
  type TrendFilter,
  describeRate,
} from '#contracts';
import { Failure } from '../failure.ts';
import { connect } from '../farm/connect.ts';
import { localZone } from '../local-zone.ts';
import { paint, plain, printJson, printTable } from '../terminal.ts';

/** A filter as its options give it. */
export type ScopeOptions<Filter> = Omit<Filter, 'time_zone'> & { timeZone?: string; json?: boolean };

/** Days are this machine's, and "7d" is today with the six days before it. */
export function scopeOf<Filter extends HistoryScope>(options: ScopeOptions<Filter>): Filter {
  const {
    json: _json,
    timeZone: zone = localZone() ?? 'UTC',
    ...rest
  } = options as ScopeOptions<HistoryScope>;
  const days = /^([1-9]\d{0,3})d$/.exec(rest.since ?? '')?.[1];
  if (days === undefined && !HistoryScope.shape.since.safeParse(rest.since).success)
    throw new Failure(
      'usage',
      '--since: Use a number of days such as 7d, a date such as 2027-01-31, or a time such as 2027-01-31T09:00:00+08:00',
    );
  const since =
    days &&
    DateTime.now()
      .setZone(zone)
      .minus({ days: Number(days) - 1 })
      .toISODate();
  return {
    ...rest,
    since: days === undefined ? rest.since : (since ?? undefined),
    batch: rest.batch?.replace(/^#/, ''),
    time_zone: zone,
  } as Filter;
}

/** A mistyped folder must not pass for one where nothing ran, or nothing failed. */
async function requireFolder({ folder }: { folder?: string }): Promise<void> {
  if (!folder) return;
  for (const archived of [false, true])
    if ((await connect().cases({ folder, archived, limit: 1 })).cases.length > 0) return;
  throw new Failure(
    'usage',
    `There is no folder "${folder}". "tapfarm cases" lists the cases with their folders`,
  );
}

function cellsOf(figures: Figures): (string | number | null)[] {
  const { pass_rate: rate, mean_duration_ms: ms, cost, unpriced_calls: unpriced } = figures;
  return [
    rate === null ? null : describeRate(rate),
    figures.passed,
    figures.failed,
    figures.inconclusive,
    figures.blocked,
    ms === null ? null : describeDuration(ms),
    figures.model_calls,
    cost === null ? null : `${cost.toFixed(4)}${unpriced > 0 ? '+' : ''}`,
  ];
}

export async function trend(options: ScopeOptions<TrendFilter>): Promise<void> {
  await requireFolder(options);
  const found = await connect().history.trend(scopeOf(options));
  if (options.json) return printJson(found);
  const { by, periods, total, time_zone: zone } = found;
  if (total.tasks === 0) return console.log(`No task fits in ${describeCount(periods.length, by)}.`);
  printTable(
    [
      by.toUpperCase(),
      'PASS RATE',
      'PASSED',
      'FAILED',
      'INCONCLUSIVE',
      'BLOCKED',
      'MEAN PASS',
      'MODEL CALLS',
      'COST',
    ],
    [
      ...periods
        .slice(periods.findIndex(({ tasks }) => tasks > 0))
        .map((period) => [period.start, ...cellsOf(period)]),
      ['All', ...cellsOf(total)],
    ],
  );
  console.log(plain(`Days are those of ${zone}. The pass rate leaves out what was blocked.`));
  if (total.unpriced_calls > 0)
    console.log(`Model calls that had no price, and are not in the cost: ${total.unpriced_calls}.`);
  if (total.replayed_steps > 0) {
    const cost = total.saved_cost === null ? '' : `, costing ${total.saved_cost.toFixed(4)}`;
    console.log(
      `Steps in words that ran from kept steps: ${total.replayed_steps}. Model calls that this saved: about ${total.saved_calls}${cost}.`,
    );
  }
}

export async function causes(options: ScopeOptions<RankingFilter>): Promise<void> {
  await requireFolder(options);
  const found = await connect().history.causes(scopeOf(options));
  if (options.json) return printJson(found);
  if (found.causes.length === 0) return console.log(`No failure fits${datesOf(found, options)}.`);
  for (const {
    key,
    count,
    verdict,
    title,
    cases,
    case_count: caseCount,
    samples,
    first_at: first,
    last_at: last,
  } of found.causes) {
    console.log(`${paint('bold', `${count} ${verdict}`)}  ${plain(title || 'No reason was given')}`);
    const named = cases.map(
      (each) => `${each.number} ${each.name}${each.count > 1 ? ` (${each.count})` : ''}`,
    );
    if (caseCount > cases.length) named.push(`${caseCount - cases.length} more`);
    if (named.length > 0) console.log(plain(`  Cases: ${named.join(', ')}`));
    const tasks = samples.length > 0 ? `Tasks: ${samples.map(({ number }) => number).join(', ')}. ` : '';
    console.log(
      paint('dim', `  ${tasks}Seen from ${dayOf(first, options)} to ${dayOf(last, options)}. Cause ${key}\n`),
    );
  }
  const more = found.cause_count > found.causes.length ? ' For more causes, raise --limit.' : '';
  console.log(`Failures${datesOf(found, options)}: ${found.failures}. Causes: ${found.cause_count}.${more}`);
  console.log('"tapfarm tasks --cause KEY" lists the tasks of one.');
}

export async function flaky(options: ScopeOptions<RankingFilter>): Promise<void> {
  await requireFolder(options);
  const found = await connect().history.flaky(scopeOf(options));
  if (options.json) return printJson(found);
  if (found.cases.length === 0) return console.log(`No case has been flaky${datesOf(found, options)}.`);
  printTable(
    ['CASE', 'FLAKES', 'RUNS', 'LAST TASK', 'NAME'],
    found.cases.map(({ number, flakes, runs, last_task: last, name, quarantined }) => [
      number,
      flakes,
      runs,
      last,
      quarantined ? `${name} (quarantined)` : name,
    ]),
  );
}

function dayOf(time: string, { timeZone: zone }: { timeZone?: string }): string {
  return DateTime.fromISO(time, { zone }).toISODate() ?? time;
}

function datesOf(
  { since, until }: Pick<Causes, 'since' | 'until'>,
  options: ScopeOptions<HistoryScope>,
): string {
  const last = new Date(Date.parse(until) - 1).toISOString();
  return options.batch === undefined ? ` from ${dayOf(since, options)} to ${dayOf(last, options)}` : '';
}
