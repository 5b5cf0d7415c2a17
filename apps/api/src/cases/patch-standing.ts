import { type Case, type Change, type Heal, standingIn } from '#contracts';
import type { Transaction } from '../database/database.ts';

function lacks(content: Case | null, change: Change): boolean {
  return content !== null && standingIn(content, change) === 'due';
}

interface Held {
  content: Case;
  file: Case | null;
}

/** How a change that nobody has decided on stands to a line. */
export function standingOf(
  { content, file }: Held,
  change: Change,
): { state: 'open' | 'outdated'; needsFile: boolean } {
  return { state: lacks(content, change) ? 'open' : 'outdated', needsFile: lacks(file, change) };
}

/** After a change to a line. A step can come back, as when two checkouts take turns, and its patch then does too. */
export async function restatePatches(
  tx: Transaction,
  line: Held & { caseId: string; branch: string },
): Promise<void> {
  const patches = await tx.patch.findMany({
    where: { caseId: line.caseId, branch: line.branch, state: { not: 'rejected' } },
    select: { id: true, state: true, needsFile: true, heal: true },
  });
  for (const { id, state, needsFile, heal } of patches) {
    const now = { ...standingOf(line, (heal as Heal).change), ...(state === 'accepted' && { state }) };
    if (now.state !== state || now.needsFile !== needsFile)
      await tx.patch.updateMany({ where: { id }, data: now });
  }
}
