import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { SHOP } from '../support/farm.ts';
import { ROOT } from '../support/sandbox.ts';
import { assistantFarm } from './assistant-farm.ts';

const { assistant } = assistantFarm();
const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');

test("the skill has the package's version, by which a newer one is told", () => {
  const [, head] = read('skills/tapfarm-use/SKILL.md').split('---\n');
  expect(parse(head!).metadata.version).toBe(JSON.parse(read('package.json')).version);
});

test.each([
  ['SKILL.md', /Saved 5 steps[^]*ended: passed/],
  ['references/running.md', /ended: passed[^]*2 of 2 files/],
  ['references/batches.md', /1 good case, 0 problems[^]*draft[^]*2 passed of 2[^]*1 of 1 file ready/],
  ['references/exploring.md', /"verdict":"passed"[^]*as case TF-1[^]*ended: passed[^]*Released/],
  [
    'references/diagnosing.md',
    /^1 task\b[^]*on_screen[^]*Step 2: failed[^]*checks are ok[^]*1 failure with 1 cause,[^]*0 open changes/,
  ],
])('the calls in %s run as they are written', async (page, outcome) => {
  const { call } = await assistant();
  const answers: string[] = [];
  const made: Record<string, number> = {};
  if (page.includes('diagnosing'))
    await call('mobile_run_task', {
      case: { name: 'Pays', app: SHOP, steps: [{ expect: 'A voucher', timeout_ms: 200 }] },
    });
  for (const [, tool, source] of read(`skills/tapfarm-use/${page}`).matchAll(/```json (\w+)\n([^]*?)```/g)) {
    // The pages count from 1, and this farm has run other tests.
    const { text } = await call(
      tool!,
      JSON.parse(source!, (key, value) => made[key] ?? value),
    );
    for (const [, key, number] of text.matchAll(/(trace_id|batch_id)"?: ?(\d+)/g))
      made[key!] = Number(number);
    answers.push(text);
  }
  expect(answers.join('\n')).toMatch(outcome);
});
