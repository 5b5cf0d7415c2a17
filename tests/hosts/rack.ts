import { afterAll, beforeAll } from '@jest/globals';
import { Client } from 'pg';
import type { ApiConfig, RunningApi } from '#api';
import { FarmClient } from '#client';
import type { Case, Device, Host } from '#contracts';
import { type AgentConfig, DeviceAgent } from '#device-agent';
import { Phone, type PhoneOptions, serveAdbServer } from '#simulator';
import { startOwnApi } from '../support/api.ts';
import { startDatabase } from '../support/database.ts';
import { SHOP } from '../support/farm.ts';
import { type FleetServices, startFleetServices } from '../support/fleet-services.ts';
import { Sandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';

export const OPEN_SHOP = [{ launch: SHOP }, { expect: 'Sign in' }];
export const FARM_VERSION = '2.0.0';

/** A farm in this process: embedded, or two replicas on PostgreSQL and Redis. Each test brings its own hosts and pool. */
export function rack(kind: 'embedded' | 'fleet' = 'embedded') {
  const sandbox = new Sandbox();
  const replicas: RunningApi[] = [];
  const stores = {} as { database: ApiConfig['database']; services: FleetServices };

  beforeAll(async () => {
    let redis;
    if (kind === 'fleet') {
      stores.services = await startFleetServices();
      sandbox.defer(() => stores.services.stop());
      const { DATABASE_URL: connectionString, REDIS_URL: url } = stores.services.env;
      [stores.database, redis] = [{ connectionString }, { url, urlForHosts: url }];
    } else {
      stores.database = (await startDatabase(sandbox)).connection;
    }
    while (replicas.length < (redis ? 2 : 1))
      replicas.push(await startOwnApi(sandbox, { version: FARM_VERSION, database: stores.database, redis }));
    Object.assign(sandbox.env, { TAPFARM_URL: client().url, TAPFARM_TOKEN: replicas[0]!.operatorToken });
  });
  afterAll(() => sandbox.close());

  const client = () =>
    new FarmClient({ url: `http://127.0.0.1:${replicas[0]!.port}`, token: replicas[0]!.operatorToken });
  /** In a fleet, hosts use the replica that clients do not. */
  const hostUrl = () => `http://127.0.0.1:${replicas.at(-1)!.port}`;
  const findHost = async (name: string) => (await client().hosts()).hosts.find((host) => host.name === name);

  /** For what only time, or another version, would bring about. */
  async function sql(statement: string, values: unknown[]) {
    const db = new Client(stores.database);
    await db.connect();
    await db.query(statement, values).finally(() => db.end());
  }

  function phone(pool: string, serial: string, options: Partial<PhoneOptions> = {}) {
    const props = { 'debug.tapfarm.pool': pool, ...options.props };
    const made = new Phone({ serial, width: 360, height: 800, ...options, props });
    sandbox.defer(() => made.close());
    return made;
  }

  async function serve(phones: Phone[]) {
    const adb = await serveAdbServer(phones);
    sandbox.defer(() => adb.close());
    return adb.port;
  }

  async function startAgent(token: string, config: Partial<AgentConfig>) {
    const log: string[] = [];
    const agent = new DeviceAgent({
      url: hostUrl(),
      token,
      version: FARM_VERSION,
      sources: [],
      database: stores.database,
      log: (line) => log.push(line),
      pace: { lookMs: 100, probeMs: 100 },
      ...config,
    });
    sandbox.defer(() => agent.stop());
    await agent.start();
    await agent.joined;
    return Object.assign(agent, { log });
  }

  async function addHost(name: string, phones: Phone[], config: Partial<AgentConfig> = {}) {
    const { token } = await client().addHost(name);
    const sources = [{ adb: { port: await serve(phones) }, enrolEmulators: true }];
    const start = () => startAgent(token, { sources, ...config });
    const agent = await start();
    // Its first report may have come before its first scan.
    for (const { serial, connection } of phones)
      if (connection === 'device') await device(`${name}/${serial}`, { connection: 'online' });
    return { token, start, agent, id: (await findHost(name))!.id };
  }

  /** The device that goes by HOST/SERIAL, once it has these. */
  const device = (name: string, wanted: Partial<Device> = {}) =>
    until(`${name} to be ${JSON.stringify(wanted)}`, async () =>
      (await client().devices()).devices.find(
        (each) => `${each.host}/${each.serial}` === name && has(each, wanted),
      ),
    );
  const host = (name: string, wanted: Partial<Host> = {}) =>
    until(`${name} to be ${JSON.stringify(wanted)}`, async () => {
      const found = await findHost(name);
      return found && has(found, wanted) && found;
    });
  const submit = (selector: Case['device'], steps: Case['steps'] = OPEN_SHOP, more: Partial<Case> = {}) =>
    client().submit({ case: { name: 'A case', device: selector, steps, ...more } });
  const ended = ({ id }: { id: string }) => client().task(id, { wait_ms: 90_000 });
  const run = async (...given: Parameters<typeof submit>) => ended(await submit(...given));

  const parts = { replicas, sandbox, stores, sql, client, hostUrl, phone, serve, startAgent, addHost };
  return { ...parts, device, host, submit, ended, run };
}

function has<Thing extends object>(thing: Thing, wanted: Partial<Thing>) {
  return Object.entries(wanted).every(([key, value]) => thing[key as keyof Thing] === value);
}

/** A step that waits until `open` is called, so that a test decides how long a task runs. */
export function gate(phones: Phone[]) {
  return {
    steps: [{ key: 'home' }, { wait_for: 'Battery', timeout_ms: 90_000 }] as Case['steps'],
    open: () => {
      for (const { device } of phones)
        device.activities.launch(device.packages.get('com.android.settings')!.app!);
    },
  };
}
