import { afterAll, afterEach, beforeAll } from '@jest/globals';
import type { FarmClient } from '#client';
import type { LeaseRequest, Step } from '#contracts';
import { Phone } from '#simulator';
import { ADMIN_TOKEN, SHOP, startEmbedded, type TestFarm } from './farm.ts';
import { leaseOnceFree } from './lease.ts';
import { allText, literalModel, roleOf } from './literal-model.ts';
import { type ModelServer, type Seen, startModelServer } from './model-server/index.ts';
import { attach, freePort } from './phones.ts';
import { Sandbox } from './sandbox.ts';

export const FRESH_SHOP: Step = { launch: SHOP, start: 'clear' };
export const BROWSE = 'tap "Browse as guest"; expect "Search"';

/** What a phone has been sent since this is called, as its own log has it. */
export function logOf(phone: Phone) {
  const from = phone.inputs.length;
  return () =>
    phone.inputs
      .slice(from)
      .filter(({ kind }) => ['tap', 'text', 'set-text'].includes(kind))
      .map(({ kind, label, text }) => (kind === 'tap' ? label : `typed ${text}`));
}

/** The stand-in takes every sentence of guidance for a step, and the farm's report of a demonstration is none. */
function withoutReport(seen: Seen): Seen {
  const report = /^The user added: During the pause.*$/gm;
  return {
    ...seen,
    messages: seen.messages.map((each) => ({ ...each, text: each.text.replace(report, '') })),
  };
}

/** An embedded farm with a large phone, a small one and a model that can be kept thinking. */
export function explorationFarm() {
  const sandbox = new Sandbox();
  const large = new Phone({ serial: 'large' });
  const small = new Phone({
    serial: 'small',
    props: { 'ro.boot.qemu.avd_name': 'small' },
    width: 720,
    height: 1100,
    density: 320,
  });
  const prompts: { role: string; text: string }[] = [];
  let gate: { at: RegExp; reached: () => void; opened: Promise<void> } | undefined;
  let server: ModelServer;
  let [port, projects] = [0, 0];
  const running = { farm: undefined as unknown as TestFarm, serials: [] as string[] };

  beforeAll(async () => {
    const brain = async (seen: Seen) => {
      const text = allText(seen);
      prompts.push({ role: roleOf(seen), text });
      if (gate?.at.test(text)) await (gate.reached(), gate.opened);
      return literalModel(withoutReport(seen));
    };
    server = await startModelServer({ brain });
    sandbox.defer(() => server.close());
    running.serials = await attach(sandbox, [large, small]);
    running.farm = await startEmbedded(sandbox, undefined, (port = await freePort()));
    await running.farm.client.model.set({
      model: 'first',
      base_url: server.url,
      api_key: 'a-key',
      retries: 0,
    });
    await running.farm.idle(2);
  });
  // A test that fails must not keep the phone from the next.
  const clients: FarmClient[] = [];
  afterEach(async () => {
    for (const client of clients.splice(0))
      for (const { id } of (await client.leases()).leases) await client.release(id);
  });
  afterAll(() => sandbox.close());

  const on = (phone: Phone) => ({ id: running.serials[phone === large ? 0 : 1]! });
  const lease = (client: FarmClient, request: LeaseRequest = {}) =>
    leaseOnceFree(client, { device: on(large), ...request });

  /** A project of its own. */
  async function desk() {
    const project = `exploring-${++projects}`;
    await running.farm.client.createProject(project, { pools: ['*'] });
    const client = running.farm.as(ADMIN_TOKEN, project);
    const { explorations } = client;
    clients.push(client);
    const env = { TAPFARM_PROJECT: project, TAPFARM_TOKEN: ADMIN_TOKEN };
    const settled = (id: string) => explorations.get(id, { wait_ms: 90_000 });
    return {
      client,
      explorations,
      env,
      settled,
      /** An exploration of the large phone, whose first entry starts the shop afresh. */
      inShop: async (request: LeaseRequest = {}) => {
        const { id } = await lease(client, request);
        await client.drive(id, { steps: [FRESH_SHOP] });
        return id;
      },
      achieve: async (id: string, goal: string, more: object = {}) => {
        await explorations.goal(id, { goal, ...more });
        return (await settled(id)).goal!;
      },
      ended: async ({ id }: { id: string }) => (await client.task(id, { wait_ms: 90_000 }), client.trace(id)),
      as: async (role: 'viewer' | 'tester' | 'admin') =>
        running.farm.as((await client.createToken({ name: role, role })).token),
    };
  }

  /** Keeps the model thinking once a prompt matches. `reached` resolves then. */
  function holdModel(at: RegExp) {
    const [reached, opened] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    gate = { at, reached: reached.resolve, opened: opened.promise };
    return { reached: reached.promise, open: () => ((gate = undefined), opened.resolve()) };
  }

  async function restart() {
    await running.farm.process.stop('SIGKILL');
    running.farm = await startEmbedded(sandbox, undefined, port);
  }
  return {
    sandbox,
    large,
    small,
    prompts,
    on,
    lease,
    desk,
    holdModel,
    restart,
    failModelOnce: () => server.inject({ kind: 'status', status: 503 }),
  };
}
