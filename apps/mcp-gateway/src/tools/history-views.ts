import type { FarmClient } from '#client';
import {
  clip,
  describeCount,
  describeDuration,
  describeRate,
  type Figures,
  type HistoryScope,
} from '#contracts';
import type { Answer, Facts } from '../answer.ts';
import { REASON_CHARACTERS } from '../views.ts';

// What the tasks of a scope add up to.

export async function causes(farm: FarmClient, scope: HistoryScope, limit: number): Promise<Answer> {
  const {
    since,
    until,
    failures,
    cause_count: count,
    causes: groups,
  } = await farm.history.causes({ ...scope, limit });
  const rows = groups.map((group) => ({
    cause: group.key,
    title: clip(group.title, REASON_CHARACTERS),
    verdict: group.verdict,
    count: group.count,
    cases: group.cases.map(({ number }) => number),
    trace_ids: group.samples.map(({ number }) => number),
    first_at: group.first_at,
    last_at: group.last_at,
  }));
  return {
    summary: `${describeCount(failures, 'failure')} with ${describeCount(count, 'cause')}, the commonest first${count > rows.length ? '. For more, raise limit' : ''}`,
    facts: { since, until, causes: rows },
  };
}

export async function flaky(farm: FarmClient, scope: HistoryScope, limit: number): Promise<Answer> {
  const { cases, ...range } = await farm.history.flaky({ ...scope, limit });
  const rows = cases.map(({ number, name, flakes, runs, quarantined, last_task: last }) => ({
    case: number,
    name,
    flakes,
    runs,
    quarantined: quarantined || undefined,
    trace_id: last,
  }));
  return {
    summary: `${describeCount(rows.length, 'case')} that both failed and passed with nothing changed, most often first`,
    facts: { ...range, cases: rows },
  };
}

function figureFacts({
  passed,
  failed,
  inconclusive,
  blocked,
  pass_rate: rate,
  mean_duration_ms: ms,
  cost,
  unpriced_calls: unpriced,
}: Figures): Facts {
  return {
    pass_rate: rate === null ? null : describeRate(rate),
    passed,
    failed,
    inconclusive,
    blocked,
    mean_pass: ms === null ? null : describeDuration(ms),
    cost,
    unpriced_calls: unpriced || undefined,
  };
}

export async function trend(
  farm: FarmClient,
  scope: HistoryScope,
  by: 'day' | 'week' | undefined,
): Promise<Answer> {
  const { total, periods, by: period, ...range } = await farm.history.trend({ ...scope, by });
  const rows = periods
    .filter(({ tasks }) => tasks > 0)
    .map((each) => ({ start: each.start, ...figureFacts(each) }));
  return {
    summary: `${describeCount(total.results, 'result')}, by each ${period} that has any. The pass rate leaves out what was blocked`,
    facts: { ...range, total: figureFacts(total), periods: rows },
  };
}
