import { type ActionValues, describeValue, type Target, DEFAULT_WAIT_MS } from '#contracts';
import { sameLook, type Screen, type Sighting } from '#screen';
import { isVisible } from '../guards.ts';
import type { Wait } from '../observer.ts';
import { timedOut } from '../outcome.ts';
import { absence, inPlainView, presence, sameSize, obstacleOn } from '../presence.ts';
import { REST_MS, type StepRun } from '../step-run.ts';
import { touchPoint } from './aim.ts';

export async function see(run: StepRun, target: Target, inPart: boolean): Promise<void> {
  const { stage } = run;
  run.found.target = (await run.until(describeValue(target), presence(target, inPart))).visible;
  stage.meant = stage.observer.lastSeen && obstacleOn(stage.observer.lastSeen, stage);
}

export function waitFor(run: StepRun, target: Target): Promise<void> {
  return see(run, target, true);
}

/** A case that ends on a wait rests its verdict on it. */
function going(run: StepRun, target: Target): Wait<true> {
  const gone = absence(target, true);
  return run.setting.last ? inPlainView(run.stage, target, gone) : gone;
}

export async function waitGone(run: StepRun, target: Target): Promise<void> {
  await run.until(`${describeValue(target)} to go`, going(run, target));
}

export async function wait(run: StepRun, conditions: ActionValues['wait']): Promise<void> {
  const { for: wanted, gone: unwanted, stable_ms: steadyMs } = conditions;
  const there = wanted === undefined ? undefined : presence(wanted, true);
  const gone = unwanted === undefined ? undefined : going(run, unwanted);
  const look = (screen: Screen): Sighting<Screen> => {
    const [seen, missed] = [there?.look(screen), gone?.look(screen)];
    if (seen && 'why' in seen) return seen;
    return missed && 'why' in missed ? missed : { value: screen };
  };
  const agree = (earlier: Screen, later: Screen): boolean =>
    steadyMs === undefined ? !gone || sameSize([earlier, later]) : sameLook(earlier, later);
  const decisive = (): boolean => !gone && steadyMs === undefined;

  const timeoutMs = run.step.timeout_ms ?? ((there ?? gone) ? DEFAULT_WAIT_MS : REST_MS) + (steadyMs ?? 0);
  const targets = [wanted, unwanted].filter((target) => target !== undefined);
  const waited = await run.watch({ targets, look, agree, decisive, steadyMs }, timeoutMs);
  if ('why' in waited) throw timedOut(timeoutMs, describeValue(conditions), waited.why());
  if (!waited.settled) run.notes.add('The screen never came to rest');
}

export function waitIdle(run: StepRun, ms: number): Promise<void> {
  return wait(run, { stable_ms: ms });
}

export async function ensureVisible(
  run: StepRun,
  { target, opener }: ActionValues['ensure_visible'],
): Promise<void> {
  if (await isVisible(run, target)) return void run.notes.add('It was open already');
  await run.send({ kind: 'tap', point: await touchPoint(run, opener, 'tap') });
  await see(run, target, true);
}
