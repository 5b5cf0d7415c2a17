import type { Bounds } from '#contracts';
import type { Element } from '../screen.ts';
import type { Entry } from './outline.ts';

/** What an entry is known by from one read to the next. A tree gives its nodes no lasting names. */
export interface Likeness {
  entry: Entry;
  box: Bounds;
  words: string;
  /** Its shape and its own words. */
  own: string;
  /** The words of the rest of its row or card: they tell one "Add" from another. */
  row: string[];
  /** The last label before it in its scroller that is like no other, where it has no card. */
  above: string;
  /** Its row reaches the edge of its scroller, and may have lost words there. */
  clipped: boolean;
}

const MAX_ROW_ENTRIES = 12;
const LINE_REACH = 3;
const LETTER = /\p{L}/u;

/** A label with a letter in it. Clocks, counters and displays change while the page stays. */
export function isProse({ entry, words }: Likeness): boolean {
  return entry.role === 'label' && LETTER.test(words);
}

export function likenessesOf(entries: Entry[]): Likeness[] {
  const all = entries.map((entry): Likeness => {
    const { element, labels, shape } = entry;
    const words = labels.join('\0');
    const box = element.visible ?? element.bounds;
    return { entry, box, words, own: `${shape} ${words}`, row: [], above: '', clipped: false };
  });
  for (const [card, members] of cardsOf(all)) {
    for (const member of members) describeByCard(member, card, members);
  }
  const uses = new Map<string, number>();
  for (const { words } of all) uses.set(words, (uses.get(words) ?? 0) + 1);
  const lastLabel = new Map<Element | undefined, string>();
  for (const [at, one] of all.entries()) {
    const { role, scroller } = one.entry;
    if (role === 'scroller') continue;
    const loose = one.row.length === 0;
    if (loose && (scroller || role !== 'label')) one.row = wordsOnLine(all, at, one);
    if (!scroller) continue;
    if (role === 'label' && uses.get(one.words) === 1) lastLabel.set(scroller, one.words);
    else if (loose) one.above = lastLabel.get(scroller) ?? '';
  }
  return all;
}

/** The entries under each item of a list. An item too big to be a row is taken for a list itself. */
function cardsOf(all: Likeness[]): Map<Element, Likeness[]> {
  const cards = new Map<Element, Likeness[]>();
  for (const [at, one] of all.entries()) {
    const { element, scroller } = one.entry;
    if (!scroller) continue;
    const wrapper = scroller.children.length === 1 && !/Recycler|List|Grid/.test(scroller.className);
    let card = element;
    for (let node = element.parent; node && node !== scroller; node = node.parent) {
      if ((wrapper && node.parent === scroller) || holdsTooMany(all, at, node)) break;
      card = node;
    }
    const members = cards.get(card);
    if (members) members.push(one);
    else cards.set(card, [one]);
  }
  return cards;
}

function holdsTooMany(all: Likeness[], at: number, { index, lastIndex }: Element): boolean {
  if (lastIndex - index < MAX_ROW_ENTRIES) return false;
  let first = at;
  while (at - first < MAX_ROW_ENTRIES && (all[first - 1]?.entry.element.index ?? -1) >= index) first--;
  return (all[first + MAX_ROW_ENTRIES]?.entry.element.index ?? Infinity) <= lastIndex;
}

function describeByCard(one: Likeness, { bounds }: Element, members: Likeness[]): void {
  const view = one.entry.scroller?.bounds ?? bounds;
  const spansWidth = bounds[0] <= view[0] && bounds[2] >= view[2];
  const spansHeight = bounds[1] <= view[1] && bounds[3] >= view[3];
  one.clipped =
    spansHeight && !spansWidth
      ? bounds[0] <= view[0] || bounds[2] >= view[2]
      : bounds[1] <= view[1] || bounds[3] >= view[3];
  for (const other of members) {
    // The counter and the error under a field change as it is filled in.
    if (other === one && one.entry.role === 'field') break;
    if (other !== one) one.row.push(...other.entry.labels);
  }
}

function wordsOnLine(all: Likeness[], at: number, { box, entry }: Likeness): string[] {
  const words: string[] = [];
  for (let near = Math.max(0, at - LINE_REACH); near <= at + LINE_REACH; near++) {
    const other = all[near];
    if (!other || near === at || other.entry.scroller !== entry.scroller) continue;
    const beside =
      other.box[1] < box[3] && box[1] < other.box[3] && (other.box[2] <= box[0] || box[2] <= other.box[0]);
    if (beside && (entry.scroller || isProse(other))) words.push(...other.entry.labels);
  }
  return words;
}
