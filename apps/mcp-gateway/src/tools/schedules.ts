import type { Firing } from '#contracts';
import { describeCount } from '#contracts';
import type { Facts } from '../answer.ts';
import { pageOf, paging, requestId, text, waitSeconds } from '../fields.ts';
import { Refusal } from '../refusal.ts';
import { type Action, action } from '../tool.ts';
import { awaitedBatch, submitting, USUAL_WAIT_S } from '../waiting.ts';

function firingFacts({ due_at: at, outcome, reason, batch }: Firing): Facts {
  return { at, outcome, reason, batch_id: batch?.number, verdict: batch?.verdict };
}

/** Making and changing a schedule stay with a person. */
export const scheduleActions: Record<string, Action> = {
  schedules: action({ offset: paging.offset }, async (args, { farm }) => {
    const { items, ...page } = pageOf((await farm.schedules.list()).schedules, args, 30);
    const schedules = items.map(({ name, cron, time_zone: zone, paused, next: [next], last }) => ({
      name,
      cron,
      time_zone: zone,
      paused: paused || undefined,
      next,
      last: last && firingFacts(last),
    }));
    return { summary: describeCount(page.total, 'schedule'), facts: { schedules, ...page } };
  }),
  run_schedule: action({ name: text, request_id: requestId, wait_s: waitSeconds }, async (args, call) => {
    const { farm, holder } = call;
    const [batch, news] = await holder.makingWay(farm, () =>
      submitting(args.request_id, async (id) => {
        const { batch: made, outcome, reason } = await farm.schedules.run(args.name, { request_id: id });
        if (!made)
          throw new Refusal(`The firing has no batch (${outcome})${reason ? `. ${reason}` : ''}`, 'no_batch');
        return farm.batches.get(made.id);
      }),
    );
    return awaitedBatch(call, batch, args.wait_s ?? USUAL_WAIT_S, news);
  }),
};
