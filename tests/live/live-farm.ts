import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll } from '@jest/globals';
import type { RunningApi } from '#api';
import { FarmClient } from '#client';
import type { DriverName, LeaseRequest, Step } from '#contracts';
import { DeviceAgent } from '#device-agent';
import type { EmbeddedDb } from '#embedded-db';
import { parseApp, Phone, serveAdbServer, shopApp } from '#simulator';
import { startOwnApi } from '../support/api.ts';
import { startDatabase } from '../support/database.ts';
import { leaseOnceFree } from '../support/lease.ts';
import { Sandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';
import { watcher } from '../support/watcher.ts';

export const BOOK = 'com.example.book';
export const OPEN_BOOK: Step = { launch: BOOK, start: 'clear', wait_for: 'Next' };

const book = parseApp({
  package: BOOK,
  label: 'Book',
  start: 'main',
  vars: { n: 0, note: '', query: '', ticking: false },
  screens: {
    main: {
      body: [
        {
          type: 'button',
          text: 'Next',
          on_tap: [{ set: { n: '{{n + 1}}' } }, { log: 'Turned with {{note}}' }],
        },
        { type: 'button', text: 'Buy', enabled: 'n < 0' },
        { type: 'text', text: 'Page {{n}}' },
        { type: 'field', id: 'note', hint: 'Note', bind: 'note' },
        { type: 'button', text: 'Stir', on_tap: [{ go: 'stirring' }] },
      ],
    },
    stirring: {
      body: [
        { type: 'button', text: 'On', on_tap: [{ set: { n: '{{n + 1}}' } }] },
        { type: 'field', id: 'query', hint: 'Query', bind: 'query', blinks: true },
        { type: 'button', text: 'Tick', on_tap: [{ set: { ticking: true } }] },
        { type: 'progress', every_ms: 100, if: 'ticking' },
      ],
    },
  },
});

/** An API and its hosts in this process, so that a test can see what crosses the line between them. */
export function liveFarm() {
  const sandbox = new Sandbox();
  let database: EmbeddedDb;
  let api: RunningApi;
  let count = 0;
  const links: { close(): void }[] = [];

  beforeAll(async () => {
    database = await startDatabase(sandbox);
    api = await startOwnApi(sandbox, { database: database.connection });
  });
  afterEach(() => links.splice(0).forEach((link) => link.close()));
  afterAll(() => sandbox.close());

  const url = () => `http://127.0.0.1:${api.port}`;
  const as = (token: string = api.operatorToken, project?: string) =>
    new FarmClient({ url: url(), token, project });

  /** A host of its own, with one phone. With no driver, that is not enrolled. */
  async function addPhone(driver: DriverName | null = 'server') {
    const [client, name] = [as(), `host-${++count}`];
    const phone = new Phone({ serial: name, apps: [book, shopApp], width: 540, height: 1200 });
    const adb = await serveAdbServer([phone]);
    const line = { bytes: 0 };
    const proxy = createServer((near) => {
      const far = connect(api.port, '127.0.0.1');
      near.on('data', ({ length }) => (line.bytes += length));
      for (const [from, to] of [
        [near, far],
        [far, near],
      ] as const)
        from
          .on('error', () => {})
          .on('close', () => to.destroy())
          .pipe(to);
    }).listen(0, '127.0.0.1');
    await once(proxy, 'listening');
    const config = {
      url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
      token: (await client.addHost(name)).token,
      secretsDir: join(sandbox.home, name),
      sources: [{ adb: { port: adb.port }, enrolEmulators: false }],
      database: database.connection,
      log: () => {},
    };
    let agent = new DeviceAgent(config);
    sandbox.defer(() =>
      agent
        .stop()
        .then(() => (proxy.close(), adb.close()))
        .then(() => phone.close()),
    );
    await agent.start();
    const now = async () => (await client.devices()).devices.find(({ host }) => host === name);
    const { id } = await until('the phone', async () => ((await now())?.api_level ? now() : undefined));
    if (driver) await client.enrol(id, { driver });
    return {
      id,
      phone,
      line,
      client,
      secretsDir: config.secretsDir,
      adbPort: adb.port,
      restartAgent: async () => {
        await agent.stop();
        agent = new DeviceAgent(config);
        await agent.start();
        await agent.joined;
      },
      device: async () => (await now())!,
      lease: (by: FarmClient = client, more: LeaseRequest = {}) =>
        leaseOnceFree(by, { device: { id }, ...more }).then((lease) => lease.id),
      run: (steps: Step[], by: FarmClient = client) => by.submit({ case: { name, steps, device: { id } } }),
    };
  }

  const watch = (...given: Parameters<typeof watcher>) => {
    const viewer = watcher(...given);
    links.push(viewer.link);
    return viewer;
  };
  async function stranger() {
    const project = `project-${++count}`;
    await as().createProject(project, { pools: ['*'] });
    return as((await as(undefined, project).createToken({ name: 'theirs', role: 'admin' })).token);
  }
  const cli = (...args: string[]) =>
    sandbox.run(args, { TAPFARM_URL: url(), TAPFARM_TOKEN: api.operatorToken });
  return { sandbox, cli, url, as, addPhone, watch, stranger };
}
