import type { Bounds } from '#contracts';
import { FAR, heightOf } from './geometry.ts';
import { placesOf } from './places.ts';
import { type Element, isWithin, ownerOf } from './screen.ts';

const SLIDER_CLASS = /SeekBar|Slider|RatingBar/;
const NUMBER = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;
/** A row is at most this many times as tall as a label or switch in it. */
const ROW_HEIGHTS = 8;

const switchesNear = placesOf(({ checkable }) => checkable);

export function isEnabled(element: Element): boolean {
  return element.enabled && ownerOf(element)?.enabled !== false;
}

/** Older switches give their state as their text. */
export function isStateWord(text: string): boolean {
  return /^(?:on|off)$/i.test(text);
}

export function isSlider(element: Element): boolean {
  return SLIDER_CLASS.test(element.className);
}

export function isSpinner({ className }: Element): boolean {
  return className.endsWith('ProgressBar');
}

/** The tree does not say which way a list runs. Its class may tell. */
export function isSideways({ className }: Element): boolean {
  return /Horizontal|ViewPager|Gallery/.test(className);
}

/** The other sign that a list runs sideways. */
export function hasRowsAbreast({ children: [first, ...rest] }: Element): boolean {
  if (!first || rest.length === 0) return false;
  return rest.every(({ bounds }) => bounds[1] === first.bounds[1] && bounds[0] > first.bounds[0]);
}

/** Whether the element holds exactly this. A slider's text is its number, written as in "7.0". */
export function hasValue(element: Element, value: string | number): boolean {
  const { text, editable, className } = element;
  // A layout has no text either, but it is not an empty field.
  if (value === '') return text === '' && (editable || className.endsWith('TextView'));
  if (typeof value === 'string' && !(isSlider(element) && NUMBER.test(value))) return text === value;
  return NUMBER.test(text) && Number(text) === Number(value);
}

/** The tappable row or card that a label stands for, unless that is really the whole page. */
export function rowOf(element: Element): Element {
  const owner = ownerOf(element);
  return owner && fitsRow(owner, element) ? owner : element;
}

function fitsRow(row: Element, part: Element): boolean {
  return heightOf(row.bounds) <= heightOf(part.bounds) * ROW_HEIGHTS;
}

/** A label takes the state of the one switch in its row. Undefined where there is nothing to check. */
export function checkedState(element: Element): boolean | undefined {
  return switchOf(element)?.checked;
}

/** The element itself if it can be checked, else the one switch of its row. */
export function switchOf(element: Element): Element | undefined {
  if (element.checkable) return element;
  const row = rowOf(element);
  if (row.checkable) return row;
  const isInRow = (found: Element): boolean => isWithin(found, row) && fitsRow(row, found);
  const within = row.children.length > 0 ? switchesIn(row.bounds, element, isInRow) : [];
  const switches = within.length > 0 ? within : switchesBeside(element);
  return switches.length === 1 ? switches[0] : undefined;
}

/** Where no clickable row binds them, a switch belongs to a label on its line, unless it has words of its own. */
function switchesBeside(label: Element): Element[] {
  const group = label.parent?.parent ?? label.parent;
  if (!group || (label.text === '' && label.desc === '')) return [];
  const line: Bounds = [-FAR, label.bounds[1], FAR, label.bounds[3]];
  return switchesIn(line, label, (found) => {
    const around = found.parent && ownerOf(found.parent);
    const inOtherRow = around !== undefined && !isWithin(label, around);
    return (
      isWithin(found, group) &&
      !inOtherRow &&
      (found.text === '' || isStateWord(found.text)) &&
      fitsRow(label, found)
    );
  });
}

/** Two at most, which is enough to know that there is not just one. */
function switchesIn(area: Bounds, near: Element, belongs: (found: Element) => boolean): Element[] {
  const switches: Element[] = [];
  switchesNear(near).some(area, (found) => belongs(found) && switches.push(found) > 1);
  return switches;
}

/** What a touch on this element works: its row's switch, or else whatever takes its taps. */
export function controlOf(element: Element): Element {
  return switchOf(element) ?? ownerOf(element) ?? element;
}
