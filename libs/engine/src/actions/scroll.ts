import { type Bounds, describeDuration, describeValue, type Direction, type Target } from '#contracts';
import {
  aim,
  areaOf,
  type Element,
  hasRowsAbreast,
  isSideways,
  isWithin,
  present,
  type Screen,
  sight,
  type Sighting,
  visibleElements,
} from '#screen';
import { StepFailure } from '../outcome.ts';
import type { StepRun } from '../step-run.ts';
import { touchableArea } from './aim.ts';
import { strokeAcross } from './swipe.ts';

const SCROLL_LIMIT_MS = 60_000;
/** The finger goes against the way of looking. */
const FINGER: Record<Direction, Direction> = { down: 'up', up: 'down', right: 'left', left: 'right' };

interface List {
  element: Element;
  area: Bounds;
}

export async function scroll(run: StepRun, direction: Direction): Promise<void> {
  const look = (screen: Screen): Sighting<List> => listOn(screen, run.step.in);
  if (run.step.in !== undefined)
    await run.until('something to scroll', { look, agree: () => true, decisive: () => true });
  const list = look(await run.settle());
  if ('why' in list) return void run.notes.add('Nothing on the screen scrolls');
  const stroke = strokeAcross(list.value.area, FINGER[direction]);
  Object.assign(run.found, { target: list.value.area, touch: stroke.from });
  await run.act({ kind: 'scroll', ...stroke });
}

/** Scrolls to one end, and then to the other, until the target is in view. */
export async function scrollTo(run: StepRun, target: Target): Promise<void> {
  const { in: container } = run.step;
  const what = describeValue(target);
  const look = (screen: Screen): Sighting<Element> => {
    const list = container === undefined ? undefined : listOn(screen, container);
    if (!list) return sight(screen, target, { hints: true });
    if ('why' in list) return list;
    // The same words elsewhere on the screen are not what a named container was searched for.
    const inside = present(screen, target, { hints: true }).find((element) =>
      isWithin(element, list.value.element),
    );
    return inside ? { value: inside } : { why: () => `it is not in ${describeValue(container)}` };
  };

  await run.until(what, {
    look: (screen): Sighting<unknown> => {
      const [list, seen] = [listOn(screen, container), look(screen)];
      return 'why' in list && 'why' in seen
        ? { why: () => `${list.why()}, and ${seen.why()}` }
        : { value: true };
    },
    agree: () => true,
    decisive: () => true,
  });
  await scrollUntil(run, what, look);
}

export async function scrollUntil(
  run: StepRun,
  what: string,
  look: (screen: Screen) => Sighting<Element>,
): Promise<void> {
  const { in: container, direction, timeout_ms: limitMs = SCROLL_LIMIT_MS } = run.step;
  const deadline = performance.now() + limitMs;
  let ways: Direction[] | undefined;
  for (let screen = await run.settle(); ;) {
    const [seen, found] = [look(screen), listOn(screen, container)];
    const list = 'value' in found ? found.value : undefined;
    ways ??= direction ? [direction] : waysOf(list, container !== undefined);
    const [way] = ways;
    const late = performance.now() > deadline;
    if ('value' in seen && (!list || late || !way || !isCutOff(seen.value, list, way))) {
      run.found.target = seen.value.visible;
      return;
    }
    if (!list || !way || late) {
      const how = late
        ? `for ${describeDuration(limitMs)}`
        : direction
          ? `${direction} to the end`
          : 'to both ends';
      throw new StepFailure(
        `Scrolled ${how} in search of ${what}, but ${'why' in seen ? seen.why() : 'it moved'}`,
      );
    }
    await run.send({ kind: 'scroll', ...strokeAcross(list.area, FINGER[way]) });
    const notes = run.notes.size;
    screen = await run.settle();
    const after = listOn(screen, container);
    if ('value' in after && rowsOf(after.value) !== rowsOf(list)) continue;
    // No effect is how a list says that it has ended, which is not worth a note.
    for (const note of [...run.notes].slice(notes)) run.notes.delete(note);
    run.stage.observer.trustLastInput();
    ways = 'value' in look(screen) ? [] : ways.slice(1);
  }
}

/** The named container or the list that holds it; else the largest list, and of equals the innermost. */
function listOn(screen: Screen, container: Target | undefined): Sighting<List> {
  let lists = visibleElements(screen).filter(({ scrollable }) => scrollable);
  if (container !== undefined) {
    const named = aim(screen, container, { anyState: true });
    if ('why' in named) return { why: () => `as for ${describeValue(container)}, ${named.why()}` };
    const { element } = named.value;
    const inner = lists.filter((list) => isWithin(list, element));
    const holder =
      element.children.length === 0 ? lists.findLast((list) => isWithin(element, list)) : undefined;
    lists = element.scrollable || inner.length === 0 ? [holder ?? element] : inner;
  }
  let best: List | undefined;
  for (const element of lists) {
    const area = touchableArea(screen, element);
    if (area && (!best || areaOf(area) >= areaOf(best.area))) best = { element, area };
  }
  return best ? { value: best } : { why: () => 'nothing scrolls' };
}

/** A pager is turned only when named. */
function waysOf(list: List | undefined, named: boolean): Direction[] {
  const sideways = list && (hasRowsAbreast(list.element) || (named && isSideways(list.element)));
  return sideways ? ['right', 'left'] : ['down', 'up'];
}

/** Bounds come clipped, so a row at the edge where rows come in may be only a sliver. */
function isCutOff(element: Element, { element: list, area }: List, way: Direction): boolean {
  const [left, top, right, bottom] = element.bounds;
  const atEdge = {
    down: bottom >= area[3],
    up: top <= area[1],
    right: right >= area[2],
    left: left <= area[0],
  };
  return element !== list && isWithin(element, list) && atEdge[way];
}

/** What the list shows and where, whatever a clock elsewhere on the screen does. */
function rowsOf({ element }: List): string {
  const describe = ({ text, desc, bounds, children }: Element): string =>
    `${text}${desc}${bounds.join()}${children.map(describe).join()}`;
  return describe(element);
}
