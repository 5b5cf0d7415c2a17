import { type Case, clip, DEFAULT_LIMITS, type Outcome, type Values } from '#contracts';
import { type Control, Engine, outcomeOf, type StepResult, type TaskFolder, withTimeLimit } from '#engine';
import type { AndroidDevice } from './android-device.ts';

export interface CaseRun {
  case: Case;
  values: Values;
  folder: TaskFolder;
  /** What is left to do between readying the device and the first input, such as installing a build. */
  setUp: (control: Control) => Promise<void>;
  onStep: (result: StepResult) => void;
}

/** Runs a case within its limits, from readying the device to putting it back. It never rejects. */
export async function runCase(device: AndroidDevice, run: CaseRun, holder: Control): Promise<Outcome> {
  const { values, folder, onStep, case: source } = run;
  const limitMs = source.limits?.task_ms ?? DEFAULT_LIMITS.task_ms;
  const outcome = await withTimeLimit(holder, limitMs, 'This task', async (control) => {
    await device.prepare(control, source.limits);
    await run.setUp(control);
    return new Engine(device, folder).run(source, { control, cleanup: holder, values, onStep });
  }).catch(outcomeOf);
  await device.tidy();
  if (!device.fellBack) return outcome;
  return {
    ...outcome,
    reason: `${clip(outcome.reason, 3800)} (by the shell driver, since the on-device server kept dying)`,
  };
}
