import { pause } from '../pause.ts';
import type { StepRun } from '../step-run.ts';

export async function sleep(run: StepRun, ms: number): Promise<void> {
  await pause(ms, run.signal);
  run.stage.observer.forget();
}
