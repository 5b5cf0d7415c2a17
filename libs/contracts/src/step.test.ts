import { expect, test } from '@jest/globals';
import { describeProblem, problemsOf, Steps } from './index.ts';

const problems = (step: unknown) =>
  problemsOf(Steps.safeParse([step]).error?.issues ?? [])
    .map(describeProblem)
    .join();

test.each([
  [{ click: 'OK' }, 'Did you mean "tap"?'],
  ['back', '"key: back"'],
  [{ wait: 2000 }, 'use sleep'],
  [{ key: 'back', times: 2 }, '"times" goes with tap'],
  [{ tap: 'A', steps: [{ tap: 'B' }] }, 'belongs in a step of its own'],
  [{ pull: { from: '/a', to: 'a', overwrite: true } }, 'belongs to the step'],
  [{ tap: 'Pay', expect_gone: 'Failed' }, '"expect_gone" runs before "tap"'],
  [{ tap: { matches: '(?=a)b' } }, 'no look-around'],
])('%j is refused with the remedy', (step, remedy) => expect(problems(step)).toContain(remedy));

test.each(['../a', '/a', 'a/../b', 'C:a', String.raw`a\b`, 'nul.txt', 'a/'])(
  "%s is no name in a task's folder",
  (name) => expect(problems({ screenshot: name })).toContain("within the task's folder"),
);

test('nesting past the limit is refused, and not followed', () => {
  let step: object = { tap: 'A' };
  for (let depth = 0; depth < 100_000; depth++) step = { steps: [step] };
  expect(problems(step)).toContain('at most 40 levels');
});
