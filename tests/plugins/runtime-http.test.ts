import { text as textOf } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { expect, test } from '@jest/globals';
import type { PluginParameters } from '#contracts';
import { pluginBench } from '../support/plugin-bench.ts';

const bench = pluginBench();
const ORDER = { id: 7, state: 'paid', items: [{ name: 'Kettle', count: 2 }] };

function backend() {
  let polls = 0;
  return bench.site((request, response) => {
    const { pathname, searchParams } = new URL(request.url!, 'http://site');
    const json = (value: unknown) =>
      response.setHeader('content-type', 'application/json').end(JSON.stringify(value));
    if (pathname === '/order') json(ORDER);
    else if (pathname === '/slow-order') json({ state: (polls += 1) < 3 ? 'new' : 'paid' });
    else if (pathname === '/redirect')
      response.writeHead(307, { location: searchParams.get('to') ?? request.url }).end();
    else if (pathname === '/zipped') response.setHeader('content-encoding', 'gzip').end(gzipSync('{}'));
    else if (pathname === '/drop') request.socket.destroy();
    else if (pathname === '/misdirected') response.writeHead(421).end();
    else if (pathname === '/endless') {
      const more = () => response.write('x'.repeat(65_536), (error) => error ?? more());
      more();
    } else if (pathname === '/echo') {
      response.setHeader('set-cookie', 'session=cookie-value');
      void textOf(request).then((body) => json({ headers: request.headers, body }));
    } else if (pathname !== '/hang') response.writeHead(404).end('No such thing');
  });
}

async function open(settings: object, parameters: PluginParameters = {}, entry: object = {}) {
  const session = await bench.open({ http: { settings, ...entry } }, { http: parameters });
  return (tool: string, args: Record<string, unknown>, timeoutMs?: number) =>
    session.call('http', tool, args, { timeoutMs });
}

async function openBackend() {
  const site = await backend();
  return { site, call: await open({ allowed_origins: [site.origin] }, { base_url: site.origin }) };
}

test('a response is checked exactly', async () => {
  const { call } = await openBackend();
  const verdict = async (expected: object, url = '/order') => {
    const { outcome, reason } = await call('get', { url, expect: expected });
    return reason ? `${outcome}: ${reason}` : outcome;
  };
  expect(await call('get', { url: '/order' })).toMatchObject({
    source: 'api',
    data: { status: 200, json: ORDER },
  });
  expect(await verdict({ status: 200, contains: 'Kettle', json: { items: [{ count: 2 }] } })).toBe('done');
  expect(await verdict({ json: { items: [{ count: '2' }] } })).toBe(
    'failed: body.items[0].count is 2, not "2"',
  );
  expect(await verdict({ json: { items: [] } })).toBe('failed: body.items has 1 items, not 0');
  expect(await verdict({ json: { refund: null } })).toBe('failed: body.refund is missing, not null');
  expect(await verdict({ json: null })).toBe('failed: body is an object, not null');
  expect(await verdict({ contains: 'kettle' })).toBe('failed: The body does not hold "kettle"');
  expect(await verdict({}, '/none')).toBe('failed: The status is 404, not a success');
  expect(await verdict({ status: 404 }, '/none')).toBe('done');
  expect(await verdict({ status: 404, json: {} }, '/none')).toBe('failed: The body is not JSON');
  expect(await verdict({ json: {} }, '/zipped')).toMatch(/^blocked: .*compressed/);
  expect(await verdict({ staus: 500 })).toMatch(/^blocked: .*staus/);
});

test('a read can wait for the backend, within the time of its step', async () => {
  const { call } = await openBackend();
  const wait = (state: string, timeoutMs?: number) =>
    call('get', { url: '/slow-order', expect: { json: { state } }, wait_ms: 60_000 }, timeoutMs);
  expect((await wait('paid')).outcome).toBe('done');
  expect((await wait('sent', 6000)).outcome).toBe('failed');
});

test('nothing is allowed by default', async () => {
  const site = await backend();
  const call = await open({});
  expect(await call('send', { url: `${site.origin}/echo` })).toMatchObject({
    outcome: 'blocked',
    reason: expect.stringContaining('Allowed origins: none'),
  });
  expect(site.connections).toBe(0);
});

