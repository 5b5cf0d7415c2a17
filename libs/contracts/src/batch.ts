import { z } from 'zod';
import { BatchItem, ItemResult, Totals, TriageLabel } from './batch-result.ts';
import { Case } from './case.ts';
import { DeviceSelector } from './device.ts';
import { Sha256 } from './files.ts';
import { Branch, CaseName, Folder, VersionNumber } from './library.ts';
import { Flag, idOrNumber, newestFirst, oldestFirst } from './paging.ts';
import { Id, label, strict, Time, word } from './primitives.ts';
import { RequestId, TaskRequest } from './task.ts';
import { Verdict } from './trace.ts';

export const MAX_BATCH_ITEMS = 10_000;
export const BATCH_TOO_LARGE =
  'A batch can have at most 10,000 items, counting every data row on every selector of its matrix';

const { device, variables, limits, autopilot, replay, video, tape, plugins, execution_target } =
  TaskRequest.shape;

export const RunSettings = strict({
  device,
  variables,
  limits,
  autopilot,
  replay,
  video,
  tape,
  plugins,
  execution_target,
  retries: z
    .int()
    .min(0)
    .max(5)
    .optional()
    .describe('How often it runs again unless it passes; 0 by default'),
}).meta({ id: 'RunSettings' });
export type RunSettings = z.infer<typeof RunSettings>;

export const BatchCase = strict({
  saved_case: CaseName.optional(),
  version: VersionNumber.optional().describe("With a saved case. Its line's head at the start by default"),
  case: Case.optional(),
  rows: z
    .array(z.int().min(1).max(1000))
    .min(1)
    .max(1000)
    .optional()
    .describe('Only these data rows, from 1'),
  settings: RunSettings.optional().describe("Overrides the batch's, key by key"),
})
  .refine((entry) => (entry.case === undefined) !== (entry.saved_case === undefined), {
    error: 'Give a case or a saved_case, and only one',
    when: ({ issues }) => issues.length === 0,
  })
  .refine(({ version, saved_case: saved }) => version === undefined || saved !== undefined, {
    error: 'It goes with a saved_case',
    path: ['version'],
  })
  .meta({ id: 'BatchCase' });
export type BatchCase = z.infer<typeof BatchCase>;

/** What a batch runs. A case that is given twice in the same way runs once, so this is safe to send again. */
export const BatchCases = strict({
  cases: z.array(BatchCase).max(MAX_BATCH_ITEMS, BATCH_TOO_LARGE).optional(),
  select: strict({
    folders: z
      .array(Folder)
      .min(1)
      .max(100)
      .describe('In any of these or within them. "" is the whole library'),
    tags: z.array(label(100)).min(1).max(100).describe('With any of these'),
    without_tags: z.array(label(100)).min(1).max(100).describe('With none of these'),
    sheet: Sha256.describe("Of this import, in the sheet's order"),
  })
    .partial()
    .optional()
    .describe('The saved cases that meet all that is given, and are not archived. {} is all of them'),
  setups: z
    .array(Case.refine(({ id }) => id !== undefined, 'A set-up needs the id that cases name it by'))
    .max(100)
    .optional()
    .describe("Saved to the batch's branch as it starts, for the cases that name them. They are no items"),
});
export type BatchCases = z.infer<typeof BatchCases>;

export const PreviewRequest = strict({
  branch: Branch.optional(),
  select: BatchCases.shape.select,
  case_ids: z.array(Id).max(MAX_BATCH_ITEMS, BATCH_TOO_LARGE).optional().describe('Saved cases besides'),
});
export type PreviewRequest = z.infer<typeof PreviewRequest>;

export const PREVIEWED_CASES = 200;

export const BatchPreview = z.object({
  count: z.int().describe('Of saved cases. Data rows and a matrix make more items of them'),
  cases: z
    .array(z.object({ id: Id, number: z.string(), name: z.string() }))
    .describe(`The first ${PREVIEWED_CASES}`),
});
export type BatchPreview = z.infer<typeof BatchPreview>;

export const TriggerKind = z.enum(['manual', 'ci', 'schedule', 'favourite', 'exploration']);

export const Trigger = strict({
  kind: TriggerKind,
  id: label(200).optional().describe('Of the schedule, favourite, exploration or CI job'),
  name: label(200).optional(),
  url: z
    .url({ protocol: /^https?$/ })
    .max(2000)
    .optional(),
});
export type Trigger = z.infer<typeof Trigger>;

const Priority = z.int().min(-100).max(100);
const MaxCost = z.number().positive().max(1e9);

/** How a batch runs. */
export const BatchOptions = strict({
  name: label(200),
  branch: Branch,
  build_id: Id,
  settings: RunSettings.describe("Overrides each case's own, key by key"),
  matrix: z.array(DeviceSelector).min(1).max(50).describe('Every case runs once on each'),
  priority: Priority.describe('By default -10 from a schedule, else 20 on a branch and 0 on the main line'),
  on_failure: word(['continue', 'stop']).describe(
    'With stop, nothing more begins once a gating item has failed',
  ),
  triage: z.boolean().describe('Run each failure on another device and on the last good build, and label it'),
  max_cost: MaxCost.describe("It pauses once its model calls have cost this, in the prices' currency"),
  max_faults: z
    .int()
    .min(0)
    .max(30_000)
    .describe(
      'How many attempts may be made again after faults of the farm; by default 50, or half its items',
    ),
  supersede: z.boolean().describe('As it starts, cancel older batches of the same branch and group'),
  group: label(200).describe('For supersede. Its name by default'),
  trigger: Trigger,
}).partial();
export type BatchOptions = z.infer<typeof BatchOptions>;

