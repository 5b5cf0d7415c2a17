import { z } from 'zod';
import { Case } from './case.ts';
import { Device } from './device.ts';
import { CaseName, Revision, SaveTaskRequest } from './library.ts';
import { Flag, idOrNumber, MAX_SERIAL, newestFirst, oldestFirst } from './paging.ts';
import { Id, label, strict, Time, word } from './primitives.ts';
import { Step } from './step.ts';
import { Task, TaskRequest, TaskWait } from './task.ts';
import { Verdict } from './trace.ts';

// What is done under a caller's lease. It has the lease's id, and outlasts it.

export const MAX_ENTRIES = 5000;
/** Of all its entries, as JSON. */
export const MAX_EXPLORATION_BYTES = 32 << 20;
export const MAX_SAVES = 200;
export const MAX_RERUNS = 50;

export const ExplorationName = idOrNumber("an exploration's");

const ExplorationState = z
  .enum(['open', 'running', 'pausing', 'paused', 'suspended', 'ended'])
  .describe('Its holder can drive while it is open or paused. It is suspended while its device is away');
type ExplorationState = z.infer<typeof ExplorationState>;

export const Exploration = z
  .object({
    id: Id.describe('Also that of its lease'),
    number: z.int(),
    name: z.string().nullable(),
    state: ExplorationState,
    reason: z.string().nullable().describe('Why it is paused, suspended or ended'),
    holder: z.string(),
    device: Device,
    build_id: Id.nullable().describe('The last build that its holder installed'),
    goal: Task.nullable().describe('The task of its newest goal'),
    entry_count: z.int(),
    idle_at: Time.nullable().describe('When it lapses. Null while a goal runs, and once it has ended'),
    created_at: Time,
    ended_at: Time.nullable(),
  })
  .meta({ id: 'Exploration' });
export type Exploration = z.infer<typeof Exploration>;

export const SavedStretch = z.object({
  from: z.int(),
  to: z.int(),
  case: z.object({
    id: Id,
    number: z.string(),
    name: z.string(),
    version: z.int(),
    branch: z.string(),
    archived: z.boolean(),
  }),
  reruns: z.array(Id).describe('Their tasks, oldest first'),
});
export type SavedStretch = z.infer<typeof SavedStretch>;

export const ExplorationDetail = Exploration.extend({ saved: z.array(SavedStretch) }).meta({
  id: 'ExplorationDetail',
});
export type ExplorationDetail = z.infer<typeof ExplorationDetail>;

export const ExplorationFilter = strict({
  ended: Flag.optional(),
  text: label(200).optional().describe('In its name, its holder, or the words of an entry'),
  ...newestFirst,
});
export type ExplorationFilter = z.infer<typeof ExplorationFilter>;

export const ExplorationWait = strict({
  wait_ms: TaskWait.shape.wait_ms.describe('Wait this long for its goal to end or pause'),
});
export type ExplorationWait = z.infer<typeof ExplorationWait>;

export const ExplorationPage = z.object({
  explorations: z.array(Exploration),
  next_before: z.int().nullable(),
});
export type ExplorationPage = z.infer<typeof ExplorationPage>;

export const Entry = z
  .object({
    number: z.int().describe('From 1, in the order in which they happened'),
    kind: z.enum(['goal', 'guidance', 'demonstration', 'pause', 'continuation']),
    text: z.string().nullable().describe('The words of a goal or of guidance'),
    task_id: Id.nullable().describe('The goal that it is, or that it came in the middle of'),
    verdict: Verdict.nullable().describe('Of a goal or a demonstration that has ended'),
    reason: z.string().nullable().describe('For its verdict, or for a pause'),
    steps: z
      .array(Step)
      .describe(
        "The exact steps that ran. A goal's come when it pauses or ends, and the rest under its continuations",
      ),
    created_at: Time,
  })
  .meta({ id: 'Entry' });
export type Entry = z.infer<typeof Entry>;

export const EntryPaging = strict(oldestFirst);
export type EntryPaging = z.infer<typeof EntryPaging>;

export const EntryPage = z.object({ entries: z.array(Entry), next_after: z.int().nullable() });
export type EntryPage = z.infer<typeof EntryPage>;

const { variables, autopilot, limits, plugins, device, request_id: requestId } = TaskRequest.shape;
const buildId = Id.nullish().describe("By default the exploration's own build. With null, none is installed");

export const GoalRequest = strict({
  goal: label(10_000).describe('What to achieve and check, in words, from the screen as it is'),
  variables,
  autopilot,
  limits,
  plugins,
});
export type GoalRequest = z.infer<typeof GoalRequest>;

const EntryNumber = z.coerce.number().int().min(1).max(MAX_SERIAL);

export const Stretch = strict({
  from: EntryNumber.optional().describe('Its first entry; 1 by default'),
  to: EntryNumber.optional().describe('Its last entry; the newest by default'),
  name: label(200).optional().describe("By default the exploration's, or its first goal"),
  exact: z
    .union([z.boolean(), Flag])
    .optional()
    .describe('Give every goal as its exact steps, with no words'),
});
export type Stretch = z.infer<typeof Stretch>;

export const SaveStretchRequest = strict({ ...SaveTaskRequest.shape, ...Stretch.shape });
export type SaveStretchRequest = z.infer<typeof SaveStretchRequest>;

const stretchFacts = {
  from: z.int(),
  to: z.int(),
  launches: z.boolean().describe('With false, the case starts from whatever the device shows'),
  warnings: z.array(z.string()).describe('Where a run of the case could differ from what was done'),
};

export const StretchPreview = z.object({ case: Case, ...stretchFacts }).meta({ id: 'StretchPreview' });
export type StretchPreview = z.infer<typeof StretchPreview>;

export const StretchRevision = Revision.extend(stretchFacts).meta({ id: 'StretchRevision' });
export type StretchRevision = z.infer<typeof StretchRevision>;

export const RerunRequest = strict({
  case: CaseName.optional().describe(
    'One that was saved from here; the last that is not archived by default',
  ),
  mode: word(['replay', 'flash', 'pro'])
    .optional()
    .describe('With flash or pro, the autopilot runs its words afresh; replay by default'),
  device: device.describe("By default, any in the pool of the exploration's device"),
  variables,
  build_id: buildId,
  request_id: requestId,
});
export type RerunRequest = z.infer<typeof RerunRequest>;

export const GatherRequest = strict({
  name: label(200).optional(),
  build_id: buildId,
  request_id: requestId,
});
export type GatherRequest = z.infer<typeof GatherRequest>;

export const ExplorationDeletion = z
  .object({
    deleted: z.boolean().describe('False in a dry run'),
    refusal: z.string().nullable().describe('In a dry run: why it cannot be deleted now'),
    entries: z.int(),
    goals: z.int().describe('Their tasks go too, with their traces'),
    kept_cases: z.array(z.string()).describe('The numbers of the cases that were saved from it, which stay'),
    kept_reruns: z.int(),
  })
  .meta({ id: 'ExplorationDeletion' });
export type ExplorationDeletion = z.infer<typeof ExplorationDeletion>;

/** Why the cases of these saves, oldest first, cannot make a batch. A case counts where it was last saved. */
export function whyNotOneBranch(saves: { id: string; branch: string }[]): string | undefined {
  const [one, other] = new Set(new Map(saves.map(({ id, branch }) => [id, branch])).values());
  if (other === undefined) return undefined;
  return `Its cases were saved on ${one} and on ${other}, and a batch runs on one branch. Save them on one, or make a batch for each`;
}
