import type { StepRecord, Taped } from '#contracts';
import { type Database, transition } from '../database/database.ts';
import { fillEntry, leavesGap } from '../exploration-state/entries.ts';

/**
 * Files the steps that an attempt of a goal ran under the entry that started it. The attempt may have ended
 * already, since a pause ends it before its device agent has wound up. Gives the goal's task, if it is a goal.
 */
export async function keepGoalTape(
  db: Database,
  hostId: string,
  attemptId: string,
  taped: Taped | undefined,
): Promise<string | undefined> {
  if (!taped) return undefined;
  const attempt = await db.attempt.findUnique({
    where: { id: attemptId, device: { hostId }, task: { explorationId: { not: null } } },
    include: { steps: { where: { receipt: { in: ['failed', 'unknown'] } } } },
  });
  if (!attempt) return undefined;
  const gap = attempt.steps.some(({ receipt, detail }) => leavesGap({ ...(detail as StepRecord), receipt }));
  await transition(db, async (tx) => {
    const entry = await tx.entry.findFirst({
      where: { taskId: attempt.taskId, attempt: { lte: attempt.number } },
      orderBy: { number: 'desc' },
    });
    if (entry?.taped === null) await fillEntry(tx, entry, { taped, gap });
  });
  return attempt.taskId;
}
