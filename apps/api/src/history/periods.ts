import { DateTime } from 'luxon';
import { HISTORY_DAYS, MAX_PERIODS } from '#contracts';
import { invalid } from '../http/api-error.ts';
import type { Range } from '../http/range.ts';

/** What is left open is closed: at the end of today, and a month of whole days before the end. */
export function recent({ since, until }: Range, zone: string = 'UTC'): Required<Range> {
  const now = DateTime.now().setZone(zone);
  const end = until ?? (since && since > now ? since : now).plus({ days: 1 }).startOf('day');
  return { since: since ?? end.minus({ days: HISTORY_DAYS }).startOf('day'), until: end };
}

/** Where each day or week of the range starts. Some have 23 or 25 hours, and some no midnight. */
export function periodsOf({ since, until }: Required<Range>, by: 'day' | 'week'): DateTime[] {
  const starts: DateTime[] = [];
  const after = (start: DateTime): DateTime => {
    const next = start.plus({ [by]: 1 });
    return next.hour === 0 ? next : next.startOf(by);
  };
  for (let start = since.startOf(by); start < until; start = after(start)) {
    if (starts.push(start) > MAX_PERIODS) {
      const remedy = by === 'day' ? 'Go by week, or shorten it' : 'Shorten it';
      throw invalid([
        { path: ['since'], message: `A trend can span at most ${MAX_PERIODS} ${by}s. ${remedy}` },
      ]);
    }
  }
  return starts;
}

export function toRange({ since, until }: Required<Range>): { since: string; until: string } {
  return { since: since.toJSDate().toISOString(), until: until.toJSDate().toISOString() };
}
