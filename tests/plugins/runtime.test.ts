import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { PluginSummary, secretMask } from '#contracts';
import { loadPlugins, OUTPUT_LIMITS, type SessionOptions } from '#plugins';
import { pluginBench } from '../support/plugin-bench.ts';
import { runs } from '../support/processes.ts';
import { until } from '../support/until.ts';

const bench = pluginBench();
const PNG = Buffer.from('89504e470d0a1a0a0000', 'hex').toString('base64');
const mask = secretMask([['PASSWORD', 'hunter"2000']]);

function manifestOf(name: string, more: object = {}) {
  return bench.sandbox.write(`${name}/tapfarm-plugin.json`, {
    protocol: 1,
    name,
    version: '1',
    description: 'For tests',
    evidence_source: 'terminal',
    command: ['node', join(import.meta.dirname, `servers/${name}.mjs`)],
    tools: { read: { read_only: true } },
    ...more,
  });
}

function unruly({ start, ...entry }: Record<string, unknown> = {}, manifest: object = {}) {
  const log = bench.sandbox.write('log', '');
  const own = {
    tools: { read: { read_only: true }, write: { read_only: false } },
    parameters: { shop: { type: 'string', description: 'Which' } },
    finish: 'finish',
  };
  return {
    unruly: { manifest: manifestOf('unruly', { ...own, ...manifest }), settings: { log, start }, ...entry },
  };
}

async function open(entry: Record<string, unknown> = {}, options?: SessionOptions) {
  const session = await bench.open(unruly(entry), { unruly: {} }, options);
  const call = (tool: string, deed: string, timeoutMs?: number) =>
    session.call('unruly', tool, { deed }, { timeoutMs });
  const answer = (result: object, tool = 'read') => session.call('unruly', tool, { deed: 'answer', result });
  return { session, call, answer };
}

const logged = () => readFileSync(join(bench.sandbox.home, 'log'), 'utf8').split('\n').filter(Boolean);
const pids = () => logged().flatMap((line) => /^pid (\d+)/.exec(line)?.[1] ?? []);
const deeds = () => logged().filter((line) => !line.startsWith('pid'));

const allEnded = () => until('every process to end', () => !pids().some(runs));

function setVariables(variables: Record<string, string>) {
  for (const [name, value] of Object.entries(variables)) {
    const before = process.env[name];
    process.env[name] = value;
    bench.sandbox.defer(() =>
      before === undefined ? delete process.env[name] : (process.env[name] = before),
    );
  }
}

