import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { WebSocket } from 'ws';
import { FarmClient } from '#client';
import { type Case, type Device, LIVE_PATH, type ProjectChange } from '#contracts';
import { Phone } from '#simulator';
import { connect, WAYS } from '../support/assistant.ts';
import { startChatServices } from '../support/chat-services.ts';
import { ADMIN_TOKEN, SHOP, startEmbedded, type TestFarm } from '../support/farm.ts';
import { literalModel } from '../support/literal-model.ts';
import { type ModelServer, startModelServer } from '../support/model-server/index.ts';
import { attach } from '../support/phones.ts';
import { Sandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';
import { watcher } from '../support/watcher.ts';
import { ask } from './routes.ts';

const RATE = 600;
const HOME: Case['steps'] = [{ key: 'home' }];
const LONG: Case['steps'] = [{ key: 'home' }, { sleep: 600_000 }];
const sandbox = new Sandbox();
let farm: TestFarm;
let model: ModelServer;
let [red, blue] = [] as Device[] as [Device, Device];
let [projects, asked] = [0, 0];

beforeAll(async () => {
  sandbox.env.TAPFARM_RATE_LIMIT = String(RATE);
  model = await startModelServer({ brain: (seen) => (asked++, literalModel(seen)), cacheWrites: true });
  sandbox.defer(() => model.close());
  await attach(
    sandbox,
    ['a', 'b'].map((serial) => new Phone({ serial, props: { 'ro.boot.qemu.avd_name': serial } })),
  );
  farm = await startEmbedded(sandbox);
  const [first, second] = await farm.idle(2);
  red = await farm.client.enrol(first!.id, { pool: 'red' });
  blue = await farm.client.enrol(second!.id, { pool: 'blue' });
});
afterEach(() => expect(farm.process.stderr).not.toMatch(/ERROR/));
afterAll(() => sandbox.close());

/** A new project, as its own admin meets it. */
async function project(given?: ProjectChange) {
  const { name } = await farm.client.createProject(`team-${++projects}`, given);
  const { token } = await farm.as(ADMIN_TOKEN, name).createToken({ name: 'theirs', role: 'admin' });
  const client = farm.as(token);
  const submit = (device: Case['device'], steps = HOME, more: Partial<Case> = {}) =>
    client.submit({ case: { name: 'A case', device, steps, ...more } });
  const ended = ({ id }: { id: string }) => client.task(id, { wait_ms: 60_000 });
  const begun = async (device: Case['device']) => {
    const task = await submit(device, LONG);
    await until('a step', async () => (await client.trace(task.id)).attempts[0]?.steps.length);
    return task;
  };
  return { name, token, client, submit, ended, begun };
}

describe("a project's pools", () => {
  test('are all of them for the first project, and none for a new one', async () => {
    const { name, client, submit } = await project();
    expect((await farm.client.projects()).projects).toMatchObject([
      { name: 'default', pools: ['*'] },
      { pools: [] },
    ]);
    expect([(await client.devices()).devices, (await submit({ pool: 'red' })).verdict]).toEqual([
      [],
      'blocked',
    ]);
    expect([(await client.hosts()).hosts, (await client.plugins()).hosts]).toEqual([[], []]);
    expect((await client.diagnose()).checks.filter(({ subject }) => subject === 'host')).toEqual([]);
    expect((await sandbox.run(['projects', 'set', name, '--pools', 'red'])).stdout).toMatch(/team-1 +red/);
    expect((await client.hosts()).hosts).toMatchObject([{ name: red.host, tokens: [] }]);
    expect((await client.devices()).devices).toMatchObject([{ id: red.id }]);
  });

  test('are all that it can list, run on, lease or watch', async () => {
    const { client, token, submit, ended } = await project({ pools: ['red'] });
    const barred = expect.stringContaining('has not been given the pool "blue"');
    expect((await client.builds.pools()).pools).toMatchObject([{ name: 'red' }]);
    expect(JSON.stringify(await client.diagnose())).not.toContain(blue.serial);
    expect((await ended(await submit({ pool: 'red' }))).verdict).toBe('passed');
    expect(await submit({ pool: 'blue' })).toMatchObject({
      verdict: 'blocked',
      reason: barred,
      attempts: [],
    });
    await expect(submit({ id: blue.id })).rejects.toMatchObject({ status: 404 });
    await expect(client.lease({ device: { pool: 'blue' } })).rejects.toMatchObject({ message: barred });
    await expect(client.lease({ device: { id: blue.id } })).rejects.toMatchObject({ status: 404 });
    await expect(client.lease({ execution_target: 'computer' })).rejects.toThrow('the pool "computer"');

    const batch = { cases: [{ case: { name: 'A case', device: { pool: 'blue' }, steps: HOME } }] };
    await client.schedules.create({ name: 'yearly', cron: '0 0 1 1 *', time_zone: 'UTC', batch });
    await client.schedules.run('yearly');
    const { id } = await until('its batch', async () => (await client.batches.list()).batches[0]);
    await client.batches.get(id, { wait_ms: 60_000 });
    expect((await client.batches.items(id)).items).toMatchObject([{ result: 'blocked', reason: barred }]);

    const assistant = await connect(sandbox, WAYS[3], { url: farm.url, token });
    expect(await assistant.attempt('screen_read', { pool: 'blue' })).toMatchObject({
      failed: true,
      text: barred,
    });
    const viewer = watcher(client, blue.id);
    await viewer.blank('unknown').finally(() => viewer.link.close());
    expect(viewer.frames()).toEqual([]);
  });

  test('once taken away, end what runs, waits, is leased or is watched there, with no retry', async () => {
    const { name, client, submit, ended, begun } = await project({ pools: ['red', 'blue'] });
    await farm.idle(2);
    const lease = await client.lease({ device: { pool: 'blue' } });
    const viewer = watcher(client, blue.id);
    sandbox.defer(() => viewer.link.close());
    await viewer.frame();
    const tasks = [
      await begun({ pool: 'red' }),
      await submit({ pool: 'red' }),
      await submit({ id: blue.id }),
    ];
    const cases = [{ case: { name: 'A case', device: { pool: 'red' }, steps: HOME } }];
    const batch = await client.batches.create({ cases, settings: { retries: 2 }, start: true });
    await until('its task', async () => (await client.queue()).totals.waiting === 3);

    await farm.client.changeProject(name, { pools: [] });
    for (const task of tasks)
      expect(await ended(task)).toMatchObject({
        verdict: 'blocked',
        reason: expect.stringContaining('taken away'),
      });
    expect(await client.batches.get(batch.id, { wait_ms: 60_000 })).toMatchObject({ verdict: 'blocked' });
    expect((await client.tasks()).tasks).toHaveLength(4);
    await expect(client.screen(lease.id)).rejects.toMatchObject({ code: 'no_lease' });
    await viewer.blank('unknown');
    expect(await farm.idle(2)).toHaveLength(2);
  });

  test('lose a device that moves out of them, and its task goes on to another', async () => {
    const { client, submit, ended, begun } = await project({ pools: ['red'] });
    await farm.idle(2);
    const [running, pinned] = [await begun({ pool: 'red' }), await submit({ id: red.id })];
    await farm.client.enrol(blue.id, { pool: 'red' });
    await farm.client.enrol(red.id, { pool: 'blue' });
    expect(await ended(pinned)).toMatchObject({ verdict: 'blocked', attempts: [] });
    const attempts = await until('a second attempt', async () => {
      const task = await client.task(running.id);
      return task.attempts.length > 1 && task.attempts;
    });
    expect(attempts).toMatchObject([{ verdict: 'blocked' }, { verdict: null, device: { id: blue.id } }]);
    await client.cancel(running.id);
    expect(await farm.idle(2)).toHaveLength(2);
  });
});

describe("a project's model budget", () => {
  const WORDS = [{ do: 'tap "Browse as guest"; expect "Search"' }];
  const run = async ({ submit, ended }: Awaited<ReturnType<typeof project>>, more: Partial<Case> = {}) =>
    ended(await submit({ pool: 'red' }, WORDS, { app: SHOP, replay: { kept: 'none' }, ...more }));
  beforeAll(() =>
    farm.client.model.set({
      model: 'priced',
      base_url: model.url,
      prices: { priced: { input: 2, output: 10 } },
    }),
  );

  test('counts what the calls took, blocks once it is spent, and leaves exact steps and other projects alone', async () => {
    const team = await project({ pools: ['red'], max_cost: 100 });
    const { id, verdict } = await run(team);
    const { usage } = await team.client.trace(id);
    const budget = await team.client.model.budget();
    expect([verdict, budget]).toMatchObject([
      'passed',
      {
        calls: usage!.requests,
        tokens: usage!.input_tokens! + usage!.output_tokens!,
        cost: expect.closeTo(usage!.cost!, 9),
        spent: false,
      },
    ]);

    await sandbox.run(['projects', 'set', team.name, '--max-cost', (budget.cost + 1e-6).toFixed(9)]);
    const before = asked;
    const reason = expect.stringContaining("spent this month's model budget");
    expect(await run(team)).toMatchObject({ verdict: 'blocked', reason, attempts: [{}] });
    expect(await run(team, { steps: [{ ...WORDS[0], optional: true }] })).toMatchObject({
      verdict: 'blocked',
      reason,
    });
    expect(await run(team, { steps: [{ check: 'expect "Search"' }] })).toMatchObject({
      verdict: 'blocked',
      reason,
    });
    await expect(team.client.model.probe()).rejects.toMatchObject({ code: 'budget_spent' });
    expect(asked - before).toBe(1);
    expect((await sandbox.run(['model', 'budget'], { TAPFARM_PROJECT: team.name })).stdout).toContain(
      'It is spent',
    );
    expect((await run(team, { steps: HOME })).verdict).toBe('passed');
    expect((await farm.client.model.budget()).calls).toBe(0);
  });

  test('cannot be escaped by a model with no price, which a limit on tokens bounds', async () => {
    const team = await project({ pools: ['red'], max_cost: 100 });
    const other = { autopilot: { model: 'unpriced' } };
    expect(await run(team, other)).toMatchObject({
      verdict: 'blocked',
      reason: expect.stringContaining('no price'),
    });
    await farm.client.changeProject(team.name, { max_tokens: 10 });
    expect(await run(team, other)).toMatchObject({
      verdict: 'blocked',
      reason: expect.stringContaining('10 tokens'),
    });
    expect(await team.client.model.budget()).toMatchObject({ calls: 1, cost: 0, max_cost: 100 });
    expect((await team.client.model.get()).settings?.base_url).toBe(new URL(model.url).origin);
  });
});

test("a diagnosis says when the provider's rate limit holds the farm", async () => {
  await farm.client.model.set({ model: 'held', base_url: model.url, api_key: 'a-key' });
  model.inject({ kind: 'status', status: 429 });
  const { id } = await farm.submit([{ do: 'expect "Settings"' }], { device: { pool: 'red' } });
  const isHeld = (check: object) => JSON.stringify(check).includes('rate limit holds');
  const held = await until('the warning', async () => (await farm.client.diagnose()).checks.find(isHeld));
  expect(held).toMatchObject({ subject: 'model', state: 'warning' });
  await farm.client.cancel(id);
  await farm.client.task(id, { wait_ms: 60_000 });
});

test("an assistant's wait that a revocation cuts says so", async () => {
  const { name, client, token, begun } = await project({ pools: ['red'] });
  const [task, [own]] = [await begun({ pool: 'red' }), (await client.tokens()).tokens];
  const admin = farm.as(ADMIN_TOKEN, name);
  const assistant = await connect(sandbox, WAYS[2], { url: farm.url, token });
  const waiting = Promise.withResolvers<unknown>();
  const answer = assistant.attempt(
    'mobile_manage_task',
    { action: 'status', trace_id: task.id, wait_s: 50 },
    { onprogress: waiting.resolve },
  );
  await waiting.promise;
  await admin.revokeToken(own!.id);
  expect((await answer).text).toContain('revoked or expired');
  await admin.cancel(task.id);
});

test("only a farm admin's webhook reaches a private address", async () => {
  const chat = await startChatServices();
  sandbox.defer(() => chat.close());
  const { name, client } = await project();
  const url = chat.url('webhook', 'own');
  const tried = async () => {
    const { id } = await client.notifications.test('hook');
    return until('its try', async () => {
      const delivery = await client.notifications.delivery(id);
      return delivery.status !== 'pending' && delivery;
    });
  };
  const add = (host: string) =>
    client.notifications.create({ name: 'hook', kind: 'webhook', url: url.replace('127.0.0.1', host) });
  for (const host of ['127.0.0.1', '0x7f000001', '[::ffff:127.0.0.1]'])
    await expect(add(host)).rejects.toThrow('not a public one');
  await add('localhost');
  const refused = { status: 'failed', reason: expect.stringContaining('not a public one') };
  expect([await tried(), chat.got('own')]).toMatchObject([refused, []]);

  await farm.as(ADMIN_TOKEN, name).notifications.change('hook', { url });
  await client.notifications.change('hook', { secret: null });
  expect((await tried()).status).toBe('delivered');
  await client.notifications.change('hook', { url: url.replace('127.0.0.1', 'localhost') });
  expect(await tried()).toMatchObject(refused);
});

describe('limits', () => {
  test('a token that asks too often is told when to come back, and no other is held up', async () => {
    const { token } = await project();
    const statuses = new Set<number>();
    for (let sent = 0; sent < RATE; sent += 50)
      for (const { status } of await Promise.all(
        Array.from({ length: 50 }, () => ask(`${farm.url}/api/v1/hosts`, 'GET', token)),
      ))
        statuses.add(status);
    const { status, headers } = await fetch(`${farm.url}/api/v1/me`, {
      headers: { authorization: `Bearer ${token}` },
    });
    expect([[...statuses], status, headers.get('retry-after')]).toEqual([
      [200],
      429,
      expect.stringMatching(/^\d\d?$/),
    ]);
    expect((await ask(`${farm.url}/mcp`, 'POST', token, {})).status).toBe(429);
    expect((await farm.client.me()).name).toBe('admin');
  });

  test('so is a stranger, at that route alone', async () => {
    const statuses = [];
    for (let sent = 0; sent < 1250; sent += 50)
      statuses.push(
        ...(await Promise.all(
          Array.from({ length: 50 }, async () => (await ask(`${farm.url}/api/v1/sign-in`, 'GET', '')).status),
        )),
      );
    expect(statuses.filter((status) => status === 429)).toHaveLength(50);
    expect((await ask(`${farm.url}/api/v1/sign-out`, 'POST', '')).status).toBe(204);
  });

  test('the client sends a call again after Retry-After, a few times, unless it is aborted', async () => {
    let [calls, refusals, seconds] = [0, 2, 0];
    const server = createServer((_request, response) => {
      if (++calls > refusals) return void response.end('{"name":"me"}');
      response
        .writeHead(429, { 'retry-after': seconds })
        .end('{"error":{"code":"rate_limited","message":"Wait"}}');
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    sandbox.defer(() => server.close().closeAllConnections());
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    expect([(await new FarmClient({ url }).me()).name, calls]).toEqual(['me', 3]);
    [calls, refusals] = [0, Infinity];
    await expect(new FarmClient({ url }).me()).rejects.toMatchObject({ status: 429, transient: true });
    [calls, seconds] = [0, 60];
    const aborted = new FarmClient({ url, signal: AbortSignal.timeout(1000) }).me();
    // Timers fire in their order, so this one comes between the abort and the end of the wait.
    const midway = sleep(45_000, 'It sat the wait out', { ref: false });
    await expect(Promise.race([aborted, midway])).rejects.toMatchObject({ status: 0 });
    expect(calls).toBeLessThan(2);
  });

  const deep = '['.repeat(20_000) + ']'.repeat(20_000);

  test.each(['/api/v1/defaults', '/mcp'])('JSON that is nested too deeply is refused at %s', async (path) => {
    const body = new Blob([`{"limits":${deep}}`], { type: 'application/json' });
    expect(await ask(farm.url + path, path === '/mcp' ? 'POST' : 'PATCH', ADMIN_TOKEN, body)).toEqual({
      status: 400,
      text: expect.stringContaining('200 levels'),
    });
  });

  test.each([
    ['too large', 'x'.repeat(100_000), 1009],
    ['too deep', `{"type":"watch","feeds":[],"more":${deep}}`, 1008],
  ])('a message that is %s closes its WebSocket', async (_what, message, code) => {
    const socket = new WebSocket(farm.url + LIVE_PATH, {
      headers: { authorization: `Bearer ${ADMIN_TOKEN}` },
    });
    await once(socket, 'open');
    socket.send(message);
    expect((await once(socket, 'close'))[0]).toBe(code);
  });
});
