import { z } from 'zod';
import { Case } from './case.ts';
import { Flag, MAX_SERIAL, newestFirst, oldestFirst } from './paging.ts';
import { Id, label, strict, text, Time } from './primitives.ts';

// A project's saved cases and their versions.

export const MAIN_LINE = 'main';
/** As JSON, with its kept steps. So whatever the farm holds can be sent to it again. */
export const MAX_CASE_BYTES = 1_900_000;

export const Branch = label(250)
  .regex(/^[^\s\p{Cc}]+$/u, 'A branch has no spaces in its name')
  .describe(`"${MAIN_LINE}", the default, is the main line. Nothing on a branch changes it`);

export const CaseNumber = label(100)
  .regex(/^[^\s\p{Cc}](?:[^\p{Cc}]*[^\s\p{Cc}])?$/u, 'Use one line, with no space at either end')
  .refine(
    (number) => !/^\.\.?$/.test(number) && !Id.safeParse(number).success,
    'Use a number such as TC-012, and no UUID',
  );

export const CaseName = label(300).describe("A saved case's id, number or identity");

export const Folder = text(500).regex(
  /^(?:[^/\p{Cc}]+(?:\/[^/\p{Cc}]+)*)?$/u,
  'Use names with one slash between them, such as Shop/Checkout',
);

export const VersionNumber = z.int().min(1).max(MAX_SERIAL);
export const Note = label(2000);

export const Origin = z.enum([
  'written',
  'recorded',
  'kept',
  'pruned',
  'patch',
  'approved',
  'forgotten',
  'restored',
  'followed',
]);
export type Origin = z.infer<typeof Origin>;

export const CaseLine = z.object({
  branch: z.string(),
  version: z.int().describe('Its head'),
  kept: z.int().describe('How many sets of kept steps its head has'),
  unreviewed: z.int().describe('How many of them nobody has approved'),
});
export type CaseLine = z.infer<typeof CaseLine>;

export const SavedCase = z
  .object({
    id: Id,
    number: z.string(),
    identity: z.string().nullable().describe("The case's own id, such as its file's path"),
    name: z.string(),
    app: z.string().nullable(),
    folder: z.string(),
    tags: z.array(z.string()),
    archived: z.boolean(),
    quarantine: z
      .object({ reason: z.string(), by: z.string(), at: Time })
      .nullable()
      .describe('While it is set, the case runs in batches and has no say in their verdicts'),
    lines: z.array(CaseLine).describe('The main line, if it has one, and the 20 branches changed last'),
    created_at: Time,
    updated_at: Time,
  })
  .meta({ id: 'SavedCase' });
export type SavedCase = z.infer<typeof SavedCase>;

/** How a command that is printed for pasting names a case. */
export function caseArgument({ id, number }: Pick<SavedCase, 'id' | 'number'>): string {
  return /^\w[\w.-]*$/.test(number) ? number : id;
}

export const CaseVersion = z
  .object({
    number: z.int().describe('From 1, counted over all the lines of its case'),
    branch: z.string(),
    parent: z.int().nullable().describe('The version that it followed'),
    origin: Origin,
    note: z.string().nullable(),
    by: z.string(),
    task_id: Id.nullable().describe('The task that it came of'),
    created_at: Time,
  })
  .meta({ id: 'CaseVersion' });
export type CaseVersion = z.infer<typeof CaseVersion>;

export const CaseDetail = SavedCase.extend({ version: CaseVersion, case: Case }).meta({ id: 'CaseDetail' });
export type CaseDetail = z.infer<typeof CaseDetail>;

export const Revision = CaseDetail.extend({
  changed: z.boolean().describe('With false, the content was the same, and no version was made'),
  new_version: z.boolean().describe('It made a new version of a case that was there, and not a new case'),
}).meta({ id: 'Revision' });
export type Revision = z.infer<typeof Revision>;

export const TaskRevision = Revision.extend({
  warnings: z
    .array(z.string())
    .describe('What a case that was there has lost, or has kept around the new steps'),
}).meta({ id: 'TaskRevision' });
export type TaskRevision = z.infer<typeof TaskRevision>;

