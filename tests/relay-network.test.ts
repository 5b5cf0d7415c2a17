// Node reads NODE_EXTRA_CA_CERTS as it starts, so here each request is made by a process of its own.
import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import { type AddressInfo, connect, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import type { ModelAnswer, ModelSettings } from '#contracts';
import { closeAll, KEY, requestOf, rig, serve, TRANSPORTS } from './support/model-server/relay-rig.ts';
import { findProgram } from './support/programs.ts';
import { ROOT } from './support/sandbox.ts';

const openssl = findProgram('openssl');
const cleanUps: (() => void)[] = [];

afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0)) cleanUp();
  await closeAll();
});

/** It must also end by itself, once the relay is closed. */
async function askApart(
  settings: Partial<ModelSettings> & { base_url: string },
  env: Record<string, string>,
) {
  const script = `
    import { Relay } from '#relay';
    const [settings, request] = JSON.parse(process.argv[1]);
    const relay = new Relay(settings);
    console.log(JSON.stringify(await relay.ask(request, { id: 'task' }, new AbortController().signal)));
    relay.close();`;
  const given = JSON.stringify([
    { model: 'big', api_key: KEY, retries: 1, retry_ms: 1, ...settings },
    requestOf(),
  ]);
  const source = process.features.typescript ? ['-C', 'tapfarm-source', '--no-warnings'] : [];
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    [...source, '--input-type=module', '-e', script, given],
    { cwd: ROOT, env, timeout: 60_000 },
  );
  expect(stderr).toBe('');
  return JSON.parse(stdout) as ModelAnswer;
}

/** Tunnels to the one server that it is given, for the user `ann` alone. */
async function startProxy(target: string, manner: 'tunnel' | 'stall' | 'hang up' = 'tunnel') {
  const tunnels: string[] = [];
  const carried: Buffer[] = [];
  const proxy = createServer().on('connect', ({ url = '', headers }: IncomingMessage, client: Socket) => {
    tunnels.push(url);
    cleanUps.push(() => client.destroy());
    client.on('error', () => client.destroy());
    if (manner === 'hang up') client.destroy();
    if (manner !== 'tunnel') return;
    if (headers['proxy-authorization'] !== `Basic ${btoa('ann:p@ss')}`)
      return void client.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    const server = connect(Number(new URL(target).port), '127.0.0.1', () => {
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client
        .on('data', (data: Buffer) => carried.push(data))
        .pipe(server)
        .pipe(client);
    }).on('error', () => client.destroy());
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  cleanUps.push(() => proxy.close());
  return { url: `http://ann:p%40ss@127.0.0.1:${(proxy.address() as AddressInfo).port}`, tunnels, carried };
}

(openssl ? describe : describe.skip)('a provider with a private CA', () => {
  let folder: string;
  let tls: { key: string; cert: string };
  let trust: Record<string, string>;

  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'tapfarm-ca-'));
    const issue = (name: string, more: string) =>
      execFileSync(
        openssl ?? '',
        `req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=${name} -keyout ${name}.key -out ${name}.pem ${more}`.split(
          ' ',
        ),
        { cwd: folder, stdio: 'pipe' },
      );
    issue('ca', '-addext keyUsage=keyCertSign');
    issue('server', '-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1');
    tls = {
      key: readFileSync(join(folder, 'server.key'), 'utf8'),
      cert: readFileSync(join(folder, 'server.pem'), 'utf8'),
    };
    trust = { NODE_EXTRA_CA_CERTS: join(folder, 'ca.pem') };
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  describe.each(TRANSPORTS)('over %s', (transport) => {
    test('is refused until NODE_EXTRA_CA_CERTS names the CA', async () => {
      const server = await serve({ tls });
      expect(await askApart({ transport, base_url: server.url }, {})).toMatchObject({
        fault: { kind: 'refused', message: expect.stringContaining('NODE_EXTRA_CA_CERTS') },
        meter: { tries: 1 },
      });
    });

    test('is reached through HTTPS_PROXY, which cannot read the key', async () => {
      const server = await serve({ tls });
      const proxy = await startProxy(server.url);
      const { reply } = await askApart(
        { transport, base_url: server.url },
        { ...trust, HTTPS_PROXY: proxy.url },
      );
      expect(reply?.calls).toHaveLength(1);
      expect(proxy.tunnels).toEqual([new URL(server.url).host]);
      expect(Buffer.concat(proxy.carried).includes(KEY)).toBe(false);
      expect(server.requests[0]?.headers).not.toHaveProperty('proxy-authorization');
    });

    test('is reached directly under NO_PROXY', async () => {
      const server = await serve({ tls });
      const proxy = await startProxy(server.url);
      const { reply } = await askApart(
        { transport, base_url: server.url },
        { ...trust, HTTPS_PROXY: proxy.url, NO_PROXY: 'intranet,127.0.0.1' },
      );
      expect(reply?.calls).toHaveLength(1);
      expect(proxy.tunnels).toEqual([]);
    });
  });
});

describe.each(TRANSPORTS)('over %s', (transport) => {
  test.each([
    ['a wrong password', (url: string) => url.replace('p%40ss', 'hunter2'), 'The proxy answered 407'],
    ['a SOCKS address', (url: string) => url.replace('http', 'socks5'), 'must have an http or https address'],
  ])('a proxy with %s is refused', async (_, change, said) => {
    const server = await serve();
    const proxy = await startProxy(server.url);
    const { fault } = await askApart({ transport, base_url: server.url }, { HTTP_PROXY: change(proxy.url) });
    expect(fault).toEqual({ kind: 'refused', message: expect.stringContaining(said) });
    expect(fault?.message).not.toMatch(/hunter2|p%40ss/);
    expect(server.requests).toEqual([]);
  });

  test.each(['stall', 'hang up'] as const)(
    'a proxy that can only %s is tried as often as a provider',
    async (manner) => {
      const server = await serve();
      const proxy = await startProxy(server.url, manner);
      const { fault, meter } = await askApart(
        { transport, base_url: server.url, request_ms: 300 },
        { HTTP_PROXY: proxy.url },
      );
      expect([fault?.kind, meter.tries]).toEqual(['exhausted', 2]);
      // A try's time may be up before it has reached the proxy.
      expect(proxy.tunnels.length).toBeLessThanOrEqual(2);
    },
  );

  test('the SDK takes nothing from the environment', async () => {
    const [server, other] = [await serve({ key: undefined }), await serve()];
    const env = {
      OPENAI_API_KEY: 'ambient',
      OPENAI_ADMIN_KEY: 'ambient',
      OPENAI_ORG_ID: 'ambient',
      OPENAI_PROJECT_ID: 'ambient',
      OPENAI_CUSTOM_HEADERS: 'X-Extra: ambient\nAuthorization: Bearer ambient',
      OPENAI_BASE_URL: other.url,
      OPENAI_LOG: 'debug',
    };
    for (const key of [undefined, KEY])
      await askApart({ transport, base_url: server.url, api_key: key }, env);
    expect(server.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, `Bearer ${KEY}`]);
    expect(JSON.stringify(server.requests.map(({ headers }) => headers))).not.toContain('ambient');
  });

  test('a password in the base URL is refused, and not repeated', async () => {
    const { url } = await serve();
    const { ask } = await rig(transport, { settings: { base_url: url.replace('//', '//ann:hunter2@') } });
    expect((await ask()).fault).toEqual({
      kind: 'refused',
      message: 'The base URL cannot hold a user name or password. Give the key by itself',
    });
  });
});
