import type { Query } from '#contracts';
import { patternTest } from './patterns.ts';
import { type Element, ownerOf } from './screen.ts';
import { checkedState, hasValue, isEnabled } from './state.ts';
import { normalise, saysPart, saysWhole } from './words.ts';

export interface Matching {
  /** A bare string may be part of a label. */
  inPart?: boolean;
  /** A field's hint counts as its label. */
  hints?: boolean;
}

export type Test = (element: Element) => boolean;

export const FLAGS = ['enabled', 'checked', 'selected', 'focused'] as const;
const NAMES = ['text', 'contains', 'matches', 'desc', 'id', 'id_matches', 'ref', 'has', 'has_child'] as const;

export function labelTest(text: string, says: typeof saysWhole, { hints }: Matching): Test {
  const wanted = normalise(text);
  // An empty variable would otherwise be part of every label.
  if (wanted === '') return () => false;
  return anyLabel((label) => says(label, wanted), hints);
}

function anyLabel(fits: (label: string) => boolean, hints = false): Test {
  return ({ text, desc, hint }) =>
    (text !== '' && fits(text)) || (desc !== '' && fits(desc)) || (hints && hint !== '' && fits(hint));
}

/** What a query asks of an element by itself, the cheapest tests first. */
export function traitTests(query: Query, matching: Matching): Test[] {
  const { text, desc, contains, matches, id, id_matches, class: className, ref, value } = query;
  // With a value, the words name a field, and a field's name is its hint.
  const hints = matching.hints === true || value !== undefined;
  const tests: Test[] = [];
  if (ref !== undefined) tests.push((element) => element.ref === ref);
  if (id !== undefined) {
    const ending = `:id/${id}`;
    tests.push((element) => element.id !== '' && (element.id === id || element.id.endsWith(ending)));
  }
  if (className !== undefined) {
    const ending = `.${className}`;
    tests.push((element) => element.className === className || element.className.endsWith(ending));
  }
  if (value !== undefined) tests.push((element) => hasValue(element, value));
  if (text !== undefined) {
    const wanted = normalise(text);
    tests.push((element) => saysWhole(element.text, wanted) || (hints && saysWhole(element.hint, wanted)));
  }
  if (desc !== undefined) {
    const wanted = normalise(desc);
    tests.push((element) => saysWhole(element.desc, wanted));
  }
  if (contains !== undefined) tests.push(labelTest(contains, saysPart, { hints }));
  if (id_matches !== undefined) {
    const fits = patternTest(id_matches);
    tests.push(({ id }) => id !== '' && (fits(id.slice(id.lastIndexOf('/') + 1)) || fits(id)));
  }
  if (matches !== undefined) tests.push(anyLabel(patternTest(matches), hints));
  return [...tests, ...stateTests(query)];
}

function stateTests(query: Query): Test[] {
  // A label borrows its row's switch only when it is named, or every switch would be counted twice.
  const named = NAMES.some((name) => query[name] !== undefined);
  const read: Record<(typeof FLAGS)[number], (element: Element) => boolean | undefined> = {
    enabled: isEnabled,
    checked: (element) => (named || element.checkable ? checkedState(element) : undefined),
    selected: (element) => element.selected || ownerOf(element)?.selected === true,
    focused: (element) => element.focused || ownerOf(element)?.focused === true,
  };
  return FLAGS.filter((flag) => query[flag] !== undefined).map(
    (flag) => (element) => read[flag](element) === query[flag],
  );
}
