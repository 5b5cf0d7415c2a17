import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { FarmClient } from '#client';
import type { Arguments, PluginCall, Step } from '#contracts';
import { browserPath } from '../support/browser.ts';
import type { Sandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';

export const call = (tool: string, args?: Arguments, more: Partial<PluginCall> = {}): Step => ({
  call: { tool, args, ...more },
});

/** A host joins its farm without a plugin that is slow to start, as Chromium is on a busy machine. */
export const pluginsStarted = (client: FarmClient) =>
  until('the plugins', async () =>
    (await client.plugins()).hosts
      .flatMap(({ plugins }) => plugins)
      .every(({ problem }) => problem !== 'It is still starting'),
  );

/** A shop's back office. `orders` is how many it has heard of. */
export async function startOffice(sandbox: Sandbox, orders: () => number) {
  const office = { origin: '', wrong: false, shipped: 0 };
  const server = createServer(({ url = '', method }, response) => {
    const { pathname, searchParams } = new URL(url, 'http://office');
    const count = office.wrong ? 0 : orders();
    if (pathname === '/api/orders')
      return void response.end(JSON.stringify({ count, status: count > 0 ? 'paid' : 'not paid' }));
    if (pathname === '/api/flags') return void response.end(JSON.stringify({ refunded: !office.wrong }));
    if (pathname === '/api/once') {
      [response.statusCode, office.wrong] = [office.wrong ? 410 : 200, true];
      return void response.end(response.statusCode === 200 ? 'In stock' : 'Sold out');
    }
    if (method === 'POST') office.shipped++;
    const pages: Record<string, string> = {
      '/orders': `<h1>Orders</h1><p>${count > 0 ? 'Order received' : 'No order received'}</p>
        <form method="post" action="/shipped"><button>Ship</button></form>`,
      '/shipped': `<h1>${office.wrong ? 'Out of boxes' : 'Parcel on its way'}</h1>`,
      '/sign-in': '<form action="/hello"><label>Key <input name="key"></label></form>',
      '/hello': `<h1>Welcome</h1><p>${searchParams.get('key')?.replaceAll('&', '&amp;')}</p>`,
      '/short': '<label>Key <input maxlength="11"></label>',
      '/wrap': `<label><input type="checkbox" onclick="return ${!office.wrong}">Gift wrap</label>`,
      '/customer': '<h1>Customer</h1><p>jane.doe@example.org</p>',
    };
    response.setHeader('content-type', 'text/html; charset=utf-8').end(pages[pathname] ?? '');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  sandbox.defer(() => server.close().closeAllConnections());
  office.origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return office;
}

/** A host's config with the shipped plugins, the probe, and one that never starts. */
export function writeConfig(sandbox: Sandbox, origin: string) {
  const log = sandbox.write('probe.log', '');
  const manifest = {
    protocol: 1,
    name: 'probe',
    version: '1',
    description: 'Does as it is told',
    evidence_source: 'terminal',
    command: ['node'],
    tools: { read: { read_only: true }, write: { read_only: false } },
    parameters: { token: { type: 'string', description: 'Repeated in every answer' } },
  };
  const command = ['node', join(import.meta.dirname, 'servers/probe.mjs'), JSON.stringify(manifest)];
  const broken = { ...manifest, name: 'broken', command: ['node', '-e', 'console.error("No licence")'] };
  const plugins = {
    http: { settings: { allowed_origins: [origin] } },
    // The tests may run as root, where Chromium has no sandbox.
    computer: { settings: { allowed_origins: [origin], browser: browserPath, sandbox: false } },
    probe: { manifest: sandbox.write('probe.json', { ...manifest, command }), settings: { log } },
    broken: { manifest: sandbox.write('broken.json', broken) },
  };
  const sent = (mark: string) =>
    readFileSync(log, 'utf8')
      .split('\n')
      .filter((line) => line.includes(mark));
  return { file: sandbox.write('plugins.json', { plugins }), sent };
}
