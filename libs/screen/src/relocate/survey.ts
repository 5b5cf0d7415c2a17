import { shortClass, shortId } from '../describe.ts';
import { heightOf } from '../geometry.ts';
import { ADAPTER_VIEW, type Element, type Screen, type WindowKind } from '../screen.ts';
import { isSlider } from '../state.ts';
import { clip, hash, keyOf, labelsOf } from './labels.ts';

const FIRST_LABELS = 16;

type Role = 'field' | 'toggle' | 'slider' | 'button' | 'text' | 'image' | 'list' | 'group';

/** An element, with what its surroundings say of it. */
export interface Thing {
  element: Element;
  parent: Thing | undefined;
  children: Thing[];
  /** Which child of its parent it is. */
  order: number;
  window: WindowKind;
  role: Role;
  id: string;
  class: string;
  /** Hashes of the classes down to it: `kind` with their ids, and `build` without. */
  kind: number;
  build: number;
  /** The control, no larger than a card, that takes its taps. It may be the thing itself. */
  control: Thing | undefined;
  scroller: Thing | undefined;
  labels: Label[];
  /** The labels at and under it are `survey.labels.slice(from, to)`. */
  from: number;
  to: number;
}

export interface Label {
  text: string;
  key: string;
  thing: Thing;
}

export interface Survey {
  screen: Screen;
  /** By `Element.index`. */
  things: Thing[];
  shown: Thing[];
  /** Those in view, in document order. */
  labels: Label[];
  byKey: Map<string, Label[]>;
  byId: Map<string, Thing[]>;
}

/** These say that they scroll only while their content overflows. */
const SCROLLER_CLASS = /(?:Scroll|Recycler|List|Grid|Web)View$/;
const MAX_NAME = 60;

/** Works something out once for each screen, survey or thing. */
export function once<Key extends object, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const made = new WeakMap<Key, Value>();
  return (key) => {
    if (!made.has(key)) made.set(key, make(key));
    return made.get(key) as Value;
  };
}

export const surveyOf = once((screen: Screen): Survey => {
  const things: Thing[] = [];
  const labels: Label[] = [];
  const tallestCard = Math.max(screen.width, screen.height) * 0.45;

  const visit = (element: Element, parent: Thing | undefined, window: WindowKind, around: string): void => {
    const thing = thingOf(element, parent, window, tallestCard);
    things[element.index] = thing;
    const value = element.editable ? element.text : around;
    const held = value || (element.children.find(({ editable }) => editable)?.text ?? '');
    thing.labels = labelsOf(element, held).map((text) => ({ text, key: keyOf(text), thing }));
    if (thing.role === 'image' && thing.labels.length > 0 && element.text !== '') thing.role = 'text';
    thing.from = labels.length;
    if (element.visible) labels.push(...thing.labels);
    for (const child of element.children) visit(child, thing, window, value);
    thing.to = labels.length;
  };
  for (const { elements, kind } of screen.windows) if (elements[0]) visit(elements[0], undefined, kind, '');

  const shown = things.filter(({ element }) => element.visible);
  const byKey = Map.groupBy(labels, ({ key }) => key);
  return { screen, things, shown, labels, byKey, byId: Map.groupBy(shown, ({ id }) => id) };
});

function thingOf(element: Element, parent: Thing | undefined, window: WindowKind, tallest: number): Thing {
  // Some builds give every element this one id.
  const id = element.id === '' || element.id.endsWith('_obfuscated') ? '' : clip(shortId(element), MAX_NAME);
  const name = shortClass(element);
  const scrolls = parent && (parent.element.scrollable || SCROLLER_CLASS.test(parent.class));
  const thing: Thing = {
    element,
    parent,
    children: [],
    order: parent?.children.length ?? 0,
    window,
    role: roleOf(element, name, parent),
    id,
    class: name,
    kind: hash(id, hash(name, parent?.kind)),
    build: hash(name, parent?.build),
    control: undefined,
    scroller: scrolls ? parent : parent?.scroller,
    labels: [],
    from: 0,
    to: 0,
  };
  parent?.children.push(thing);
  // The labels in a clickable page are not its name.
  const isPage = element.children.length > 0 && heightOf(element.bounds) > tallest;
  if (isControl(thing.role)) thing.control = isPage ? undefined : thing;
  else if (thing.role !== 'list') thing.control = parent?.control;
  return thing;
}

function roleOf(element: Element, name: string, parent: Thing | undefined): Role {
  if (element.editable) return 'field';
  if (element.checkable) return 'toggle';
  if (isSlider(element)) return 'slider';
  if (ADAPTER_VIEW.test(name)) return 'list';
  // A classic list is the clickable one, but each of its rows is a button.
  if (element.clickable || (parent?.role === 'list' && parent.element.clickable)) return 'button';
  if (element.scrollable && name !== 'Spinner') return 'list';
  if (name.endsWith('Button') || name === 'Spinner') return 'button';
  if (element.children.length > 0 && element.text === '') return 'group';
  return name.endsWith('TextView') ? 'text' : 'image';
}

export function isControl(role: string): boolean {
  return role === 'button' || role === 'toggle' || role === 'field' || role === 'slider';
}

/** The first labels at and under a thing. */
export function labelsIn({ labels }: Survey, { from, to }: Thing): Label[] {
  return labels.slice(from, Math.min(to, from + FIRST_LABELS));
}

export function thingFor(survey: Survey, element: Element): Thing {
  const thing = survey.things[element.index];
  if (!thing) throw new RangeError('The element is not of this screen');
  return thing;
}
