import { z } from 'zod';
import { Moment } from './history.ts';
import { Flag, newestFirst } from './paging.ts';
import { Id, label, Slug, strict, Time } from './primitives.ts';

export const AuditEntry = z.object({
  number: z.int(),
  at: Time,
  project: z.string().nullable().describe('Null for what concerns the whole farm'),
  actor: z.string().nullable().describe("A person's email or a token's name. Null for a stranger"),
  actor_id: Id.nullable(),
  address: z.string(),
  action: z.string().describe('Such as tokens.create'),
  target: z.string().nullable(),
  details: z
    .record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()]))
    .describe('The fields that were sent. A value that could be a secret reads "…"'),
  refusal: z.string().nullable().describe('The code with which a sign-in was refused'),
});
export type AuditEntry = z.infer<typeof AuditEntry>;

export const AuditQuery = strict({
  text: label(200).optional().describe('Part of the actor, action, target or address'),
  actor: label(254).optional(),
  action: label(100).optional().describe('An action, or its start'),
  project: Slug.optional(),
  refused: Flag.optional(),
  since: Moment.optional(),
  until: Moment.optional().describe('To the end of this day in UTC, or up to this time'),
  ...newestFirst,
});
export type AuditQuery = z.infer<typeof AuditQuery>;

export const AuditPage = z.object({ entries: z.array(AuditEntry), next_before: z.int().nullable() });
export type AuditPage = z.infer<typeof AuditPage>;
