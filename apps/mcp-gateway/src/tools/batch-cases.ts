import { z } from 'zod';
import { BatchCase, BatchCases, Case, Sha256 } from '#contracts';
import { withFiles } from '../delivery.ts';
import { checked, mode, object, text, where } from '../fields.ts';
import { Refusal } from '../refusal.ts';
import { configured } from '../run-settings.ts';
import type { Call } from '../tool.ts';

/** The fields that say what a batch runs. */
export const choosing = {
  cases: z
    .array(object)
    .optional()
    .describe(
      'Each {saved_case,version?}, {name,app,steps,files?} or {name,app,task_desc,expected}, with any task_config',
    ),
  sheet: text
    .refine((id) => Sha256.safeParse(id).success, 'Give the sheet that mobile_task_file import answered with')
    .optional()
    .describe('From mobile_task_file import'),
  select: object.optional().describe('{folders,tags} of saved cases'),
};
type Choice = z.output<z.ZodObject<typeof choosing>>;

const Inline = z.looseObject({
  task_desc: text.optional(),
  expected: text.optional(),
  model: mode,
  ...where,
  task_config: object.optional(),
});

function caseOf(entry: unknown, at: number): BatchCase {
  const {
    task_desc: goal,
    expected,
    model,
    device,
    pool,
    task_config: config,
    ...rest
  } = checked(Inline, entry, 'cases', at);
  const {
    settings,
    build_id: build,
    branch,
  } = configured(config, { model, device, pool }, 'cases', at, 'task_config');
  if ((build ?? branch) !== undefined)
    throw new Refusal(`cases[${at}]: build_id and branch are the whole batch's`);
  const words = [...(goal ? [{ do: goal }] : []), ...(expected ? [{ check: expected }] : [])];
  if (words.length > 0 && (rest.steps ?? rest.saved_case) !== undefined)
    throw new Refusal(`cases[${at}]: task_desc and expected stand in the place of steps or saved_case`);
  if (rest.saved_case !== undefined) return checked(BatchCase, { ...rest, settings }, 'cases', at);
  // As for a one-off goal, nobody has said that it is safe to start twice.
  const worded = words.length > 0 && {
    name: (goal ?? expected)?.slice(0, 200).toWellFormed(),
    repeatable: false,
    steps: words,
  };
  return { case: checked(Case, { ...worded, ...rest }, 'cases', at), settings };
}

export async function chosenCases(call: Call, { cases: given, sheet, select }: Choice): Promise<BatchCases> {
  if (!given?.length && (sheet ?? select) === undefined) throw new Refusal('Give cases, sheet or select');
  const cases: BatchCase[] = [];
  for (const [at, entry] of given?.entries() ?? [])
    cases.push(caseOf(await withFiles(call, entry, 'cases', at), at));
  return checked(BatchCases, {
    cases: given && cases,
    select: sheet === undefined ? select : { ...select, sheet },
  });
}
