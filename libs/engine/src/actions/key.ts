import type { Key } from '#contracts';
import type { StepRun } from '../step-run.ts';

export async function key(run: StepRun, name: Key): Promise<void> {
  await run.settle();
  await run.act({ kind: 'key', key: name });
}
