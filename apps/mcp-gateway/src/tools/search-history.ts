import { DateTime } from 'luxon';
import { z } from 'zod';
import { describeCount, type TaskFilter, TaskStatus, TimeZone, Verdict } from '#contracts';
import { checked, numbered, paging, text } from '../fields.ts';
import { Refusal } from '../refusal.ts';
import { action, tool } from '../tool.ts';
import { REASON_CHARACTERS, taskFacts } from '../views.ts';
import { causes, flaky, trend } from './history-views.ts';

const DAYS_AGO = new Map([
  ['today', 0],
  ['yesterday', 1],
]);

/** The fields that only some views take. */
const OWN_FIELDS: ['query' | 'status' | 'only' | 'cause' | 'offset' | 'limit' | 'by', string[]][] = [
  ['query', ['tasks']],
  ['status', ['tasks']],
  ['only', ['tasks']],
  ['cause', ['tasks']],
  ['offset', ['tasks']],
  ['limit', ['tasks', 'causes', 'flaky']],
  ['by', ['trend']],
];

/** A model often does not know today's date. */
function dayOf(given: string | undefined, zone: string): string | undefined {
  const days = DAYS_AGO.get(given?.toLowerCase() ?? '');
  return days === undefined ? given : (DateTime.now().setZone(zone).minus({ days }).toISODate() ?? given);
}

export const searchHistory = tool(
  {
    name: 'mobile_search_history',
    description:
      'Search past tasks, newest first, with their verdicts and reasons. view sums them up instead, by default over 30 days: failures by cause, flaky cases, or the trend of the pass rate. Runs nothing.',
    effect: 'reads',
  },
  action(
    {
      view: z.enum(['tasks', 'causes', 'flaky', 'trend']).optional(),
      query: text.optional().describe('In the name, steps or reason'),
      status: z.enum([...Verdict.options, ...TaskStatus.options]).optional(),
      only: z.enum(['healed', 'stuck']).optional().describe('stuck: a recorded step could not be placed'),
      cause: text.optional().describe('From the view causes'),
      by: z.enum(['day', 'week']).optional().describe('For the view trend'),
      since: text.optional().describe('ISO date or time, today or yesterday'),
      until: text.optional().describe('Likewise; a date is included'),
      time_zone: text.optional(),
      batch_id: numbered.optional(),
      case: text.optional(),
      device: text.optional(),
      ...paging,
    },
    async (args, { farm, local }) => {
      const {
        view = 'tasks',
        query,
        status,
        only,
        cause,
        by,
        since,
        until,
        batch_id: batch,
        offset,
        limit = 10,
        ...rest
      } = args;
      const stray = OWN_FIELDS.find(([field, views]) => args[field] !== undefined && !views.includes(view));
      if (stray) throw new Refusal(`${stray[0]} has no effect on the view ${view}`);
      const zone = checked(TimeZone, rest.time_zone ?? local?.timeZone ?? 'UTC', 'time_zone');
      const days = { since: dayOf(since, zone), until: dayOf(until, zone), time_zone: zone };
      const scope = { ...rest, ...days, batch };
      if (view === 'causes') return causes(farm, scope, limit);
      if (view === 'flaky') return flaky(farm, scope, limit);
      if (view === 'trend') return trend(farm, scope, by);

      const state = { verdict: Verdict.safeParse(status).data, status: TaskStatus.safeParse(status).data };
      const filter: TaskFilter = {
        ...scope,
        ...state,
        ...(only && { [only]: true }),
        text: query,
        cause,
        before: offset || undefined,
        limit,
      };
      const { tasks, next_before: next } = await farm.tasks(filter);
      const span =
        (since ?? until) === undefined
          ? ''
          : `, from ${days.since ?? 'the start'} to ${days.until ?? 'now'} (${zone})`;
      return {
        summary: `${next === null ? '' : 'The newest '}${describeCount(tasks.length, 'task')}${span}`,
        facts: { tasks: tasks.map((task) => taskFacts(task, REASON_CHARACTERS)), next_offset: next },
      };
    },
  ),
);
