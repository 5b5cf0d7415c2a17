import { z } from 'zod';
import { label, Point, strict, word } from './primitives.ts';

const Words = label(1000);

const traits = {
  text: Words.optional().describe('Its whole text, or one whole line of it'),
  contains: Words.optional().describe('Part of its text or description'),
  desc: Words.optional().describe('Its whole content description, or one whole line of it'),
  id: Words.optional().describe('Its resource id, with or without the package'),
  class: Words.optional().describe('Its class, with or without the package'),
  enabled: z.boolean().optional(),
  checked: z.boolean().optional(),
  selected: z.boolean().optional(),
  focused: z.boolean().optional(),
  window: word(['app', 'keyboard', 'system']).optional().describe('Where to look; the app by default'),
  index: z.int().min(0).optional().describe('Which of several matches, from 0'),
};

function namesSomething(target: object): boolean {
  return Object.keys(target).some((key) => key !== 'index' && key !== 'window');
}
const SAY_WHAT = 'Say what to look for, with text, contains, desc, id or class';

// An anchor has no relations of its own, which bounds a target's nesting.
const Anchor = z.union([Words, strict(traits).refine(namesSomething, SAY_WHAT)], 'Use text or an object');

export const Query = strict({
  ...traits,
  below: Anchor.optional(),
  above: Anchor.optional(),
  left_of: Anchor.optional(),
  right_of: Anchor.optional(),
  inside: Anchor.optional(),
})
  .refine(namesSomething, SAY_WHAT)
  .meta({ id: 'Query' });
export type Query = z.infer<typeof Query>;

export const Target = z.union([Words, Query], 'Use text, or an object such as { id: email }');
export type Target = z.infer<typeof Target>;

export const TouchTarget = z.union(
  [Words, Point, Query],
  'Use text, [x, y], or an object such as { id: email }',
);
export type TouchTarget = z.infer<typeof TouchTarget>;
