import { resolve } from 'node:path';
import { FarmClient } from '#client';
import type { Case, TaskRequest } from '#contracts';
import { layBlankDatabase } from './blank-database.ts';
import { type FleetEnv, startFleetServices } from './fleet-services.ts';
import { freePort } from './phones.ts';
import type { Running, Sandbox } from './sandbox.ts';
import { until } from './until.ts';

export const ADMIN_TOKEN = 'the-first-admin-token-of-a-test';
export const SHOP = 'com.example.shop';

const DATA_FOLDER =
  process.platform === 'darwin' ? 'Library/Application Support/tapfarm' : '.local/share/tapfarm';

export class TestFarm {
  readonly url: string;
  readonly client: FarmClient;
  /** `tapfarm up`, or in a fleet, the device agent. */
  process: Running;
  /** A fleet's database, Redis and blob store. */
  stores?: FleetEnv;

  constructor(url: string, process: Running) {
    this.url = url;
    this.process = process;
    this.client = this.as(ADMIN_TOKEN);
  }

  as(token: string, project?: string) {
    return new FarmClient({ url: this.url, token, project });
  }

  submit(steps: Case['steps'], more: Partial<Case> = {}, request: Partial<TaskRequest> = {}) {
    return this.client.submit({
      case: { name: 'A case', device: { pool: 'simulated' }, steps, ...more },
      ...request,
    });
  }

  async ended({ id }: { id: string }) {
    await this.client.task(id, { wait_ms: 90_000 });
    return this.client.trace(id);
  }

  idle(count: number) {
    return until(`${count} idle devices`, async () => {
      const idle = (await this.client.devices()).devices.filter(({ state }) => state === 'idle');
      return idle.length >= count && idle;
    });
  }
}

export async function startEmbedded(sandbox: Sandbox, args: string[] = ['--enrol-emulators'], port = 0) {
  const data = args.find((_, at) => args[at - 1] === '--data-dir') ?? DATA_FOLDER;
  if (!sandbox.env.DATABASE_URL) await layBlankDatabase(resolve(sandbox.home, data, 'database'));
  return startUp(sandbox, args, port);
}

/** As `startEmbedded`, but a new farm creates its own database. */
export async function startUp(sandbox: Sandbox, args: string[], port = 0) {
  const up = sandbox.start(['up', '--port', String(port), ...args], { TAPFARM_TOKEN: ADMIN_TOKEN });
  const [, url] = await up.prints(/ready at (\S+)[^]*Sign in/);
  return new TestFarm(url!, up);
}

/** Two API replicas and a device agent. Clients use one replica and the agent the other, so everything crosses Redis. */
export async function startFleet(sandbox: Sandbox) {
  const services = await startFleetServices();
  sandbox.defer(() => services.stop());
  const env = {
    ...services.env,
    TAPFARM_TOKEN: ADMIN_TOKEN,
    TAPFARM_SECRET_KEY: 'one key for every replica of this test farm',
  };
  const [forAgent, forClients] = await Promise.all(
    ['first', 'second'].map(async (name) => {
      const replica = sandbox.start(['server', '--port', String(await freePort()), '--data-dir', name], env);
      return (await replica.prints(/ready at (\S+)/))[1]!;
    }),
  );
  Object.assign(sandbox.env, { TAPFARM_URL: forClients, TAPFARM_TOKEN: ADMIN_TOKEN });
  const hostToken = (await sandbox.run(['hosts', 'add', 'rack-1'])).stdout.trim();
  const agent = sandbox.start(['agent', '--enrol-emulators'], {
    TAPFARM_URL: forAgent,
    TAPFARM_TOKEN: hostToken,
  });
  await agent.prints(/Connected/);
  return Object.assign(new TestFarm(forClients!, agent), { stores: services.env });
}
