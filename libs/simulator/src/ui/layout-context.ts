import type { Action } from '../app/action-schema.ts';
import type { Leaf } from '../app/element-schema.ts';
import { interpolate, type Scope, type Value } from '../app/expression.ts';
import type { Field } from './field.ts';
import type { Theme } from './theme.ts';

export type Widget<Type extends Leaf['type']> = Extract<Leaf, { type: Type }>;

/** What laying out an element needs from the app that shows it. */
export interface LayoutContext {
  packageName: string;
  theme: Theme;
  scope: Scope;
  /** Tells apart the copies of an element that `each` repeats. */
  copy: string;
  /** What views keep from one layout to the next, by element and copy. */
  kept: Map<object, Map<string, unknown>>;
  focused: Field | undefined;
  run: (actions: Action[], scope: Scope) => void;
  assign: (path: string, value: Value) => void;
  field: (element: Widget<'field'>, scope: Scope) => Field;
  focus: (field: Field) => void;
  /** The time that the screen has been open, in whole periods. It is laid out again after each. */
  ticks: (periodMs: number) => number;
  /** How much is left, from 1 to 0, of a slide that began when the element first showed. */
  slide: (element: object, ms: number) => number;
}

export const MARGIN = 16;

export const fill = (template: string | undefined, context: LayoutContext): string =>
  interpolate(template ?? '', context.scope);

/** An element's own state, which lasts as long as its screen is open. */
export function keep<State>(element: object, { kept, copy }: LayoutContext, create: () => State): State {
  const copies = kept.get(element) ?? new Map<string, unknown>();
  if (!copies.has(copy)) kept.set(element, copies.set(copy, create()));
  return copies.get(copy) as State;
}
