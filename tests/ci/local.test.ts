import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Phone } from '#simulator';
import { withRelease } from '../support/checkout.ts';
import { attach } from '../support/phones.ts';
import { Sandbox } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const read = (name: string) => readFileSync(join(sandbox.home, name), 'utf8');

beforeAll(async () => {
  await attach(sandbox, [new Phone({ serial: 'a' })]);
  sandbox.write('good.yaml', '- key: home');
  sandbox.write('saved.yaml', 'setup: TC-1\nsteps: [{ key: home }]');
  sandbox.write('round/a.yaml', 'setup: b.yaml\nsteps: [{ key: home }]');
  sandbox.write('round/b.yaml', 'setup: a.yaml\nsteps: [{ key: home }]');
  sandbox.write('rows.yaml', 'data: [{ WHO: a }, { HOW: b }]\nsteps: [{ input: "${WHO}" }]');
});
afterAll(() => sandbox.close());

test('with no farm, each data row runs after its set-up, and is reported', async () => {
  sandbox.write('flows/help.yaml', '- tap: Help\n- set: { TITLE: Questions and answers }');
  sandbox.write('flows/words.yaml', {
    setup: 'help.yaml',
    data: [{ WORD: 'Back' }, { WORD: 'Pay' }],
    steps: [{ expect: '${TITLE}' }, { expect: '${WORD}', timeout_ms: 100 }],
  });
  const files = ['--junit', 'j.xml', '--summary', 's.md', '--evidence', '.'];
  expect(await sandbox.json(['run', '--local', 'flows', ...withRelease(sandbox), ...files])).toMatchObject({
    code: 1,
    tasks: [
      { name: 'words', row: 1, verdict: 'passed' },
      { name: 'words', row: 2, verdict: 'failed', data: { WORD: 'Pay' } },
    ],
  });
  expect(read('j.xml')).toMatch(/tests="2" failures="1"[^]*name="words \[row 2\]"/);
  expect(read('s.md')).toContain('| 2 | 1 | 1 | 0 | 0 |');
});

test.each([
  [['saved.yaml'], /saved\.yaml:1.*no saved cases/],
  [['round'], /round in a circle/],
  [['rows.yaml'], /rows\.yaml:2.*WHO has no value/],
  [['good.yaml', '--retries', '1'], /--retries needs the farm/],
  [['good.yaml', '--tape'], /--tape needs the farm/],
  [['--tag', 'smoke'], /--tag needs the farm/],
  [['cases.csv'], /spreadsheet needs the farm/],
  [['--junit', 'good.yaml', 'rows.yaml'], /would overwrite good\.yaml/],
  [['good.yaml', '--summary', 'round'], /cannot write/],
])('run --local %j is refused', async (args, message) => {
  expect(await sandbox.run(['run', '--local', ...args])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
});