export function revisionOf(detail: CaseDetail, changed: boolean): Revision {
  return { ...detail, changed, new_version: changed && detail.version.number > 1 };
}

/** For whoever saves, since a number or an id may be another case's by mistake. */
export function newVersionNews({ new_version: made, number }: Revision): string | undefined {
  return made
    ? `This is a new version of the existing case ${number}, whose earlier versions stay`
    : undefined;
}

const onLine = { branch: Branch.optional(), note: Note.optional() };

const filing = {
  number: CaseNumber.optional().describe('The case to save to, or to make. The next TF-N by default'),
  folder: Folder.optional(),
  based_on: VersionNumber.optional().describe("Refused with 409 unless this is still its line's head"),
  ...onLine,
};

export const SaveRequest = strict({
  case: Case,
  origin: Origin.extract(['written', 'recorded']).optional(),
  only_new: z.boolean().optional().describe('Refused with 409 if a case has this number or id already'),
  ...filing,
});
export type SaveRequest = z.infer<typeof SaveRequest>;

export const SaveTaskRequest = strict({
  name: label(200).optional(),
  exact: z.boolean().optional().describe('Save the exact steps that it ran, with no words. It needs a tape'),
  ...filing,
});
export type SaveTaskRequest = z.infer<typeof SaveTaskRequest>;

export const CaseUpdate = strict({ number: CaseNumber, folder: Folder, archived: z.boolean() }).partial();
export type CaseUpdate = z.infer<typeof CaseUpdate>;

export const CasesUpdate = strict({
  ids: z.array(Id).min(1).max(1000).describe('If one is unknown, none is changed'),
  ...CaseUpdate.omit({ number: true }).shape,
});
export type CasesUpdate = z.infer<typeof CasesUpdate>;

export const ApproveRequest = strict({
  version: VersionNumber.describe('The one that was read. What has been kept since stays unreviewed'),
  ...onLine,
  branch: Branch.optional().describe("That version's own by default"),
});
export type ApproveRequest = z.infer<typeof ApproveRequest>;

export const ForgetRequest = strict({
  words: label(10_000).optional().describe('Only what is kept under the do or check with these words'),
  ...onLine,
});
export type ForgetRequest = z.infer<typeof ForgetRequest>;

export const RestoreRequest = strict({ version: VersionNumber, ...onLine });
export type RestoreRequest = z.infer<typeof RestoreRequest>;

export const VersionChoice = strict({
  version: z.coerce.number().int().min(1).max(MAX_SERIAL).optional().describe("The line's head by default"),
  branch: Branch.optional(),
});
export type VersionChoice = z.infer<typeof VersionChoice>;

export const CaseFilter = strict({
  text: label(200).optional().describe('In its number, identity, name or steps, in any letter case'),
  folder: Folder.optional().describe('This folder and those within it'),
  tag: label(100).optional(),
  branch: Branch.optional().describe('Only cases that have this line'),
  unreviewed: Flag.optional().describe('Whether it has kept steps that nobody has approved'),
  quarantined: Flag.optional(),
  archived: Flag.optional().describe('false by default'),
  ...oldestFirst,
});
export type CaseFilter = z.infer<typeof CaseFilter>;

export const CasePage = z.object({ cases: z.array(SavedCase), next_after: z.int().nullable() });
export type CasePage = z.infer<typeof CasePage>;

const Counted = z.array(z.object({ name: z.string(), cases: z.int() }));

export const CaseIndex = z
  .object({
    total: z.int(),
    folders: Counted.describe('By name, each before those within it, whose cases it counts too'),
    tags: Counted.describe('By name'),
  })
  .meta({ id: 'CaseIndex' });
export type CaseIndex = z.infer<typeof CaseIndex>;

export const VersionFilter = strict({
  branch: Branch.optional().describe('Every line by default'),
  ...newestFirst,
});
export type VersionFilter = z.infer<typeof VersionFilter>;

export const VersionPage = z.object({ versions: z.array(CaseVersion), next_before: z.int().nullable() });
export type VersionPage = z.infer<typeof VersionPage>;
