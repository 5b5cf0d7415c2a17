import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from '@jest/globals';
import type { FarmClient } from '#client';
import { ADMIN_TOKEN, startEmbedded } from '../support/farm.ts';
import { runs } from '../support/processes.ts';
import { Sandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';

let sandbox: Sandbox;
afterEach(() => sandbox.close());

const argsFor = (plugins: object) => ['--no-adb', '--plugins', sandbox.write('plugins.json', { plugins })];
const submit = (client: FarmClient) =>
  client.submit({
    case: { name: 'Any', execution_target: 'computer', plugins: { http: {} }, steps: [{ sleep: 1 }] },
  });

/** A plugin that never answers, and does not leave when its stdin closes. */
function hungPlugin() {
  const log = sandbox.write('log', '');
  const manifest = sandbox.write('unruly.json', {
    protocol: 1,
    name: 'unruly',
    version: '1',
    description: 'Never starts',
    evidence_source: 'terminal',
    command: ['node', join(import.meta.dirname, 'servers/unruly.mjs')],
    tools: { read: { read_only: true } },
  });
  const hasStarted = async () => {
    const pid = await until('the plugin', () => /\d+/.exec(readFileSync(log, 'utf8'))?.[0]);
    sandbox.defer(() => runs(pid) && process.kill(Number(pid), 'SIGKILL'));
    return pid;
  };
  return { unruly: { manifest, settings: { log, start: 'hang' }, start_timeout_ms: 600_000 }, hasStarted };
}

test('a plugin is for the projects that its host names', async () => {
  sandbox = new Sandbox();
  const farm = await startEmbedded(sandbox, argsFor({ http: { projects: ['shop'] } }));
  const shop = farm.as(ADMIN_TOKEN, (await farm.client.createProject('shop', { pools: ['*'] })).name);
  expect(await shop.task((await submit(shop)).id, { wait_ms: 90_000 })).toMatchObject({ verdict: 'passed' });
  expect((await shop.plugins()).hosts[0]!.plugins).toMatchObject([{ ready: true }]);

  const refusal = expect.stringContaining('not for the project "default"');
  expect(await submit(farm.client)).toMatchObject({ verdict: 'blocked', reason: refusal });
  await expect(farm.client.lease({ execution_target: 'computer', plugins: { http: {} } })).rejects.toThrow(
    'not for the project',
  );
  const listed = (await farm.client.plugins()).hosts[0]!.plugins;
  expect(listed).toMatchObject([{ ready: false, tools: [], instructions: '', problem: refusal }]);
  expect(JSON.stringify(listed)).not.toContain('shop');
});

test('a plugin that hangs at its start holds up neither the others nor the stop', async () => {
  sandbox = new Sandbox();
  const { unruly, hasStarted } = hungPlugin();
  const farm = await startEmbedded(sandbox, argsFor({ http: {}, unruly }));
  const started = await hasStarted();
  await until('http', async () => (await farm.client.plugins()).hosts[0]?.plugins[0]?.ready);
  expect((await farm.client.plugins()).hosts[0]!.plugins[1]).toMatchObject({
    problem: 'It is still starting',
  });
  expect((await farm.ended(await submit(farm.client))).verdict).toBe('passed');
  await farm.process.stop();
  await until('the plugin to end', () => !runs(started));
});

test('a host that exits at once takes its plugins along', async () => {
  sandbox = new Sandbox();
  const { unruly, hasStarted } = hungPlugin();
  const { child, exited } = sandbox.start(['up', '--port', '0', ...argsFor({ unruly })]);
  const started = await hasStarted();
  // Two of one kind might arrive as one.
  for (const signal of ['SIGINT', 'SIGTERM'] as const) child.kill(signal);
  expect(await exited).toBe(130);
  await until('the plugin to end', () => !runs(started));
});
