import { z } from 'zod';
import { Case } from './case.ts';
import { FileName } from './files.ts';
import { Id, strict } from './primitives.ts';
import { CaseChange } from './sheet.ts';

// Flow files, Maestro's or our own, sent to the farm as text.

export const FileProblem = z
  .object({
    file: z.string(),
    line: z.int().optional().describe('From 1, as the column is'),
    column: z.int().optional(),
    message: z.string(),
  })
  .meta({ id: 'FileProblem' });
/** Something wrong with a file that a user brought, or worth telling about it. */
export type FileProblem = z.infer<typeof FileProblem>;

/** The schema that editors complete flows by may lie beside them. */
export const FLOW_NAME = /\.ya?ml$|(?<!\.schema)\.json$/i;

const SentFile = strict({
  path: FileName.describe('Such as .maestro/login.yaml. It becomes the id of its case'),
  text: z.string(),
});

export const FlowImportRequest = strict({
  files: z
    .array(SentFile)
    .min(1, 'Give at least one file')
    .max(500, 'Give at most 500 files at a time')
    .refine(
      (files) => new Set(files.map(({ path }) => path)).size === files.length,
      'Give each path only once',
    )
    .describe('The flows, with all that they call. They are read as one folder'),
});
export type FlowImportRequest = z.infer<typeof FlowImportRequest>;

export const FlowImport = z
  .object({
    cases: z
      .array(
        z.object({
          file: z.string(),
          id: Id.nullable().describe('In a preview, a new case has no id and no number'),
          number: z.string().nullable(),
          change: CaseChange,
          case: Case,
        }),
      )
      .describe('Of the flows that have no problem'),
    problems: z.array(FileProblem).describe('A flow that has one makes no case'),
    notes: z.array(FileProblem).describe('What is not followed, or makes no difference'),
  })
  .meta({ id: 'FlowImport' });
export type FlowImport = z.infer<typeof FlowImport>;
