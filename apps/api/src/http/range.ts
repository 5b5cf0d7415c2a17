import { DateTime } from 'luxon';
import type { HistoryScope } from '#contracts';
import { invalid } from './api-error.ts';

/** `until` is not included. */
export interface Range {
  since?: DateTime;
  until?: DateTime;
}

/** The times that a query's dates stand for. */
export function rangeOf({ since, until, time_zone: zone = 'UTC' }: HistoryScope): Range {
  const at = (moment: string): DateTime => DateTime.fromISO(moment, { zone });
  const end = (moment: string): DateTime =>
    moment.includes('T') ? at(moment) : at(moment).plus({ days: 1 }).startOf('day');
  const range = {
    since: since === undefined ? undefined : at(since),
    until: until === undefined ? undefined : end(until),
  };
  if (range.since && range.until && range.until <= range.since)
    throw invalid([{ path: ['until'], message: 'It must come after since' }]);
  return range;
}
