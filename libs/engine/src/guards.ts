import { describeValue, type Target } from '#contracts';
import { visibility } from './presence.ts';
import type { StepRun } from './step-run.ts';

/** Whether the target is on the screen, once the last input has played out. */
export function isVisible(run: StepRun, target: Target): Promise<boolean> {
  return run.until(`a clear look for ${describeValue(target)}`, visibility(target));
}

/** Why the step's own conditions leave it out, if they do. */
export async function reasonToSkip(run: StepRun): Promise<string | undefined> {
  // Only the conditions are filled in, since what they guard may use a variable that has no value yet.
  const { if: test, when, unless_visible: unless } = run.step;
  const { scope } = run.setting;
  const { equals, differs } = scope.fill(test) ?? {};
  if (equals && equals[0] !== equals[1]) return `"${equals[0]}" is not "${equals[1]}"`;
  if (differs && differs[0] === differs[1]) return `Both are "${differs[0]}"`;
  if (when !== undefined && !(await isVisible(run, scope.fill(when))))
    return `${describeValue(when)} is not on the screen`;
  if (unless !== undefined && (await isVisible(run, scope.fill(unless))))
    return `${describeValue(unless)} is on the screen`;
  return undefined;
}