describe('the config', () => {
  test('with none, a host has no plugins', async () => {
    expect(await (await loadPlugins()).summaries()).toEqual([]);
  });

  test.each([
    ['plugins: { htp: }', /"htp" needs a "manifest". Only computer and http ship/],
    ['plugins: { http: { setings: {} } }', /plugins.http.setings: .*Did you mean "settings"/],
    ['plugins: { http: { settings: { allowed_origins: ["*"] } } }', /allowed_origins\[0\]: Use an origin/],
    ['plugins: { http: { settings: { allowed_origins: ["https://shop.test/admin"] } } }', /Use an origin/],
    ['plugins: { http: { env: [TAPFARM_TOKEN] } }', /farm's own variables never/],
    ['plugins: { http: { secrets: [openai_api_key] } }', /farm's own variables never/],
    ['plugins: { a: { manifest: gone } }', /gone: There is no such file/],
    ['plugins: { other: { manifest: modern } }', /the manifest of "other" calls it "modern"/],
    ['plugins: { http: [', /plugins.yaml: [^\n]+$/],
  ])('%s is refused', async (yaml, why) => {
    manifestOf('modern');
    await expect(loadPlugins(bench.sandbox.write('plugins.yaml', yaml))).rejects.toThrow(why);
  });
});

describe('a summary', () => {
  test("gives the manifest's tools as the server lists them, and nothing of the set-up", async () => {
    const host = await bench.load(unruly());
    const [summary] = await host.summaries();
    expect(PluginSummary.parse(summary)).toMatchObject({
      ready: true,
      tools: [{ name: 'read', read_only: true, input_schema: { required: ['deed'] } }, { name: 'write' }],
    });
    expect(JSON.stringify(summary)).not.toContain(bench.sandbox.home);
    await host.summaries();
    expect(pids()).toHaveLength(1);
    await allEnded();
  });

  test.each([
    [{ start: 'hang', start_timeout_ms: 1500 }, {}, /did not finish the MCP handshake in 1500 ms/],
    [{ start: 'crash' }, {}, /exited with code 7: It broke/],
    [{ start: 'lines' }, {}, /stopped for writing/],
    [{ env: ['NOT_SET_HERE'] }, {}, /NOT_SET_HERE is not set/],
    [{}, { command: ['./no-such-program'] }, /could not be started/],
    [{}, { tools: { absent: { read_only: true } } }, /does not list "absent"/],
    [{}, { tools: { write: { read_only: true } } }, /the server says that it writes/],
    [{}, { observe: 'read' }, /"read" has to work with no arguments/],
  ])('says why %j %j is not ready, and its neighbour still is', async (entry, manifest, why) => {
    const host = await bench.load({ ...unruly(entry, manifest), modern: { manifest: manifestOf('modern') } });
    expect(await host.summaries()).toMatchObject([
      { ready: false, tools: [], problem: expect.stringMatching(why) },
      { ready: true },
    ]);
    const session = host.open({ unruly: {} });
    expect((await session.call('unruly', 'write', { deed: 'environment' })).outcome).toBe('blocked');
    await session.close();
    expect(deeds()).toEqual([]);
    await allEnded();
  });
});

describe('a call', () => {
  test('reaches a server that speaks only the newer MCP', async () => {
    const session = await bench.open({ modern: { manifest: manifestOf('modern') } }, { modern: {} });
    expect(await session.call('modern', 'read', {})).toMatchObject({
      outcome: 'failed',
      reason: 'Not so',
      source: 'terminal',
    });
  });

  test('is blocked, unsent, without a grant, a listed tool, or right parameters and arguments', async () => {
    const host = await bench.load(unruly());
    const refusal = async (
      grants: Parameters<typeof host.open>[0],
      plugin: string,
      tool: string,
      args = {},
    ) => {
      const session = host.open(grants);
      const { outcome, reason } = await session.call(plugin, tool, args);
      await session.close();
      return `${outcome}: ${reason}`;
    };
    expect(await refusal({}, 'unruly', 'write')).toMatch(/^blocked: .*not granted/);
    expect(await refusal({}, 'constructor', 'write')).toMatch(/^blocked: .*not granted/);
    expect(await refusal({ other: {} }, 'other', 'write')).toMatch(/^blocked: This host has no plugin/);
    for (const tool of ['unlisted', 'finish', 'toString'])
      expect(await refusal({ unruly: {} }, 'unruly', tool)).toMatch(/^blocked: .*has no tool.*read, write$/);
    expect(await refusal({ unruly: { shop: 1 } }, 'unruly', 'write')).toMatch(
      /^blocked: .*shop: Expected string/,
    );
    expect(await refusal({ unruly: { log: 'x' } }, 'unruly', 'write')).toMatch(
      /^blocked: .*Unknown key "log"/,
    );
    expect(await refusal({ unruly: {} }, 'unruly', 'write', { deed: 'x'.repeat(300_000) })).toMatch(
      /^blocked: .*over/,
    );
    expect(pids()).toEqual([]);
    expect(await refusal({ unruly: {} }, 'unruly', 'write')).toMatch(/^blocked: .*deed: This is required/);
    expect(deeds()).toEqual([]);
  });

  test('is not sent if the right to send it ran out during the start', async () => {
    const { session } = await open();
    const permit = () => {
      if (pids().length > 0) throw new Error('The lease has ended');
    };
    const result = await session.call('unruly', 'write', { deed: 'chatter' }, { permit });
    expect(result).toMatchObject({ outcome: 'blocked', reason: 'The lease has ended' });
    expect(deeds()).toEqual([]);
  });

  test('fails only when the plugin says so', async () => {
    const { answer, call } = await open();
    const labelled = (outcome: string, isError = true) => ({
      content: [],
      isError,
      _meta: { 'tapfarm/outcome': outcome },
    });
    const outcomes = [
      await answer(labelled('failed')),
      await answer(labelled('failed', false)),
      await answer(labelled('blocked'), 'write'),
      await answer(labelled('done'), 'write'),
      await answer(labelled('fialed', false)),
      await call('read', 'throw'),
      await call('write', 'throw'),
      await call('write', 'chatter'),
    ].map(({ outcome }) => outcome);
    expect(outcomes).toEqual([
      'failed',
      'failed',
      'blocked',
      'unknown',
      'blocked',
      'blocked',
      'unknown',
      'done',
    ]);
    expect(pids()).toHaveLength(1);
  });

  test("runs with the operator's chosen variables, and none of the host's own", async () => {
    setVariables({
      TAPFARM_TOKEN: 't0',
      OPENAI_API_KEY: 'k0',
      DATABASE_URL: 'd0',
      OTHER: 'o',
      SHOP: 'a',
      SHOP_KEY: 'key-1234',
    });
    const session = await bench.open(unruly({ env: ['SHOP'], secrets: ['SHOP_KEY'] }), {
      unruly: { shop: 'b' },
    });
    const env = JSON.parse((await session.call('unruly', 'read', { deed: 'environment' })).text);
    expect(env).toMatchObject({
      SHOP: 'a',
      SHOP_KEY: '[secret SHOP_KEY]',
      TAPFARM_PLUGIN_PARAMETERS: '{"shop":"b"}',
    });
    for (const name of ['TAPFARM_TOKEN', 'OPENAI_API_KEY', 'DATABASE_URL', 'OTHER'])
      expect(env[name]).toBeUndefined();
    expect((await session.call('unruly', 'read', { deed: 'crash' })).reason).toContain(
      'It broke near [secret SHOP_KEY]',
    );
    await session.close();
    expect(existsSync(env.TMPDIR)).toBe(false);
  });
});

describe('a result', () => {
  const image = (data = PNG) => ({ type: 'image', mimeType: 'image/jpeg', data });
  const file = (uri: string, text: string) => ({ type: 'resource', resource: { uri, text } });

  test('is bounded, and says what it lacks', async () => {
    const { answer, session } = await open();
    const result = await answer({
      content: [
        { type: 'text', text: 'aa\0'.repeat(20_000) },
        image('AAAA'),
        ...Array(6).fill(image()),
        file('file:///../../.x y', '1'),
        file('b:.x y', '2'),
      ],
      structuredContent: { long: 'x'.repeat(70_000) },
    });
    expect(result).toMatchObject({ outcome: 'done', truncated: true, data: undefined });
    expect(result.text.length).toBeLessThan(OUTPUT_LIMITS.text + 1000);
    expect(result.text).toMatch(/^[^\0]+cut from 60000[^]+structured data[^]+no PNG[^]+only 4 are kept/);
    expect(result.images.map(({ mimeType }) => mimeType)).toEqual(Array(4).fill('image/png'));
    expect(result.attachments.map(({ name }) => name)).toEqual(['x_y', '6-x_y']);
    const big = await session.call('unruly', 'read', { deed: 'big', result: { bytes: 30 << 20 } });
    expect(big).toMatchObject({
      truncated: true,
      attachments: [],
      text: '[big.bin was left out: it is over 8 MB]',
    });
  });

  test('shows no secret, at a cut, in data, in a file or in a picture', async () => {
    const { answer, session } = await open({}, { mask });
    const secret = 'hunter"2000';
    const result = await answer({
      content: [
        { type: 'text', text: 'a'.repeat(OUTPUT_LIMITS.text - 8) + secret + 'b'.repeat(50) },
        image(),
        file('a:log', secret),
      ],
      structuredContent: { [secret]: [secret] },
    });
    expect(result.text).not.toContain('hunter');
    expect(result).toMatchObject({ images: [], data: { '[secret PASSWORD]': ['[secret PASSWORD]'] } });
    expect(Buffer.from(result.attachments[0]!.content).toString()).toBe('[secret PASSWORD]');
    expect(await session.close()).toMatchObject([
      { attachments: [], text: expect.stringContaining('withheld') },
    ]);
  });
});

test("the operator's secret is masked as JSON, URLs, HTML and base64 spell it", async () => {
  const secret = `k3y/é&'x y`;
  setVariables({ SHOP_KEY: secret });
  const { answer } = await open({ secrets: ['SHOP_KEY'] });
  const spellings = [
    String.raw`k3y\/\u00e9&'x y`,
    String.raw`k3y/é\u0026'x y`,
    'k3y%2F%C3%A9%26%27x+y',
    'k3y/é&amp;&#39;x y',
    'k3y/é&amp;&#x27;x y',
    Buffer.from(secret).toString('base64url'),
  ];
  const { text } = await answer({ content: [{ type: 'text', text: spellings.join('\n') }] });
  expect(text.split('\n')).toEqual(spellings.map(() => '[secret SHOP_KEY]'));
});

describe('a plugin that misbehaves', () => {
  test.each([
    ['hang', 2000, /did not answer in 2000 ms/],
    ['spin', 2000, /did not answer in 2000 ms/],
    ['crash', undefined, /exited with code 7/],
    ['lines', undefined, /stopped for writing/],
    ['line', undefined, /stopped for writing/],
    ['notifications', undefined, /stopped for writing/],
    ['stderr', undefined, /stopped for writing/],
  ])(
    '%s: the write is unknown and never sent again, and another session goes on',
    async (deed, timeoutMs, why) => {
      const host = await bench.load(unruly());
      const [session, other] = [host.open({ unruly: {} }), host.open({ unruly: {} })];
      await other.call('unruly', 'read', { deed: 'chatter' });
      const write = () => session.call('unruly', 'write', { deed }, { timeoutMs });
      expect(await write()).toMatchObject({ outcome: 'unknown', reason: expect.stringMatching(why) });
      expect(await write()).toMatchObject({
        outcome: 'blocked',
        reason: expect.stringContaining('ended earlier'),
      });
      expect(deeds()).toEqual(['read chatter', `write ${deed}`]);
      expect((await other.call('unruly', 'read', { deed: 'chatter' })).outcome).toBe('done');
      expect(await session.close()).toMatchObject([
        { text: expect.stringContaining('closing attachments are lost') },
      ]);
      expect(await other.close()).toMatchObject([{ plugin: 'unruly', attachments: [{ name: 'a.webm' }] }]);
      await allEnded();
    },
  );

  test('a read that hangs is blocked, and the plugin keeps its state', async () => {
    const { call } = await open();
    expect((await call('read', 'hang', 300)).outcome).toBe('blocked');
    expect((await call('read', 'chatter')).outcome).toBe('done');
    expect(pids()).toHaveLength(1);
  });

  test('a cancel blocks a call that is not yet sent, and leaves a sent write unknown', async () => {
    const { session } = await open();
    const [early, late] = [new AbortController(), new AbortController()];
    const unsent = session.call('unruly', 'write', { deed: 'chatter' }, early);
    early.abort();
    expect((await unsent).outcome).toBe('blocked');
    const sent = session.call('unruly', 'write', { deed: 'hang' }, late);
    await until('the call', () => deeds().length > 0);
    late.abort();
    expect((await sent).outcome).toBe('unknown');
    expect(deeds()).toEqual(['write hang']);
    await allEnded();
  });

  test('closing ends the whole tree, though the plugin spins and a child has left its group', async () => {
    const { session, call } = await open();
    await call('write', 'children');
    const spinning = call('read', 'spin');
    await until('the call', () => deeds().length === 2);
    expect(pids().filter(runs)).toHaveLength(3);
    await session.close();
    expect((await spinning).outcome).toBe('blocked');
    await allEnded();
    expect((await call('read', 'chatter')).outcome).toBe('blocked');
    expect(pids()).toHaveLength(3);
  });

  test('closing does not wait for a handshake that hangs', async () => {
    const { session, call } = await open({ start: 'hang', start_timeout_ms: 600_000 });
    const waiting = call('write', 'chatter');
    await until('the start', () => pids().length > 0);
    expect(await session.close()).toEqual([]);
    expect((await waiting).outcome).toBe('blocked');
    await allEnded();
  });
});
