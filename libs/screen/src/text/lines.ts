import type { Bounds } from '#contracts';
import { BoxTree } from '../box-tree.ts';
import { coversOf, uncoveredPart } from '../cover.ts';
import { shortId } from '../describe.ts';
import { heightOf } from '../geometry.ts';
import type { Element, Screen } from '../screen.ts';
import { isEnabled, isSideways } from '../state.ts';
import type { Entry } from './outline.ts';
import { quote, quoteName } from './quote.ts';
import type { Outlined } from './references.ts';

export type Mask = (label: string) => string;

export interface Line {
  ref: string;
  /** All that follows the reference, with labels cut to that many characters. */
  say: (most: number) => string;
  /** Its labels, value and id, masked but not cut. */
  words: string[];
  /** It has no label of its own, so it may share a line with its like. */
  blank: boolean;
}

const NEAR_LENGTH = 24;
/** An icon font's glyphs are private characters, which say nothing to a reader. */
const READABLE = /[^\s\p{Co}\p{Cf}]/u;

export function linesOf(screen: Screen, { window, entries }: Outlined, mask: Mask): Line[] {
  let named: BoxTree<Entry> | undefined;
  const nearestLabel = (entry: Entry): string | undefined => {
    named ??= new BoxTree(
      entries.filter((other) => isNamed(other) && heightOf(other.element.bounds) < heightOf(window.area) / 2),
      ({ element }) => element.bounds,
    );
    const nearest = named.nearest((box) => distance(entry, box));
    const first = nearest.reduce<Entry | undefined>(
      (a, b) => (a && a.element.index < b.element.index ? a : b),
      undefined,
    );
    return first?.labels.find((label) => READABLE.test(label));
  };

  return entries.map((entry): Line => {
    const { element, role } = entry;
    const labels = entry.labels.map((label) => mask(label));
    const value = valueOf(entry, mask);
    const blank = !isNamed(entry) && role !== 'label';
    const id = blank && element.id !== '' ? mask(shortId(element)) : undefined;
    // Every row's switch has the same id, so it is the label that says which this is.
    const needsLabel = blank && role !== 'scroller' && (id === undefined || role !== 'button');
    const label = needsLabel ? nearestLabel(entry) : undefined;
    const near = label === undefined ? undefined : mask(label);

    const kind = kindOf(entry);
    const clues =
      (id === undefined ? '' : ` #${quoteName(id)}`) +
      (near === undefined ? '' : ` near ${quote(near, NEAR_LENGTH)}`);
    const states = statesOf(screen, entry);
    const say = (most: number): string => {
      let line = kind;
      for (const each of labels) line += ` ${quote(each, most)}`;
      return line + clues + (value === undefined ? '' : ` = ${quote(value, most)}`) + states;
    };
    const words = [...labels];
    for (const word of [value, near, element.id && (id ?? mask(shortId(element)))])
      if (word) words.push(word);
    return { ref: element.ref ?? '', say, words, blank };
  });
}

function isNamed({ labels }: Entry): boolean {
  return labels.some((label) => READABLE.test(label));
}

/** A field's label is above it or beside it. Anything else belongs to its own line before any other. */
function distance({ element: { bounds }, role }: Entry, box: Bounds): number {
  const across = Math.max(0, box[0] - bounds[2], bounds[0] - box[2]);
  const down = Math.max(0, box[1] - bounds[3] + 1, bounds[1] - box[3] + 1);
  const isAstray = role === 'field' || role === 'slider' ? box[1] >= bounds[3] : down > 0;
  return across + down + (isAstray ? 10_000 : 0);
}

function valueOf({ element: { text, password }, role }: Entry, mask: Mask): string | undefined {
  return (role === 'field' || role === 'slider') && !password && text !== '' ? mask(text) : undefined;
}

function kindOf({ element, role }: Entry): string {
  if (role === 'label') return '';
  if (role === 'scroller') return scrolling(element);
  if (role === 'field') return element.password ? ' password' : ' field';
  if (role !== 'toggle') return ` ${role}`;
  if (element.className.includes('Radio')) return ' radio';
  return /Switch|Toggle/.test(element.className) ? ' switch' : ' checkbox';
}

function scrolling(element: Element): string {
  return isSideways(element) ? ' scrolls sideways' : ' scrolls';
}

function statesOf(screen: Screen, { element, role, selected }: Entry): string {
  let states = '';
  if (element.password && element.text !== '') states += ' = ***';
  if (role === 'field' && element.text === '') states += ' empty';
  if (element.checkable) states += element.checked ? ' on' : ' off';
  if (element.scrollable && role !== 'scroller') states += scrolling(element);
  if (selected) states += ' selected';
  if (element.focused) states += ' focused';
  if (!isEnabled(element)) states += ' disabled';
  if (role !== 'scroller' && !uncoveredPart(element, coversOf(screen, element))) states += ' covered';
  return states;
}
