import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import type { Case } from '#contracts';
import { survey } from '../test/folder.ts';
import { writeFlow } from './index.ts';

test('a written flow has a line for each short step', () => {
  const steps: Case['steps'] = [
    { tap: { id: 'email' } },
    { retry: 1, name: 'Pay', steps: [{ tap: ['50%', 8], input: '007' }] },
  ];
  expect(writeFlow({ name: 'Buy', steps })).toBe(`name: Buy
steps:
  - tap: { id: email }
  - name: Pay
    retry: 1
    steps:
      - { tap: [ 50%, 8 ], input: '007' }
`);
});

test('a written flow reads back as the same case, whatever its text', async () => {
  const awkward = fc.constantFrom(
    '007',
    '1.50',
    'null',
    '<<',
    '\n',
    '\r',
    ' ',
    '#',
    ': ',
    '"',
    "'",
    '---',
    '${A}',
    '登',
  );
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: awkward, maxLength: 5 }), async (text) => {
      const steps = [{ input: text }, { expect: { value: text }, append: text }];
      const source: Case = { name: 'f', variables: { A: text }, steps };
      expect((await survey({ 'f.yaml': writeFlow(source) })).cases).toEqual([source]);
    }),
    { seed: 3, numRuns: 200 },
  );
});
