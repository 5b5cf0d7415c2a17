import { z } from 'zod';
import type { FarmClient } from '#client';
import { describeChange, describeCount, type Patch, PatchState, type Task } from '#contracts';
import type { Facts } from '../answer.ts';
import { numbered, paging, text } from '../fields.ts';
import { type Action, action } from '../tool.ts';
import { asWritten, REASON_CHARACTERS, sentences, taskFacts } from '../views.ts';

const SHOWN = 20;

function patchFacts(patch: Patch): Facts {
  const { number, state, case: of, branch, proof } = patch;
  return {
    patch: number,
    state,
    case: of.number,
    branch,
    change: describeChange(patch),
    proof: proof?.state,
  };
}

/** The patches by which a task healed, oldest first. */
export async function patchesOf(farm: FarmClient, { id, healed }: Task): Promise<Facts[]> {
  if (!healed) return [];
  return (await farm.patches.list({ task_id: id, limit: 200 })).patches.reverse().map(patchFacts);
}

/** These only read. A patch is accepted by a person. */
export const patchActions: Record<string, Action> = {
  inbox: action({}, async (_args, { farm }) => {
    const { stuck, changes, unfiled, unreviewed, totals } = await farm.inbox();
    return {
      summary: sentences(
        `Waiting for a person: ${describeCount(totals.stuck, 'stuck task')}, ${describeCount(totals.changes, 'open change')}, ${describeCount(totals.unfiled, 'accepted patch', 'accepted patches')} not yet in a file, ${describeCount(totals.unreviewed, 'case')} with unreviewed kept steps`,
        Object.values(totals).some((total) => total > SHOWN) && `At most ${SHOWN} of each are listed`,
      ),
      facts: {
        stuck: stuck.slice(0, SHOWN).map((task) => taskFacts(task, REASON_CHARACTERS)),
        changes: changes
          .slice(0, SHOWN)
          .map(({ patch, cases, proved }) => ({ ...patchFacts(patch), cases, proved })),
        unfiled: unfiled.slice(0, SHOWN).map(patchFacts),
        unreviewed: unreviewed
          .slice(0, SHOWN)
          .map(({ case: { number, name }, branch, version }) => ({ case: number, name, branch, version })),
      },
    };
  }),
  patches: action(
    { state: z.enum(PatchState.options).optional(), case: text.optional(), offset: paging.offset },
    async ({ offset, ...filter }, { farm }) => {
      const { patches, next_before: next } = await farm.patches.list({
        ...filter,
        before: offset || undefined,
        limit: SHOWN,
      });
      return {
        summary: `${describeCount(patches.length, 'patch', 'patches')}, newest first`,
        facts: { patches: patches.map(patchFacts), next_offset: next },
      };
    },
  ),
  patch: action({ patch: numbered }, async (args, { farm }) => {
    const patch = await farm.patches.get(args.patch);
    const { id, number, state, change, by, reason, runs, proof, decision, needs_file: needsFile } = patch;
    return {
      summary: sentences(
        `Patch ${number} is ${state}`,
        state === 'open' &&
          `Only the user can accept it, in the dashboard or with "tapfarm patch accept ${number}"`,
        state === 'accepted' && needsFile && `Its flow file lacks it: "tapfarm patch apply ${number}"`,
      ),
      facts: {
        ...patchFacts(patch),
        ...asWritten(change),
        healed_by: by,
        reason,
        runs,
        proof: proof && { state: proof.state, reason: proof.reason, trace_id: proof.task_number },
        decision,
      },
      page: { of: 'patch', id },
    };
  }),
};