test('no URL, header or redirect leads to another origin', async () => {
  const [{ call, site }, other] = [await openBackend(), await backend()];
  const host = new URL(other.origin).host;
  for (const args of [
    { url: other.origin },
    { url: `//${host}/` },
    { url: `${site.origin}@${host}/` },
    { url: `/redirect?to=${other.origin}` },
    { url: '/redirect' },
    { url: `file://${bench.sandbox.write('note', 'x')}` },
    { url: '/order', headers: { Host: host } },
    { url: '/order', headers: { 'X-HTTP-Method-Override': 'DELETE' } },
  ])
    expect([args, (await call('get', args)).outcome]).toEqual([args, 'blocked']);
  expect((await call('send', { url: `/redirect?to=${other.origin}` })).data).toMatchObject({ status: 307 });
  expect(other.connections).toBe(0);
  expect((await call('get', { url: '/redirect?to=/order' })).data).toMatchObject({ status: 200 });
  expect((await call('get', { url: '/redirect?to=/order', expect: { status: 307 } })).outcome).toBe('done');
});

test("a task narrows the operator's origins, and cannot widen them", async () => {
  const [site, other] = [await backend(), await backend()];
  const narrow = await open({ allowed_origins: ['http://127.0.0.1:*'] }, { allowed_origins: [site.origin] });
  expect((await narrow('get', { url: `${site.origin}/order` })).outcome).toBe('done');
  expect((await narrow('get', { url: `${other.origin}/order` })).outcome).toBe('blocked');
  expect(other.connections).toBe(0);

  const asking = async (origin: string) => {
    const call = await open(
      { allowed_origins: [site.origin, 'https://*.shop.test'] },
      { allowed_origins: [site.origin, origin] },
    );
    return (await call('get', { url: `${site.origin}/order` })).reason ?? 'started';
  };
  for (const origin of ['https://API.shop.test:443', 'https://*.eu.shop.test'])
    expect(await asking(origin)).toBe('started');
  for (const origin of [
    'http://127.0.0.1:*',
    'https://myshop.test',
    'http://api.shop.test',
    'https://*.test',
  ])
    expect(await asking(origin)).toContain(`The task asks for ${origin}`);
});

test('secret headers go to their own origin only, and never come back', async () => {
  const [site, other] = [await backend(), await backend()];
  process.env.SHOP_TOKEN = 'operator-token';
  bench.sandbox.defer(() => delete process.env.SHOP_TOKEN);
  const call = await open(
    {
      allowed_origins: [site.origin, other.origin],
      headers: { [site.origin]: { 'X-Shop': 'Shop ${SHOP_TOKEN}' } },
    },
    { base_url: site.origin },
    { secrets: ['SHOP_TOKEN'] },
  );
  const headers = { Authorization: 'Bearer task-token' };
  const echoed = await call('send', {
    url: '/echo',
    headers,
    json: { a: 1 },
    expect: { json: { body: '{"a":1}', headers: { authorization: 'Bearer task-token' } } },
  });
  expect(echoed).toMatchObject({
    outcome: 'done',
    data: { json: { headers: { 'x-shop': 'Shop [secret SHOP_TOKEN]' } } },
  });
  expect(JSON.stringify(echoed)).not.toMatch(/operator-token|task-token|cookie-value/);
  const moved = await call('get', { url: `/redirect?to=${other.origin}/echo`, headers });
  expect(moved.text).toContain('user-agent');
  expect(moved.text).not.toMatch(/x-shop|authorization/i);
});

test('an endless body is cut, and what was not read is not judged', async () => {
  const { call } = await openBackend();
  expect(await call('get', { url: '/endless' })).toMatchObject({
    outcome: 'done',
    truncated: true,
    data: { body_cut: true },
  });
  expect((await call('get', { url: '/endless', expect: { contains: 'y' } })).outcome).toBe('blocked');
});

test('a write is sent once: unknown if its reply is lost, blocked if it never left', async () => {
  const { call, site } = await openBackend();
  expect((await call('send', { url: '/drop' })).outcome).toBe('unknown');
  expect((await call('send', { url: '/misdirected', body: 'x' })).outcome).toBe('failed');
  expect((await call('send', { url: '/hang', method: 'PUT' }, 3000)).outcome).toBe('unknown');
  expect(site.requests).toEqual(['POST /drop', 'POST /misdirected', 'PUT /hang']);
  site.close();
  expect(await call('send', { url: '/echo' })).toMatchObject({
    outcome: 'blocked',
    reason: expect.stringContaining('ECONNREFUSED'),
  });
});
