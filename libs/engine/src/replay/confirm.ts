import { describeDuration, describeValue, type Effect, type Landmarks } from '#contracts';
import {
  landmarksOf,
  newToasts,
  type Screen,
  screenLikeness,
  showsOnlyDialog,
  type Sighting,
  visibleElements,
} from '#screen';
import { StepFailure } from '../outcome.ts';
import { clearDialog } from './consult.ts';
import { asksSomething, nameOfRecorded, nameOfScreen } from './dialogs.ts';
import { appChange, idOf } from './effect-seen.ts';
import { isAsRecorded, isAtRest, isOtherPage, markOf, PATIENCE_MS, recognises } from './recognition.ts';
import type { Repair } from './repair.ts';
import { commits, tellsOfTrouble } from './wording.ts';

/** How long an effect is looked for that may lie outside a smaller display. */
const OUT_OF_VIEW_MS = 1000;
/** How like the recorded page it must be, where arriving is all that vouches for a target. */
const SURE = 0.75;

/**
 * Waits for the effect that the step had when it was recorded. With none at all, the step fails. With
 * another, it gives a doubt: assertions may still show what went wrong, and the case cannot pass.
 */
export async function confirm(repair: Repair, before: Screen): Promise<string | undefined> {
  const { run } = repair;
  const { observer, device } = run.stage;
  const { effect } = repair.old.seen;
  const onlyToast = effect?.toast !== undefined && !effect.ids;
  if (!effect || (onlyToast && device.lacks('toasts') !== undefined)) return undefined;
  const mayBeHidden = !repair.unvouched && mayLieOutOfView(effect, repair.old.seen.screen, before);
  const { waitMs } = run;
  const afterCommit = commits(repair.old.seen.target?.label ?? '');
  const look = (screen: Screen): Sighting<true> => judge(repair, effect, before, screen);
  const shown = { look, agree: () => true, decisive: () => true, mayHaveHeld: true };

  let deadline = performance.now() + waitMs;
  let refreshed = false;
  for (let earlier: Screen | undefined; ;) {
    const waited = await run.watch(shown, Math.min(waitMs, PATIENCE_MS));
    const screen = observer.lastSeen as Screen;
    if ('value' in waited) {
      if (effect.screen && !isAsRecorded(effect.screen, screen))
        repair.outdated('The page that it leads to is in other words');
      return undefined;
    }
    const late = performance.now() >= deadline;
    const dead = !hasChanged(before, screen);
    const stranger = asksSomething(screen) && isOtherPage(before, screen);
    const inTheWay = stranger && repair.allowed && (late || isAtRest(earlier, screen));
    if (inTheWay && (await clearDialog(repair, screen, `It cannot go on: ${waited.why()}`, afterCommit))) {
      deadline = performance.now() + waitMs;
    } else if (dead && mayBeHidden && (late || performance.now() >= deadline - waitMs + OUT_OF_VIEW_MS)) {
      run.notes.add('Its effect was not seen, and may lie outside this display');
      return undefined;
    } else if (late && dead) {
      // A tree that an input left as it was may be a cached one.
      if (!refreshed && (refreshed = device.refresh())) continue;
      const what = `Nothing changed in ${describeDuration(waitMs)}. When it was recorded, ${describeEffect(effect)}`;
      throw repair.unvouched ? repair.stuck(what) : new StepFailure(what);
    } else if (late) {
      if (repair.unvouched || !repair.allowed) throw repair.stuck(`It had another effect: ${waited.why()}`);
      return `It had another effect: ${waited.why()}`;
    }
    earlier = screen;
  }
}

/** On a smaller display, what changed within a page may be below its fold. */
function mayLieOutOfView(
  { screen, toast, ids = [] }: Effect,
  { size: [width, height] }: Landmarks,
  now: Screen,
): boolean {
  const shown = visibleElements(now);
  const isSmaller = now.width < width || now.height < height;
  return (
    !screen &&
    toast === undefined &&
    isSmaller &&
    shown.some(({ scrollable }) => scrollable) &&
    !shown.some((element) => ids.includes(idOf(element)))
  );
}

function hasChanged(before: Screen, after: Screen): boolean {
  const { added, removed } = appChange(before, after);
  return added.length + removed.length + newToasts(before, after).length > 0;
}

function describeEffect({ screen, toast, labels = [] }: Effect): string {
  if (screen) return `it led to ${nameOfRecorded(screen)}`;
  const mark = (toast === undefined ? labels : [toast])
    .find((label) => /\p{L}/u.test(label))
    ?.replaceAll('#', '…');
  return mark === undefined ? 'it changed the screen' : `it brought ${describeValue(mark)}`;
}

function judge(repair: Repair, effect: Effect, before: Screen, screen: Screen): Sighting<true> {
  const { stage } = repair.run;
  const { ids, labels = [], toast } = effect;
  const instead = (now: () => string): Sighting<true> => ({
    why: () => `when it was recorded ${describeEffect(effect)}, and now ${now()}`,
  });
  const elsewhere = instead(() => `this is ${nameOfScreen(screen)}`);
  // The same toast twice running cannot be told from one.
  if (screen.toasts.some((each) => markOf(each) === toast)) return { value: true };
  if (!hasChanged(before, screen)) return instead(() => 'nothing has changed');
  if (effect.screen) return hasArrived(repair, effect.screen, before, screen) ? { value: true } : elsewhere;
  // All that is known is that something changed.
  if (!ids && toast === undefined) return { value: true };

  const home = repair.opened ? repair.old.seen.screen : repair.seen.screen;
  if (showsOnlyDialog(screen) !== Boolean(home.dialog) || !recognises(stage, home, screen)) return elsewhere;
  const { added } = appChange(before, screen);
  const labelled = added.map(({ text, desc }) => text || desc).filter(Boolean);
  const isNews = (label: string): boolean =>
    tellsOfTrouble(label) && ![toast, ...labels].includes(markOf(label));
  const trouble = [...newToasts(before, screen), ...(added.length <= 2 ? labelled : [])].find(isNews);
  if (trouble !== undefined) return instead(() => `it brought ${describeValue(trouble)}`);
  if (added.some((element) => ids?.includes(idOf(element))) && !repair.unvouched) return { value: true };
  if (labelled.some((label) => labels.includes(markOf(label)))) return { value: true };

  // Labels follow the data and the language, so other ones prove nothing by themselves.
  const unmoved = visibleElements(screen).some(
    (element) => ids?.includes(idOf(element)) && !added.includes(element),
  );
  const strict = repair.unvouched
    ? !repair.isAmidRewording(screen) && (labels.length > 0 || toast !== undefined)
    : unmoved;
  const [other] = [...labelled, ...screen.toasts];
  return strict
    ? instead(() => (other === undefined ? 'that did not come' : `it brought ${describeValue(other)}`))
    : { value: true };
}

/** The page that was left may itself be much like the next, and so may a wrong one that a new control leads to. */
function hasArrived({ run, unvouched }: Repair, wanted: Landmarks, before: Screen, screen: Screen): boolean {
  if (!isOtherPage(before, screen) || !recognises(run.stage, wanted, screen)) return false;
  return !unvouched || screenLikeness(wanted, screen) >= SURE || wanted.layout === landmarksOf(screen).layout;
}
