import { execFileSync } from 'node:child_process';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { sh } from './quote.ts';

const withShell = process.platform === 'win32' ? test.skip : test;

withShell('a real shell hands every quoted word back unchanged, and runs none of it', async () => {
  const awkward = fc.string({ unit: fc.constantFrom(...'\'"`$\\;&|<>()*?~#!={}[] \n\t%a-'.split('')) });
  const words = fc.array(fc.oneof(awkward, fc.string({ unit: 'grapheme' })), { minLength: 1, maxLength: 30 });
  await fc.assert(
    fc.property(words, (given) => {
      const printed = execFileSync('sh', ['-c', sh`printf '%s\\0' ${given}`], { encoding: 'utf8' });
      expect(printed.split('\0').slice(0, -1)).toEqual(given);
    }),
    { seed: 3, numRuns: 50 },
  );
});
