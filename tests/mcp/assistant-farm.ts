import { afterAll, afterEach, beforeAll, expect } from '@jest/globals';
import { type App, Phone } from '#simulator';
import { type Assistant, connect, type Way, WAYS } from '../support/assistant.ts';
import { ADMIN_TOKEN, SHOP, startEmbedded, type TestFarm } from '../support/farm.ts';
import { literalModel } from '../support/literal-model.ts';
import { startModelServer } from '../support/model-server/index.ts';
import { attach } from '../support/phones.ts';
import { Sandbox } from '../support/sandbox.ts';

export const PASSES = { name: 'Opens', app: SHOP, steps: [{ expect: 'Sign in' }] };
export const FAILS = { name: 'Lacks', app: SHOP, steps: [{ expect: 'A voucher', timeout_ms: 200 }] };

/** Hands the farm a file as an assistant over HTTP is told to. */
export async function upload(call: Assistant['call'], kind: string, body: RequestInit['body']) {
  const { url, summary } = (await call('mobile_task_file', { action: 'upload_link', kind })).data;
  const headers = { 'content-type': /content-type: ([^"]+)/.exec(summary)![1]! };
  return (await (await fetch(url, { method: 'POST', headers, body })).json()) as {
    id: string;
    sha256: string;
  };
}

/** An embedded farm with two phones in the default pool, and a stand-in model. */
export function assistantFarm(apps?: App[]) {
  const sandbox = new Sandbox();
  const phones = ['first', 'second'].map(
    (serial) => new Phone({ serial, apps, props: { 'ro.boot.qemu.avd_name': serial } }),
  );
  const running = {
    farm: undefined as unknown as TestFarm,
    serials: [] as string[],
    requests: 0,
    thinking: Promise.resolve(),
  };
  const cleanups: (() => Promise<unknown>)[] = [];
  let projects = 0;

  beforeAll(async () => {
    const model = await startModelServer({
      brain: async (seen) => (running.requests++, await running.thinking, literalModel(seen)),
    });
    sandbox.defer(() => model.close());
    running.serials = await attach(sandbox, phones);
    const farm = (running.farm = await startEmbedded(sandbox));
    const prices = { literal: { input: 1000, output: 1000 } };
    await farm.client.model.set({ model: 'literal', base_url: model.url, api_key: 'the-model-key', prices });
    for (const { id } of await farm.idle(2)) await farm.client.enrol(id, { pool: 'default' });
  });
  afterEach(async () => {
    for (const cleanup of cleanups.splice(0)) await cleanup();
    await running.farm.idle(2);
    expect(running.farm.process.stderr).not.toMatch(/ERROR|Warning/);
  });
  afterAll(() => sandbox.close());

  /** An assistant in a project of its own. */
  async function assistant(
    way: Way = WAYS[3],
    role: 'viewer' | 'tester' | 'admin' = 'tester',
    scope?: 'assistant',
  ) {
    const { farm } = running;
    const project = `assisted-${++projects}`;
    await farm.client.createProject(project, { pools: ['*'] });
    const client = farm.as(ADMIN_TOKEN, project);
    const { token, id } = await client.createToken({ name: 'assistant', role, scope });
    const again = async (other: Way = way) => {
      const connected = await connect(sandbox, other, { url: farm.url, token });
      cleanups.unshift(connected.close);
      return connected;
    };
    cleanups.push(async () => {
      for (const lease of (await client.leases()).leases)
        await client.release(lease.id).catch(() => undefined);
    });
    return { ...(await again()), again, client, project, token, tokenId: id };
  }
  return { sandbox, phones, running, assistant };
}
