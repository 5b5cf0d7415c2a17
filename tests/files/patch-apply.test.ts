import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import type { Change } from '#contracts';
import { Checkout } from '../support/checkout.ts';
import { Sandbox } from '../support/sandbox.ts';

let sandbox: Sandbox;
beforeEach(() => void (sandbox = new Sandbox()));
afterEach(() => sandbox.close());

const FLOW = '- tap: Pay # ours\n';
const REWORD: Change = { old: { tap: 'Pay' }, new: [{ tap: 'Pay now' }] };

function apply(id: string, change = REWORD) {
  const heals = [{ by: 'relocation', reason: 'It moved', change, tree: 'step-001.xml', of_kept: false }];
  return [
    'patch',
    'apply',
    '--force',
    sandbox.write('patch.json', { tapfarm_patch: 1, id, verdict: 'passed', heals }),
  ];
}

test('a file is found by the id that it gives itself, and the step in its JSON sub-flow', async () => {
  const repo = Checkout.of(sandbox, 'repo', {
    'e2e/buy.yaml': 'id: "shop: buy"\nsteps: [{ run: parts/pay.json }]',
    'e2e/parts/pay.json': '[\n\t{"tap": "Pay"}\n]\n',
    'other.yaml': `id: shop\nsteps:\n${FLOW}`,
  });
  expect(await repo.json(apply('shop: buy'))).toMatchObject({ code: 0, files: [join('e2e/parts/pay.json')] });
  expect(repo.read('e2e/parts/pay.json')).toBe('[\n\t{"tap": "Pay now"}\n]\n');
  expect(repo.git('status', '--porcelain')).toBe(' M e2e/parts/pay.json\n');
});

test('no id leads out of the repository', async () => {
  const outside = sandbox.write('outside.yaml', FLOW);
  const repo = Checkout.of(sandbox, 'repo', { 'calls.yaml': '- run: ../outside.yaml' });
  symlinkSync(outside, join(repo.path, 'link.yaml'));
  for (const id of ['../outside.yaml', outside, 'link.yaml', 'calls.yaml'])
    expect(await repo.run(apply(id))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('after the patch'),
    });
  expect(readFileSync(outside, 'utf8')).toBe(FLOW);

  expect((await repo.run([...apply('link.yaml'), 'link.yaml'])).code).toBe(0);
  expect(readFileSync(outside, 'utf8')).toBe('- tap: Pay now # ours\n');
});

test('a patch that puts a step before its own is made once', async () => {
  const repo = Checkout.of(sandbox, 'repo', { 'a.yaml': FLOW });
  const command = apply('a.yaml', { old: { tap: 'Pay' }, new: [{ tap: 'More' }, { tap: 'Pay' }] });
  await repo.run(command);
  expect(await repo.run(command)).toMatchObject({ code: 0, stdout: expect.stringContaining('already') });
  expect(repo.read('a.yaml')).toBe(`- tap: More\n${FLOW}`);
});

test('a step that has gone, a broken flow and a file that is no patch are refused, and nothing changes', async () => {
  const repo = Checkout.of(sandbox, 'repo', { 'a.yaml': '- tap: Buy\n', 'b.yaml': '- tpa: Pay\n' });
  const refusals = [
    [() => apply('a.yaml'), /does not have the step tap "Pay"/],
    [() => apply('b.yaml'), /b\.yaml:1:3: /],
    [() => ['patch', 'apply', 'a.yaml'], /not a patch/],
    [() => ['patch', 'apply', 'none.json'], /no such file/],
  ] as const;
  for (const [command, message] of refusals)
    expect(await repo.run(command())).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  expect(repo.git('status', '--porcelain')).toBe('');
});
