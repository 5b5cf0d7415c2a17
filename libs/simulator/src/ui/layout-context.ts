import { interpolate, type Scope, type Value } from '../app/expression.ts';
import type { Action, Leaf } from '../app/schema.ts';
import type { Field } from './field.ts';
import type { Theme } from './theme.ts';

export type Widget<Type extends Leaf['type']> = Extract<Leaf, { type: Type }>;

/** What laying out an element needs from the app that shows it. */
export interface LayoutContext {
  packageName: string;
  theme: Theme;
  scope: Scope;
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
