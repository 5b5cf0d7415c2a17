import type { ActionValues, Bounds, Direction, Point } from '#contracts';
import {
  appWindows,
  centreOf,
  type Element,
  heightOf,
  type Screen,
  uncoveredPart,
  widthOf,
  windowsOver,
} from '#screen';
import { StepFailure } from '../outcome.ts';
import type { StepRun } from '../step-run.ts';
import { requireOnScreen } from './tap.ts';

const SWIPE_MS = 300;

export interface Stroke {
  from: Point;
  to: Point;
}

export async function swipe(run: StepRun, way: ActionValues['swipe']): Promise<void> {
  const screen = await run.settle();
  let stroke: Stroke;
  if (typeof way === 'string') {
    const area = touchableArea(screen, appWindows(screen)[0]?.elements[0]);
    if (!area) throw new StepFailure('The app is covered, so there is nowhere to swipe');
    stroke = strokeAcross(area, way);
  } else {
    stroke = { from: [way[0], way[1]], to: [way[2], way[3]] };
    requireOnScreen(screen, stroke.from);
  }
  run.target = undefined;
  run.touch = stroke.from;
  await run.act({ kind: 'swipe', ...stroke, ms: SWIPE_MS });
}

/** The part of a container that is clear of the keyboard and the bars: a stroke over keys would type. */
export function touchableArea(screen: Screen, container: Element | undefined): Bounds | undefined {
  return container && uncoveredPart(container, windowsOver(screen, container));
}

/** Through the middle, and well clear of the edges, where a stroke means Back or Home. */
export function strokeAcross(area: Bounds, direction: Direction): Stroke {
  const [x, y] = centreOf(area);
  const sign = direction === 'up' || direction === 'left' ? -1 : 1;
  const vertical = direction === 'up' || direction === 'down';
  const dx = vertical ? 0 : sign * Math.round(widthOf(area) * 0.3);
  const dy = vertical ? sign * Math.round(heightOf(area) * 0.3) : 0;
  return { from: [x - dx, y - dy], to: [x + dx, y + dy] };
}