/** All that is needed to make the same batch again. */
export const BatchPlan = strict({ ...BatchOptions.shape, ...BatchCases.shape }).meta({ id: 'BatchPlan' });
export type BatchPlan = z.infer<typeof BatchPlan>;

const making = {
  request_id: RequestId.optional().describe('Sent again with the same content, it gives the same batch'),
  start: z.boolean().optional().describe('Start it at once. It is a draft by default'),
};

export const BatchRequest = strict({
  ...making,
  digest: label(64)
    .optional()
    .describe(
      'Of what the request rests on and does not hold, such as later parts. A repeat must have the same',
    ),
  ...BatchPlan.shape,
}).meta({ id: 'BatchRequest' });
export type BatchRequest = z.infer<typeof BatchRequest>;

export const CopyRequest = strict({
  ...making,
  name: label(200).optional(),
  build_id: Id.optional().describe("In place of the first batch's"),
  results: z
    .array(ItemResult.exclude(['pending']))
    .min(1)
    .optional()
    .describe('The items to copy. By default, all that have ended and did not pass'),
});
export type CopyRequest = z.infer<typeof CopyRequest>;

export const ContinueRequest = strict({
  max_cost: MaxCost.nullable().optional().describe('A new cap on model spending, or null for none'),
});
export type ContinueRequest = z.infer<typeof ContinueRequest>;

export const BatchStatus = z.enum(['draft', 'running', 'paused', 'stopping', 'finished', 'cancelled']);
export type BatchStatus = z.infer<typeof BatchStatus>;

export const Batch = z
  .object({
    id: Id,
    number: z.int(),
    request_id: z.string().nullable(),
    name: z.string(),
    status: BatchStatus,
    reason: z.string().nullable().describe('Why it is paused, or ended early'),
    final: z.boolean().describe("Nothing more will run. Only a person's review can change its results"),
    verdict: Verdict.nullable().describe('Set once it is final. Quarantined items have no say in it'),
    totals: Totals,
    running: z.int().describe('How many of its tasks hold a device'),
    remaining_ms: z.int().nullable().describe('An estimate, while it runs'),
    cost: z.number().nullable().describe('Of its ended tasks. Null if no model call had a price'),
    branch: z.string(),
    build_id: Id.nullable(),
    sheet_id: Sha256.nullable().describe('The import that its cases were selected by'),
    priority: z.int(),
    trigger: Trigger,
    options: BatchOptions.describe('As they were given, with the cap as it now stands'),
    copy_of: Id.nullable(),
    superseded_by: Id.nullable(),
    submitted_by: z.string(),
    created_at: Time,
    started_at: Time.nullable(),
    finished_at: Time.nullable(),
  })
  .meta({ id: 'Batch' });
export type Batch = z.infer<typeof Batch>;

export const BatchName = idOrNumber("a batch's");

export const BatchFilter = strict({
  request_id: RequestId.optional(),
  status: BatchStatus.optional(),
  verdict: Verdict.optional(),
  branch: Branch.optional(),
  trigger: TriggerKind.optional(),
  trigger_id: label(200).optional(),
  ...newestFirst,
});
export type BatchFilter = z.infer<typeof BatchFilter>;

export const BatchPage = z.object({ batches: z.array(Batch), next_before: z.int().nullable() });
export type BatchPage = z.infer<typeof BatchPage>;

export const ItemFilter = strict({
  result: ItemResult.optional(),
  ended: Flag.optional().describe('Whether it has its result'),
  passed: Flag.optional(),
  flaky: Flag.optional(),
  healed: Flag.optional(),
  quarantined: Flag.optional(),
  label: TriageLabel.optional(),
  text: label(200).optional().describe("In its name, its case's number or its reason, in any letter case"),
  ...oldestFirst,
});
export type ItemFilter = z.infer<typeof ItemFilter>;

export const ItemPage = z.object({ items: z.array(BatchItem), next_after: z.int().nullable() });
export type ItemPage = z.infer<typeof ItemPage>;

export const QuarantineRequest = strict({ reason: label(2000) });
export type QuarantineRequest = z.infer<typeof QuarantineRequest>;

export const DeletionChoice = strict({ dry_run: Flag.optional().describe('Only say what would be deleted') });
export type DeletionChoice = z.infer<typeof DeletionChoice>;

export const Deletion = z
  .object({
    deleted: z.boolean().describe('False in a dry run'),
    refusal: z.string().nullable().describe('In a dry run: why it cannot be deleted now'),
    items: z.int(),
    tasks: z.int(),
    attempts: z.int(),
    steps: z.int(),
    blobs: z.int().describe('Screenshots, UI trees, logs, videos and files that nothing else uses'),
    shared_blobs: z.int().describe('Those that stay, since another task, a patch or a case uses them'),
  })
  .meta({ id: 'Deletion' });
export type Deletion = z.infer<typeof Deletion>;
