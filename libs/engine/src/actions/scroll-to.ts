import { type Bounds, describeDuration, describeValue, type Direction, type Target } from '#contracts';
import {
  areaOf,
  type Element,
  isWithin,
  sameLayout,
  type Screen,
  sight,
  type Sighting,
  visibleElements,
} from '#screen';
import { StepFailure } from '../outcome.ts';
import type { StepRun } from '../step-run.ts';
import { strokeAcross, touchableArea } from './swipe.ts';

const SCROLL_LIMIT_MS = 60_000;

/** Scrolls the main list down to its end, and then back up, until the target is in view. */
export async function scrollTo(run: StepRun, target: Target): Promise<void> {
  const what = describeValue(target);
  const look = (screen: Screen): Sighting<Element> => sight(screen, target, { hints: true });
  const limitMs = run.timeoutMs ?? SCROLL_LIMIT_MS;
  const deadline = performance.now() + limitMs;

  await run.until({
    what,
    look: (screen): Sighting<unknown> =>
      mainList(screen) ? { value: true } : withNothingToScroll(look(screen)),
    agree: () => true,
    decisive: () => true,
  });

  const fingers: Direction[] = ['up', 'down'];
  for (let screen = await run.settle(); ;) {
    const seen = look(screen);
    const list = mainList(screen);
    const finger = fingers[0];
    const late = performance.now() > deadline;
    if ('value' in seen && (!list || late || finger !== 'up' || !isCutOff(seen.value, list))) {
      run.target = seen.value.visible;
      return;
    }
    if (!list || !finger || late) {
      const how = late ? `for ${describeDuration(limitMs)}` : 'to both ends';
      throw new StepFailure(
        `Scrolled ${how} in search of ${what}, but ${'why' in seen ? seen.why() : 'it moved'}`,
      );
    }
    await run.send({ kind: 'scroll', ...strokeAcross(list.area, finger) });
    // No effect is how a list says that it has ended, which is not worth a note.
    await run.stage.observer.effect(run.control.signal);
    const before = screen;
    screen = await run.settle();
    if (sameLayout(before, screen) && sameRows(before, screen)) fingers.shift();
  }
}

function withNothingToScroll(seen: Sighting<Element>): Sighting<Element> {
  return 'value' in seen ? seen : { why: () => `nothing scrolls, and ${seen.why()}` };
}

interface List {
  element: Element;
  area: Bounds;
}

/** The largest thing that scrolls; of equals the innermost, as a pager holds its list. */
function mainList(screen: Screen): List | undefined {
  let best: List | undefined;
  for (const element of visibleElements(screen)) {
    const area = element.scrollable ? touchableArea(screen, element) : undefined;
    if (area && (!best || areaOf(area) >= areaOf(best.area))) best = { element, area };
  }
  return best;
}

/** Bounds come clipped, so a row that reaches the list's lower edge may be only a sliver. */
function isCutOff(element: Element, list: List): boolean {
  return element !== list.element && isWithin(element, list.element) && element.bounds[3] >= list.area[3];
}

/** Whether the list shows what it did, though a clock elsewhere on the screen has moved on. */
function sameRows(before: Screen, after: Screen): boolean {
  const [was, is] = [before, after].map((screen) => {
    const list = mainList(screen)?.element;
    const rows = visibleElements(screen).filter((element) => list && isWithin(element, list));
    return rows.map(({ text, desc }) => text + desc).join('\n');
  });
  return was === is;
}
