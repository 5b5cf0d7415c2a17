import { afterAll, describe, expect, test } from '@jest/globals';
import { Phone } from '#simulator';
import { startFleet } from '../support/farm.ts';
import { fleetAvailable } from '../support/fleet-services.ts';
import { attach } from '../support/phones.ts';
import { Sandbox } from '../support/sandbox.ts';
import { call, pluginsStarted, writeConfig } from './plugin-farm.ts';

(fleetAvailable ? describe : describe.skip)('a fleet in which one host has plugins', () => {
  const sandbox = new Sandbox();
  afterAll(() => sandbox.close());

  test("sends a task that needs one there, though another host's phone is idle", async () => {
    await attach(sandbox, [new Phone({ serial: 'plain' })]);
    const farm = await startFleet(sandbox);
    const [plain] = await farm.idle(1);
    await attach(sandbox, [new Phone({ serial: 'equipped' })]);
    const token = (await sandbox.run(['hosts', 'add', 'rack-2'])).stdout.trim();
    const { file } = writeConfig(sandbox, 'http://127.0.0.1:9');
    sandbox.start(['agent', '--enrol-emulators', '--plugins', file], { TAPFARM_TOKEN: token });
    await farm.idle(2);
    await pluginsStarted(farm.client);

    const steps = [{ key: 'home' as const }, call('probe.read', { deed: 'count' })];
    const plugins = { probe: {} };
    const tasks = await Promise.all([1, 2, 3].map(() => farm.submit(steps, { plugins })));
    for (const task of tasks)
      expect(await farm.ended(task)).toMatchObject({
        verdict: 'passed',
        attempts: [{ device: { host: 'rack-2' } }],
      });
    expect(await farm.submit(steps, { plugins, device: { id: plain!.id } })).toMatchObject({
      verdict: 'blocked',
      reason: expect.stringContaining('No host has a device that fits as well as "probe"'),
    });
  });
});
