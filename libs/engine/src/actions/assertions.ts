import { type ActionValues, describeValue, type Target } from '#contracts';
import { present, sameWords, type Screen, type Sighting } from '#screen';
import type { Wait } from '../observer.ts';
import { StepFailure } from '../outcome.ts';
import { absence, sameSize, ifReadable, inPlainView } from '../presence.ts';
import type { StepRun } from '../step-run.ts';
import { see } from './waits.ts';

export function expect(run: StepRun, target: Target): Promise<void> {
  return see(run, target, false);
}

export async function expectGone(run: StepRun, target: Target): Promise<void> {
  await run.until(
    `${describeValue(target)} to be absent`,
    inPlainView(run.stage, target, absence(target, false)),
  );
}

export async function expectCount(
  run: StepRun,
  { of: target, ...wanted }: ActionValues['expect_count'],
): Promise<void> {
  const { is, at_least: least = is ?? 0, at_most: most = is ?? Infinity } = wanted;
  const counting: Wait<number> = {
    targets: [target],
    look: (screen) => {
      const count = present(screen, target, {}).length;
      const fits = count >= least && count <= most && count === (is ?? count);
      return fits ? ifReadable(screen, count) : { why: () => `there ${count === 1 ? 'is' : 'are'} ${count}` };
    },
    agree: (earlier, later, screens) => earlier === later && sameSize(screens),
  };
  const what = `a count of ${describeValue(wanted)} of ${describeValue(target)}`;
  const count = await run.until(what, least > 0 ? counting : inPlainView(run.stage, target, counting));
  run.found.output = String(count);
}

export async function expectToast(run: StepRun, words: string): Promise<void> {
  run.need('toasts');
  const { fresh } = run.stage.observer.toasts;
  const look = (screen: Screen): Sighting<true> => {
    if ([...fresh].some((toast) => sameWords(toast, words))) return { value: true };
    if (screen.toasts.some((toast) => sameWords(toast, words)))
      return { why: () => 'the one in view is from before the last input' };
    return { why: () => (fresh.size > 0 ? `the toast said ${describeValue([...fresh])}` : 'no toast came') };
  };
  await run.until(`the toast "${words}"`, {
    look,
    agree: () => true,
    decisive: () => true,
    mayHaveHeld: true,
  });
}

export async function expectEqual(_run: StepRun, [left, right]: ActionValues['expect_equal']): Promise<void> {
  if (left !== right) throw new StepFailure(`"${left}" is not "${right}"`);
}
