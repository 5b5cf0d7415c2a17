import { CronExpressionParser } from 'cron-parser';
import { DAY_MS } from '#contracts';
import { type ApiError, invalid } from '../http/api-error.ts';

// When a cron fires. It is the parser that BullMQ's job schedulers use.

interface Timing {
  cron: string;
  timeZone: string;
}

const LEAST_GAP_MS = 300_000;
/** A day's worth of firings at the least gap, and the first of the next day. */
const SAMPLE = 289;
const YEAR_MS = 366 * DAY_MS;
/** Started within an hour that daylight saving skips or repeats, the parser would lose a firing or give one twice. */
const RUN_UP_MS = 3 * 3_600_000;

function* timesAfter({ cron, timeZone: tz }: Timing, after: Date): Generator<Date> {
  const currentDate = new Date(after.getTime() - RUN_UP_MS);
  for (const time of CronExpressionParser.parse(cron, { tz, currentDate }))
    if (time.getTime() > after.getTime()) yield time.toDate();
}

export function nextTimes(timing: Timing, after: Date, count: number): Date[] {
  const times: Date[] = [];
  for (const time of timesAfter(timing, after)) if (times.push(time) === count) break;
  return times;
}

export function nextTime(timing: Timing, after: Date): Date | null {
  return nextTimes(timing, after, 1)[0] ?? null;
}

/** The last firing in this span, both ends included. */
export function lastTime(timing: Timing, from: Date, to: Date): Date | undefined {
  let last: Date | undefined;
  for (const time of timesAfter(timing, new Date(from.getTime() - 1))) {
    if (time > to) break;
    last = time;
  }
  return last;
}

function refusal(message: string): ApiError {
  return invalid([{ path: ['cron'], message }]);
}

/** Refuses a cron that cannot be read, never fires, or fires too often. */
export function checkCron({ cron, timeZone: tz }: Timing): void {
  // The parser would fill in missing fields, and draw H afresh each time.
  if (!/^(?:@[a-z]+|\S+(?:[ \t]+\S+){4,5})$/.test(cron))
    throw refusal('Use five fields: minute, hour, day, month and weekday. "0 2 * * *" is 02:00 every day');
  if (/\bH\b/i.test(cron)) throw refusal('H is not supported. Give a number');
  const never = 'It never fires, since no date fits its day, month and weekday';
  try {
    CronExpressionParser.parse(cron, { tz }).next();
  } catch (error) {
    const { message } = error as Error;
    throw refusal(
      /explicit day of month|loop limit/i.test(message) ? never : `It cannot be read: ${message}`,
    );
  }
  // In UTC, so that the answer does not depend on the season.
  const times: number[] = [];
  for (const time of CronExpressionParser.parse(cron, { tz: 'UTC' })) {
    const at = time.getTime();
    if (at - (times.at(-1) ?? -Infinity) < LEAST_GAP_MS)
      throw refusal('It fires too often. Firings must be at least five minutes apart');
    if (times.push(at) > SAMPLE || at - (times[0] ?? at) > YEAR_MS) break;
  }
}
