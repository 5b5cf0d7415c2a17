import type { Transaction } from '../database/database.ts';
import { Prisma } from '../database/generated/client.ts';
import { DEVICES, FITS_API, IS_ITS_TURN, isIdle, mustAvoid } from '../device-state/fit.ts';
import { meetsWants } from '../device-state/plugin-offers.ts';

/** How many pairs one transaction makes. */
const MOST_PAIRS = 10;
/** Of devices that are alike: enough for the last task, though it shuns one and is to avoid another. */
const MOST_CHOICES = MOST_PAIRS + 2;

/** Each point of priority counts as this much waiting, so that whatever waits long enough comes first. */
const POINT_MS = 60_000;

export function turnOf(priority: number): Date {
  return new Date(Date.now() - priority * POINT_MS);
}

interface Waiting {
  id: string;
  number: number;
  name: string;
  projectId: string;
  lastDeviceId: string | null;
  /** It is a paused task that let its device go, and someone else has had that since. */
  used: boolean | null;
  attempts: number;
  /** Idle devices that it may have, the longest idle first. */
  devices: string[];
}

interface Found {
  /** By device. */
  pairs: Map<string, Waiting>;
  /** Whether another look, once these are made, could find more. */
  more: boolean;
}

/** A task of a batch, t, waits while that is paused or stopping. */
export const NOT_HELD = Prisma.sql`(t."batchId" IS NULL OR
  (SELECT b.status FROM "Batch" b WHERE b.id = t."batchId") = 'running')`;

/** On a busy farm none is, and this costs a tenth of what planning the search for pairs does. */
export async function anyIdle(db: Transaction): Promise<boolean> {
  return (await db.$queryRaw<unknown[]>`SELECT 1 FROM ${DEVICES} WHERE ${isIdle()} LIMIT 1`).length > 0;
}

/**
 * The best waiting tasks, each with an idle device. Idle devices that are alike share one look at the queue, and
 * each look is along an index, which ends as soon as enough tasks fit.
 */
export async function findPairs(tx: Transaction): Promise<Found> {
  // The CASE hides these tests from the planner, which takes them to leave one row, and so sorts the whole queue.
  const best = (wants: Prisma.Sql, take: number): Prisma.Sql => Prisma.sql`
    SELECT t.id, d.ids, CASE WHEN ${mustAvoid()} THEN t."avoidDeviceId" END AS avoided
    FROM "Task" t WHERE t.status = 'queued' AND ${wants} AND ${FITS_API} AND CASE
      WHEN ${IS_ITS_TURN} AND t.computer = d.computer AND ${meetsWants(Prisma.sql`d.plugins`)} AND ${NOT_HELD}
      THEN ARRAY[t."avoidDeviceId"] IS DISTINCT FROM d.ids OR NOT ${mustAvoid()} END
    ORDER BY t.turn, t.number LIMIT ${take}`;
  const waiting = await tx.$queryRaw<Waiting[]>`
    WITH idle AS (
      SELECT d.id, d.pool, d."apiLevel", d."explorationId", d."leasedAt", d.computer, h."readyPlugins" AS plugins
      FROM ${DEVICES} WHERE ${isIdle()}),
    found AS (
      SELECT best.* FROM (
        SELECT pool, "apiLevel", "explorationId", computer, plugins,
          (array_agg(id ORDER BY "leasedAt" NULLS FIRST))[:${MOST_CHOICES}::int] AS ids
        FROM idle GROUP BY 1, 2, 3, 4, 5) d,
        LATERAL (${best(Prisma.sql`t.pool = d.pool`, MOST_PAIRS)}) best
      UNION ALL
      SELECT best.* FROM (SELECT id, "apiLevel", "explorationId", computer, plugins, ARRAY[id] AS ids FROM idle) d,
        LATERAL (${best(Prisma.sql`t."deviceId" = d.id`, 1)}) best)
    SELECT t.id, t.number, t.name, t."projectId", t."lastDeviceId",
      ARRAY(
        SELECT i.id::text FROM found f JOIN idle i ON i.id = ANY(f.ids) AND i.id IS DISTINCT FROM f.avoided
        WHERE f.id = t.id ORDER BY i."leasedAt" NULLS FIRST) AS devices,
      t."releasedFence" <> (SELECT fence FROM "Device" WHERE id = t."deviceId") AS used,
      (SELECT count(*)::int FROM "Attempt" a WHERE a."taskId" = t.id) AS attempts
    FROM "Task" t WHERE t.id = ANY(ARRAY(SELECT id FROM found)) ORDER BY t.turn, t.number`;

  const pairs = new Map<string, Waiting>();
  for (const task of waiting) {
    const free = task.devices.filter((id) => !pairs.has(id));
    // Not the one that has just failed it, if there is another.
    const deviceId = free.find((id) => id !== task.lastDeviceId) ?? free[0];
    if (deviceId !== undefined && pairs.size < MOST_PAIRS) pairs.set(deviceId, task);
  }
  return { pairs, more: pairs.size > 0 && (waiting.length > pairs.size || pairs.size === MOST_PAIRS) };
}
