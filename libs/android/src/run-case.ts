import { type Case, clip, DEFAULT_LIMITS, type Outcome, type Values, type Handover } from '#contracts';
import {
  type Control,
  Engine,
  outcomeOf,
  type StepResult,
  type TaskFolder,
  withTimeLimit,
  type Pilot,
  type Steering,
  type Untimed,
} from '#engine';
import type { AndroidDevice } from './android-device.ts';

export interface CaseRun {
  case: Case;
  values: Values;
  folder: TaskFolder;
  /** What is left to do between readying the device and the first input, such as installing a build. */
  setUp: (control: Control) => Promise<void>;
  onStep: (result: StepResult) => void;
  pilot?: Pilot;
  /** Given the way to stop the task's clock during a pause. */
  steering?: (untimed: Untimed) => Steering;
  handover?: Handover;
}

/** Runs a case within its limits, from readying the device to putting it back. It never rejects. */
export async function runCase(device: AndroidDevice, run: CaseRun, holder: Control): Promise<Outcome> {
  const { values, folder, onStep, pilot, handover, case: source } = run;
  const limitMs = source.limits?.task_ms ?? DEFAULT_LIMITS.task_ms;
  const outcome = await withTimeLimit(holder, limitMs, 'This task', async (control, untimed) => {
    await device.prepare(control, source.limits);
    await run.setUp(control);
    return new Engine(device, folder).run(source, {
      control,
      cleanup: holder,
      values,
      onStep,
      pilot,
      handover,
      steering: run.steering?.(untimed),
    });
  }).catch(outcomeOf);
  await device.tidy();
  if (!device.fellBack) return outcome;
  return {
    ...outcome,
    reason: `${clip(outcome.reason, 3800)} (by the shell driver, since the on-device server kept dying)`,
  };
}
