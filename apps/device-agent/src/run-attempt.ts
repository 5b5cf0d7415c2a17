import { ATTEMPT_LIMIT_MS, type Claim, type Outcome } from '#contracts';
import { type Control, Engine, outcomeOf, withTimeLimit } from '#engine';
import type { AttemptCalls } from './attempt-calls.ts';
import type { BuildCache } from './build-cache.ts';
import type { Hold } from './hold.ts';
import type { Slot } from './slot.ts';
import { StepUploader } from './step-uploader.ts';

export interface AttemptWork {
  claim: Claim;
  calls: AttemptCalls;
  hold: Hold;
  slot: Slot;
  builds: BuildCache;
  log: (message: string) => void;
}

/** Runs a claimed attempt, and gives its outcome once its trace is stored. It never rejects. */
export async function runAttempt(work: AttemptWork): Promise<Outcome> {
  const { hold, slot, calls, log } = work;
  const uploader = new StepUploader(calls);
  const outcome = await withTimeLimit(hold, ATTEMPT_LIMIT_MS, 'An attempt', (control) =>
    slot.turn(() => drive(work, control, uploader)),
  ).catch(outcomeOf);
  const fault = await uploader.flush();
  if (fault) log(`Some steps of a trace were not stored: ${outcomeOf(fault).reason}`);
  return outcome;
}

async function drive(
  { claim, calls, slot, builds }: AttemptWork,
  control: Control,
  uploader: StepUploader,
): Promise<Outcome> {
  control.permit();
  const device = await slot.prepare(claim.lease.driver, control);
  if (claim.build)
    await builds.use(
      claim.build,
      () => calls.build(control.signal),
      (apk) => device.install(apk, control),
    );
  await calls.begin();
  return new Engine(device).run(claim.case, {
    control,
    values: claim,
    onStep: (result) => uploader.add(result),
  });
}
