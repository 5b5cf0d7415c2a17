import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Client } from 'pg';
import type { RunningApi } from '#api';
import { FarmClient } from '#client';
import { AGENT_LEASE_MS, type Step } from '#contracts';
import { DeviceAgent } from '#device-agent';
import type { EmbeddedDb } from '#embedded-db';
import { Phone, serveAdbServer } from '#simulator';
import { startOwnApi } from './support/api.ts';
import { startDatabase } from './support/database.ts';
import { SHOP } from './support/farm.ts';
import { Sandbox } from './support/sandbox.ts';
import { until } from './support/until.ts';

// In one process, so that the test can reach the embedded database and the line between a host and the API.
const sandbox = new Sandbox();
let database: EmbeddedDb;
let api: RunningApi;
let client: FarmClient;

beforeAll(async () => {
  database = await startDatabase(sandbox);
  api = await startOwnApi(sandbox, { database: database.connection });
  client = new FarmClient({ url: `http://127.0.0.1:${api.port}`, token: api.operatorToken });
});
afterAll(() => sandbox.close());

/** A host with one phone, which has the same serial on every host. */
async function addHost(name: string, port: number) {
  const phone = new Phone({ serial: 'emulator-5554' });
  const adb = await serveAdbServer([phone]);
  const { token } = await client.addHost(name);
  const sources = [{ adb: { port: adb.port }, enrolEmulators: true }];
  const agent = new DeviceAgent({
    url: `http://127.0.0.1:${port}`,
    token,
    sources,
    database: database.connection,
    log: () => {},
  });
  sandbox.defer(() =>
    agent
      .stop()
      .then(() => adb.close())
      .then(() => phone.close()),
  );
  await agent.start();
  await agent.joined;
  const run = (steps: Step[]) =>
    client.submit({ case: { name, steps, repeatable: false, device: { id: `${name}/emulator-5554` } } });
  return { phone, run };
}

test.concurrent('writes of 10,000 rows cost a running attempt nothing, though it outlasts a lease term', async () => {
  const { run } = await addHost('steady', api.port);
  const { id } = await run([{ launch: SHOP }, { sleep: AGENT_LEASE_MS + 3000 }, { tap: 'Sign in' }]);
  const writer = new Client(database.connection);
  await writer.connect();
  let written = 0;
  while ((await client.task(id, { wait_ms: 2000 })).verdict === null) {
    await writer.query('BEGIN');
    for (let batch = 0; batch < 20; batch++) {
      const { rowCount } = await writer.query(
        `
        INSERT INTO "Task" (id, "projectId", "requestHash", name, "case", variables, "stepCount", repeatable, priority, "submittedBy", pool)
        SELECT gen_random_uuid(), "projectId", "requestHash", name, "case", variables, 3, true, 0, 'bulk', 'elsewhere'
        FROM "Task", generate_series(1, 500) WHERE id = $1`,
        [id],
      );
      written += rowCount!;
    }
    await writer.query('COMMIT');
  }
  await writer.end();
  expect(written).toBeGreaterThanOrEqual(10_000);
  expect(await client.task(id)).toMatchObject({ verdict: 'passed', attempts: [{ number: 1 }] });
});

test.concurrent('a host that is cut off stops before its lease moves, and its task ends blocked', async () => {
  const sockets = new Set<Socket>();
  let cut = false;
  const line = createServer((near) => {
    const far = connect(api.port, '127.0.0.1');
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const) {
      sockets.add(from);
      from
        .on('data', (data) => cut || to.write(data))
        .on('error', () => {})
        .on('close', () => cut || to.destroy());
    }
  }).listen(0, '127.0.0.1');
  await once(line, 'listening');
  sandbox.defer(() => line.close());
  const { phone, run } = await addHost('flaky', (line.address() as AddressInfo).port);

  const { id } = await run([
    { launch: 'com.android.settings' },
    { tap: 'Battery' },
    ...Array.from({ length: 500 }, () => ({ tap: 'Battery Saver', sleep: 400 })),
  ]);
  await until('a tap', () => phone.inputs[1]);
  cut = true;
  const task = await client.task(id, { wait_ms: 90_000 });
  expect(task).toMatchObject({ verdict: 'blocked', reason: expect.stringContaining('lease ran out') });
  const inputs = phone.inputs.length;

  // The device gets its next holder only once its own agent is back to say that it is idle.
  const next = await run([{ sleep: 1000 }]);
  expect((await client.task(next.id, { wait_ms: 500 })).status).toBe('queued');
  cut = false;
  for (const socket of sockets) socket.destroy();
  expect((await client.task(next.id, { wait_ms: 90_000 })).verdict).toBe('passed');
  expect(phone.inputs).toHaveLength(inputs);
  expect(phone.inputs.at(-1)!.at).toBeLessThan(Date.parse(task.finished_at!));
});
