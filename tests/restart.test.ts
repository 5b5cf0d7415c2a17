import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { SHOP, startEmbedded } from './support/farm.ts';
import { freePort } from './support/phones.ts';
import { Sandbox } from './support/sandbox.ts';
import { until } from './support/until.ts';

const DEMO = ['--demo', '--no-adb'];

let sandbox: Sandbox;
beforeEach(() => void (sandbox = new Sandbox()));
afterEach(() => sandbox.close());

test('the demo runs the examples once, and kill -9 in mid-run loses no task and leaves nothing behind', async () => {
  const port = await freePort();
  // Its log is in words even through a pipe.
  sandbox.env.TAPFARM_LOG_FORMAT = '';
  const first = await startEmbedded(sandbox, DEMO, port);
  expect(first.process.stdout).toContain('4 passed');
  expect(await sandbox.run(['up', '--port', '0', '--no-adb'])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('already running'),
  });

  const steps = [{ launch: SHOP }, { sleep: 3000 }, { expect: 'Sign in' }];
  const once = await first.submit([{ launch: SHOP }, { sleep: 600_000 }], { repeatable: false });
  const tasks = [];
  for (let count = 0; count < 3; count++) tasks.push(await first.submit(steps));
  const cli = sandbox.start(['run', sandbox.write('flow.json', steps), '--pool', 'simulated']);
  await until('all to be accepted', async () => (await first.client.tasks()).tasks.length === 9);
  await until('one to begin', async () => (await first.client.task(once.id)).attempts[0]?.begun_at);
  // This returns only when the database and the phones, which share its output, have ended too.
  await first.process.stop('SIGKILL');

  const second = await startEmbedded(sandbox, DEMO, port);
  expect(second.process.stdout).not.toContain('Running the examples');
  for (const task of tasks) expect(await second.ended(task)).toMatchObject({ verdict: 'passed' });
  expect(await second.ended(once)).toMatchObject({ verdict: 'blocked', attempts: [{ number: 1 }] });
  expect(await cli.exited).toBe(0);
  expect((await second.client.tasks()).tasks).toHaveLength(9);
  expect((await second.client.devices()).devices).toHaveLength(3);
  expect(await second.process.stop('SIGINT')).toBe(0);
  expect(second.process.stderr).toBe('Stopping\n');
});
