import { z } from 'zod';
import { Cause, CauseKey } from './cause.ts';
import { Branch, CaseName, Folder } from './library.ts';
import { idOrNumber, PageLimit } from './paging.ts';
import { Id, label, strict, Time, TimeZone } from './primitives.ts';

export const HISTORY_DAYS = 30;
export const MAX_PERIODS = 400;

const MOMENT =
  'Use a date such as 2027-01-31, or a time such as 2027-01-31T09:00:00+08:00, from 1970 to 2999';
export const Moment = z
  .union([z.iso.date(MOMENT), z.iso.datetime({ offset: true, error: MOMENT })], MOMENT)
  .refine((moment) => moment >= '1970' && moment < '3000', {
    error: MOMENT,
    when: ({ issues }) => issues.length === 0,
  });

const InBatch = idOrNumber("a batch's").describe("A batch's id or number");

/** Which tasks. A date is that of submission. */
const taskScope = {
  since: Moment.optional().describe('From the start of this day, or from this time'),
  until: Moment.optional().describe('To the end of this day, or up to this time'),
  time_zone: TimeZone.optional().describe('Where days begin. UTC by default'),
  case: CaseName.optional(),
  folder: Folder.optional().describe('Of the cases that are now in this folder, or within it'),
  branch: Branch.optional(),
  batch: InBatch.optional(),
  device: label(300).optional().describe('With an attempt on this device: its id, serial or host/serial'),
};

export const taskSearch = {
  text: label(200).optional().describe("Any part of its name, its case's number, its steps or its reason"),
  cause: CauseKey.optional().describe('The key of a cause'),
  ...taskScope,
};

export const HistoryScope = strict(taskScope);
export type HistoryScope = z.infer<typeof HistoryScope>;

export const RankingFilter = strict({ ...taskScope, limit: PageLimit });
export type RankingFilter = z.infer<typeof RankingFilter>;

export const TrendFilter = strict({
  ...taskScope,
  by: z
    .enum(['day', 'week'], 'Use day or week')
    .optional()
    .describe('By day by default. A week starts on Monday'),
});
export type TrendFilter = z.infer<typeof TrendFilter>;

const range = {
  since: Time,
  until: Time.describe('Up to this time, and not including it'),
};

const NamedCase = z.object({ id: Id, number: z.string(), name: z.string() });
const Sample = z.object({ id: Id, number: z.int(), name: z.string(), reason: z.string().nullable() });

export const CauseGroup = Cause.extend({
  count: z.int(),
  case_count: z.int().describe('Of saved cases'),
  cases: z.array(NamedCase.extend({ count: z.int() })).describe('The five that it hit most'),
  samples: z.array(Sample).describe('Its three newest tasks'),
  first_at: Time,
  last_at: Time,
}).meta({ id: 'CauseGroup' });
export type CauseGroup = z.infer<typeof CauseGroup>;

export const Causes = z.object({
  ...range,
  failures: z.int().describe('Results that are failed, inconclusive or blocked'),
  cause_count: z.int(),
  causes: z.array(CauseGroup).describe('The commonest first'),
});
export type Causes = z.infer<typeof Causes>;

export const Figures = z.object({
  results: z
    .int()
    .describe('The sum of the four that follow. An item of a batch counts once, however often it ran'),
  passed: z.int(),
  failed: z.int(),
  inconclusive: z.int(),
  blocked: z.int(),
  pass_rate: z.number().nullable().describe('From 0 to 1, of the results that are not blocked'),
  mean_duration_ms: z.int().nullable().describe('Of the passes'),
  tasks: z
    .int()
    .describe('All tasks: retries, proofs, triage and the cancelled too. So are the four that follow'),
  device_ms: z.int(),
  model_calls: z.int(),
  unpriced_calls: z.int().describe('Those that the cost leaves out'),
  cost: z.number().nullable().describe('Null if no call had a price'),
  replayed_steps: z.int().describe('Steps in words that kept steps did. Proofs and triage are left out'),
  unestimated_steps: z.int().describe('Those whose learning is not on record, and so add nothing below'),
  saved_calls: z
    .int()
    .describe(
      'An estimate: the calls that those steps took when they were learnt, less those that they still made',
    ),
  saved_cost: z.number().nullable().describe('The same estimate, of the steps whose calls all had a price'),
});
export type Figures = z.infer<typeof Figures>;

export const Trend = z
  .object({
    ...range,
    by: z.enum(['day', 'week']),
    time_zone: z.string(),
    total: Figures,
    periods: z.array(Figures.extend({ start: z.iso.date() })).describe('Oldest first, with the empty ones'),
  })
  .meta({ id: 'Trend' });
export type Trend = z.infer<typeof Trend>;

export const FlakyCase = NamedCase.extend({
  quarantined: z.boolean(),
  flakes: z
    .int()
    .describe('Failed runs whose like passed: the same version, row, variables, selector and build'),
  runs: z.int().describe('That passed or failed, retries included'),
  last_task: z.int().describe("The newest flake's number"),
}).meta({ id: 'FlakyCase' });
export type FlakyCase = z.infer<typeof FlakyCase>;

export const FlakyCases = z.object({ ...range, cases: z.array(FlakyCase).describe('Most flakes first') });
export type FlakyCases = z.infer<typeof FlakyCases>;
