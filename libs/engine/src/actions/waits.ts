import { describeValue, type Target } from '#contracts';
import { appWindows, describeElement, present, sameBounds, type Screen, sight, type Sighting } from '#screen';
import type { StepRun } from '../step-run.ts';

async function see(run: StepRun, target: Target, inPart: boolean): Promise<void> {
  const element = await run.until({
    what: describeValue(target),
    look: (screen) => sight(screen, target, { inPart, hints: inPart }),
    agree: (earlier, later) => sameBounds(earlier.bounds, later.bounds),
    decisive: () => true,
  });
  run.target = element.visible;
}

export function waitFor(run: StepRun, target: Target): Promise<void> {
  return see(run, target, true);
}

export function expect(run: StepRun, target: Target): Promise<void> {
  return see(run, target, false);
}

export async function waitGone(run: StepRun, target: Target): Promise<void> {
  await run.until({
    what: `${describeValue(target)} to go`,
    look: (screen) => absence(screen, target),
    // A tree that is still filling in may yet bring it back.
    agree: (earlier, later) => later <= earlier,
  });
}

/** Gives the size of a tree that lacks the target. */
function absence(screen: Screen, target: Target): Sighting<number> {
  const found = present(screen, target, { inPart: true, hints: true })[0];
  if (found) return { why: () => `${describeElement(found)} is still there` };
  const size = appWindows(screen).reduce((sum, window) => sum + window.elements.length, 0);
  return size > 1 ? { value: size } : { why: () => 'the app showed nothing that could be read' };
}
