import type { Bounds } from '#contracts';
import { type Element, heightOf, type Screen, type Window } from '#screen';
import { boxesIn, loneDigit } from './neighbours.ts';
import { Privacy } from './privacy.ts';

/** Of a keyboard's height. Its strip is about a sixth. */
const STRIP_SHARE = 0.25;

/** What to blank in an image taken between these reads. Undefined if something to hide has no bounds. */
export function privateRegions(
  screens: Screen[],
  hides: (label: string) => boolean,
  privacy: Privacy,
): Bounds[] | undefined {
  // A copy, so that the caller's goes on masking for the screen that it learned last.
  const aware = new Privacy(privacy.toJSON());
  for (const screen of screens) aware.learn(screen);
  // A lone digit is private only in its box: blanking the keys that match would spell the code out.
  const conceals = (label: string): boolean =>
    label !== '' && (hides(label) || (loneDigit(label) === '' && aware.isPrivate(label)));
  if (screens.some(({ toasts }) => toasts.some(conceals))) return undefined;

  const hidden = screens.map(({ windows }) => {
    const boxes = windows.flatMap(boxesIn).filter(({ forCode, digits }) => forCode || conceals(digits));
    const shown = windows.flatMap(({ elements }) => elements.filter(({ visible }) => visible));
    return [
      ...shown.filter(({ password, text, desc, hint }) => password || [text, desc, hint].some(conceals)),
      ...boxes.flatMap(({ elements }) => elements),
    ];
  });
  const typing = hidden.flat().some(({ focused, editable }) => focused && editable);
  const keyboards = screens.flatMap(({ windows }) => windows.filter(({ kind }) => kind === 'keyboard'));
  return [...swept(hidden), ...(typing ? keyboards.map(suggestionStrip) : [])];
}

/** An element that moved between the reads may be anywhere on its way in the image. */
function swept(reads: Element[][]): Bounds[] {
  const regions = new Map<string, Bounds>();
  for (const elements of reads) {
    const seen = new Map<string, number>();
    for (const { id, text, desc, visible, bounds } of elements) {
      const name = JSON.stringify([id, text, desc]);
      const nth = (seen.get(name) ?? 0) + 1;
      seen.set(name, nth);
      const now = visible ?? bounds;
      const [left, top, right, bottom] = regions.get(name + nth) ?? now;
      regions.set(name + nth, [
        Math.min(left, now[0]),
        Math.min(top, now[1]),
        Math.max(right, now[2]),
        Math.max(bottom, now[3]),
      ]);
    }
  }
  return [...regions.values()];
}

/** A keyboard's area starts at the first thing that it reports, which is the strip or else the keys under it. */
function suggestionStrip({ area, elements: [root] }: Window): Bounds {
  const depth = heightOf(area) * STRIP_SHARE;
  return [area[0], Math.max((root?.bounds ?? area)[1], area[1] - depth), area[2], area[1] + depth];
}
