import { z } from 'zod';
import { strict, Stroke, text, word } from './primitives.ts';
import { Target, TouchTarget } from './target.ts';

export const MAX_WAIT_MS = 600_000;

export const AppId = z
  .string()
  .max(255)
  .regex(/^(?:[A-Za-z]\w*(?:\.\w+)+|\$\{\w+\})$/, 'Use the package name of an app, such as com.example.shop');

export const Key = word(['back', 'home', 'enter', 'recents', 'tab', 'delete']);
export type Key = z.infer<typeof Key>;

export const Direction = word(['up', 'down', 'left', 'right']);
export type Direction = z.infer<typeof Direction>;

/** What a step can do. When it holds several of these, they run in this order. */
const actions = {
  launch: AppId.describe('Start this app'),
  wait_for: Target.describe('Wait until this is on the screen; text matches in part'),
  wait_gone: Target.describe('Wait until this has left the screen; text matches in part'),
  expect: Target.describe('Assert that this is on the screen; text matches whole'),
  scroll_to: Target.describe('Scroll until this is in view'),
  tap: TouchTarget.describe('Tap this, once it is still, enabled and uncovered'),
  input: text(10_000).describe("Replace the focused field's value, and read it back"),
  key: Key.describe('Press this key'),
  swipe: z
    .union([Direction, Stroke], 'Use up, down, left, right or [x1, y1, x2, y2]')
    .describe('The way the finger moves'),
  sleep: z.int().min(0).max(MAX_WAIT_MS).describe('Do nothing for this many milliseconds'),
};

export type ActionName = keyof typeof actions;
export type ActionValues = { [Name in ActionName]: z.infer<(typeof actions)[Name]> };
export const ACTION_NAMES = Object.keys(actions) as ActionName[];

export const Step = strict({
  ...z.object(actions).partial().shape,
  optional: z.boolean().optional().describe('Skip the step, and go on, if its target does not come'),
  timeout_ms: z.int().min(0).max(MAX_WAIT_MS).optional().describe('How long each of its waits may take'),
})
  .refine((step) => ACTION_NAMES.some((name) => step[name] !== undefined), {
    error: `A step needs something to do: ${ACTION_NAMES.join(', ')}`,
    when: ({ issues }) => issues.length === 0,
  })
  .meta({ id: 'Step' });
export type Step = z.infer<typeof Step>;

export const Steps = z
  .array(Step, 'Use a list of steps, each starting with a dash')
  .min(1, 'Give at least one step')
  .max(2000, 'Use at most 2,000 steps');

/** A step on one line, for progress and traces. */
export function describeStep(step: Step): string {
  return ACTION_NAMES.filter((name) => step[name] !== undefined)
    .map((name) => `${name} ${describeValue(step[name])}`)
    .join(', ');
}

export function describeValue(value: unknown): string {
  if (typeof value === 'string') return `"${value}"`;
  if (Array.isArray(value)) return `[${value.join(', ')}]`;
  if (typeof value !== 'object' || value === null) return String(value);
  const pairs = Object.entries(value).map(([key, inner]) => `${key}: ${describeValue(inner)}`);
  return `{ ${pairs.join(', ')} }`;
}
