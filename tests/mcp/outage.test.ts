import { once } from 'node:events';
import { type AddressInfo, connect as dial, createServer } from 'node:net';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Phone } from '#simulator';
import { connect, WAYS } from '../support/assistant.ts';
import { logOf } from '../support/exploration-farm.ts';
import { ADMIN_TOKEN, SHOP, startEmbedded, type TestFarm } from '../support/farm.ts';
import { attach } from '../support/phones.ts';
import { Sandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';

const sandbox = new Sandbox();
const phone = new Phone({ serial: 'only' });
const pool = 'simulated';
let farm: TestFarm;
beforeAll(() => attach(sandbox, [phone]));
afterAll(() => sandbox.close());
const farmIsIdle = async () => (farm ??= await startEmbedded(sandbox)).idle(1);

test('the call after a farm has started, or started again elsewhere, finds it', async () => {
  const { attempt, call } = await connect(sandbox, WAYS[2]);
  for (const _ of ['started', 'started again']) {
    await farm?.process.stop();
    expect((await attempt('screen_read')).text).toContain('"tapfarm up"');
    farm = await startEmbedded(sandbox);
    await until('the phone', async () =>
      (await farm.client.devices()).devices.some(({ state }) => ['idle', 'busy'].includes(state)),
    );
    await until('a screen', async () => !(await attempt('screen_read')).failed);
    expect((await farm.client.leases()).leases).toHaveLength(1);
  }
  await call('screen_flow', { release: true });
});

test("a case that names no device runs in the farm's only pool", async () => {
  await farmIsIdle();
  const { call } = await connect(sandbox, WAYS[2]);
  const steps = [
    { tap: 'Sign in' },
    { tap: 'Email', input: 'a@example.com' },
    { tap: 'Password', input: 'wrong-one' },
    { tap: 'Sign in' },
    { expect: 'Wrong email or password' },
    { tap: 'Navigate up' },
  ];
  await call('mobile_task_file', {
    action: 'save_case',
    case: { name: 'Refused', app: SHOP, start: 'clear', steps },
  });
  const { trace_id: id, verdict } = (await call('mobile_run_task', { saved_case: 'TF-1' })).data;
  const { text } = await call('mobile_inspect_trace', { action: 'summary', trace_id: id });
  expect([verdict, text]).toEqual(['passed', expect.not.stringContaining('no visible effect')]);
});

/** Passes everything on to the farm, and hangs up in the place of the answer to one kind of request. */
async function losing(request: RegExp) {
  const proxy = createServer((client) => {
    const upstream = dial(Number(new URL(farm.url).port), '127.0.0.1').on('error', () => undefined);
    let doomed = false;
    client.on('error', () => undefined).on('close', () => upstream.destroy());
    client.on('data', (bytes) => ((doomed ||= request.test(bytes.toString())), upstream.write(bytes)));
    upstream.on('data', (bytes) => (doomed ? client.destroy() : client.write(bytes)));
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  sandbox.defer(() => proxy.close());
  await farmIsIdle();
  return connect(sandbox, WAYS[0], {
    url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
    token: ADMIN_TOKEN,
  });
}

test('steps whose answer is lost are not sent again', async () => {
  const { attempt, close } = await losing(/^POST \S+\/steps/);
  const log = logOf(phone);
  const { text } = await attempt('screen_flow', {
    steps: [{ launch: SHOP, start: 'clear' }, { tap: 'Browse as guest' }],
    pool,
  });
  expect([text, log()]).toEqual([
    expect.stringContaining('may have taken effect, and has not been sent again'),
    ['Browse as guest'],
  ]);
  await close();
});

test('a submission whose answer is lost is not sent again, and can be looked up', async () => {
  const { attempt, call } = await losing(/^POST \S+\/tasks /);
  const { text } = await attempt('mobile_run_task', {
    case: { name: 'Once', steps: [{ key: 'home' }] },
    pool,
  });
  const [, id] = /request_id "([^"]+)"/.exec(text)!;
  expect((await call('mobile_manage_task', { action: 'lookup', request_id: id })).data.name).toBe('Once');
  expect((await farm.client.tasks({ text: 'Once' })).tasks).toHaveLength(1);
});
