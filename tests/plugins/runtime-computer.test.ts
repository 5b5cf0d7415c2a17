import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { describe, expect, test } from '@jest/globals';
import sharp from 'sharp';
import { outputSays, secretMask } from '#contracts';
import type { SessionOptions } from '#plugins';
import { clipWebm } from '#video';
import { browserPath } from '../support/browser.ts';
import { pluginBench } from '../support/plugin-bench.ts';
import { until } from '../support/until.ts';

const bench = pluginBench();

/** The least time for a call that leaves the plugin its whole margin, of four seconds, to answer in. */
const CALL_MS = 12_000;

const SHOP = `<title>Shop</title><h1>Sign in</h1>
<form action="/orders"><label>Email <input name="email"></label>
<table><tr><td><input type="password" placeholder="Password"></table>
<label>Code <input maxlength="2"></label><label>Fixed <input readonly></label>
<p style="position: relative"><input id="town"><label for="town" style="position: absolute; inset: 0">Town</label></p>
<label>Size <select name="size"><option>Small<option value="l">Large</select></label>
<label><input type="checkbox"> Remember me</label><button>Sign in</button></form>`;
const ORDERS = `<title>Orders</title><p id="busy">Loading orders</p><p role="status">Order <b hidden>Refunded</b></p>
<ul><li>Kettle <button onclick="fetch('/hit/kettle')">Remove</button>
<li>Mug <button onclick="if (confirm('Sure?')) fetch('/hit/mug')">Remove</button></ul>
<button disabled>Pay</button><button onclick="fetch('/hit/odd')">It's "5" >> (4)</button>
<div style="position: relative"><button onclick="fetch('/hit/under')">Under</button><div style="position: absolute; inset: 0"></div></div>
<script>setTimeout(() => (busy.outerHTML = '<p>Disconnected</p>'), 500)</script>`;

async function open(pages: Record<string, string>, options?: SessionOptions) {
  const site = await bench.site(({ url = '' }, response) => {
    const { pathname, searchParams } = new URL(url, 'http://site');
    if (pathname === '/redirect') response.writeHead(302, { location: searchParams.get('to')! }).end();
    else response.setHeader('content-type', 'text/html; charset=utf-8').end(pages[pathname] ?? '');
  });
  // The tests may run as root, where Chromium has no sandbox.
  const settings = { allowed_origins: [site.origin], browser: browserPath, sandbox: false };
  const start = async () => {
    const session = await bench.open(
      { computer: { settings } },
      { computer: { base_url: site.origin } },
      options,
    );
    const call = (tool: string, args: Record<string, unknown> = {}, timeoutMs?: number) =>
      session.call('computer', tool, args, { timeoutMs });
    const verdict = async (tool: string, args: Record<string, unknown>) => {
      const { outcome, reason } = await call(tool, args);
      return reason ? `${outcome}: ${reason}` : outcome;
    };
    return { session, call, verdict };
  };
  const hits = () => site.requests.flatMap((line) => /\/hit\/(\w+)/.exec(line)?.[1] ?? []);
  return { site, hits, start, ...(await start()) };
}

test('the computer plugin is not ready without its browser', async () => {
  const host = await bench.load({ computer: { settings: { browser: './no-browser' } } });
  expect(await host.summaries()).toMatchObject([
    { ready: false, problem: expect.stringContaining('no program ./no-browser') },
  ]);
});

(browserPath ? describe : describe.skip)('in Chromium', () => {
  test('the sandbox is never switched off unasked', async () => {
    const [summary] = await (
      await bench.load({ computer: { settings: { browser: browserPath } } })
    ).summaries();
    const isRoot = process.platform === 'linux' && process.getuid?.() === 0;
    expect(summary?.problem ?? 'ready').toMatch(isRoot ? '"sandbox: false"' : /^ready$/);
  });

  test('a form is filled in, read back and sent', async () => {
    const { call, verdict, site } = await open({ '/': SHOP, '/orders': ORDERS });
    expect(await verdict('expect', { gone: 'Error' })).toMatch(/^blocked: No page is open/);
    const opened = await call('open', { url: '/' });
    expect(opened).toMatchObject({
      source: 'browser',
      data: { window: { id: 'w1', title: 'Shop', url: `${site.origin}/` } },
    });
    expect(opened.text).toContain('heading "Sign in"');
    expect(await sharp(opened.images[0]!.content).metadata()).toMatchObject({ width: 1280, height: 800 });

    expect(await verdict('type', { target: 'email', text: 'ann@shop.test' })).toBe('done');
    expect(await verdict('type', { target: 'Town', text: 'Köln 科隆' })).toBe('done');
    const typed = await call('type', { target: 'Password', text: 'open  sesame' });
    expect(typed.text).toContain('••••');
    expect(typed.text).not.toContain('sesame');
    expect(await verdict('type', { target: 'Code', text: '1234' })).toBe(
      'failed: label “Code” did not take the text: it holds "12"',
    );
    expect(await verdict('type', { target: 'Fixed', text: 'x' })).toMatch(/^failed: .* read-only/);
    expect(await verdict('type', { target: { role: 'button' }, text: 'x' })).toMatch(/^blocked/);
    expect(await verdict('select', { target: 'Size', option: 'Huge', wait_ms: 0 })).toMatch(
      /^failed: .*only: Small, Large/,
    );
    expect(await verdict('select', { target: 'Size', option: 'Large' })).toBe('done');
    expect(await verdict('expect', { target: { label: 'Size' }, value: 'Large' })).toBe('done');
    expect(await verdict('expect', { target: { role: 'checkbox' }, checked: true, wait_ms: 0 })).toMatch(
      /^failed: .*not checked/,
    );
    expect(await verdict('click', { target: 'Remember me' })).toBe('done');
    expect(await verdict('expect', { target: { role: 'checkbox' }, checked: true })).toBe('done');
    expect(await verdict('click', { target: 'Sign in', wait_ms: 0 })).toMatch(
      /^blocked: 2 elements .* 0: heading "Sign in"; 1: button "Sign in"/,
    );
    expect(await verdict('press', { key: 'Return' })).toMatch(/^blocked/);
    expect(await verdict('press', { key: 'Enter' })).toBe('done');
    expect(await verdict('expect', { title: 'orders', url: 'email=ann@shop.test&size=l' })).toBe('done');
  });

  test('expect is exact, and no click is a guess', async () => {
    const { call, verdict, hits } = await open({ '/': ORDERS });
    await call('open', { url: '/' });
    expect(await verdict('wait', { for: 'connected', gone: 'Loading' })).toBe('done');
    const now = (tool: string, args: object) => verdict(tool, { ...args, wait_ms: 0 });
    expect(await now('expect', { target: 'Connected' })).toBe(
      'failed: Nothing visible matches text “Connected”',
    );
    expect(await now('expect', { target: 'Refunded' })).toMatch(/^failed/);
    expect(await now('expect', { target: { role: 'status', contains: 'Refunded' } })).toMatch(/^failed/);
    expect(await now('expect', { target: { role: 'button', text: 'Pay' } })).toBe('done');
    expect(await now('expect', { gone: 'Remove' })).toMatch(/^failed: .*still visible/);
    expect(await now('expect', { target: 'Remove', count: 3 })).toMatch(/^failed: 2 elements/);
    expect(await now('expect', { target: 'Pay', enabled: true })).toMatch(/^failed: .*disabled/);
    expect(outputSays((await call('expect', { gone: 'Refunded' })).text, 'Refunded')).toBe(false);
    expect(await now('expect', {})).toMatch(/^blocked/);
    expect(await now('expect', { gone: {} })).toMatch(/^blocked/);
    expect(await now('expect', { gone: { role: 'buton' } })).toMatch(/^blocked/);
    expect((await call('expect', { target: 'Never', wait_ms: 60_000 }, CALL_MS)).outcome).toBe('failed');

    expect(await now('click', { target: 'Remove' })).toMatch(/^blocked: 2 elements/);
    expect(await now('click', { target: 'Pay' })).toBe('failed: text “Pay” is disabled');
    expect(await verdict('click', { target: 'Under', wait_ms: 3000 })).toMatch(/^failed: .*covered/);
    const mug = { text: 'Remove', inside: { role: 'listitem', contains: 'Mug' } };
    expect((await call('click', { target: mug })).text).toContain('A dialog (confirm) was dismissed: Sure?');
    await call('click', { target: mug, accept_dialog: true });
    await call('click', { target: { role: 'button', name: 'Remove', index: 0 } });
    await call('click', { target: { role: 'button', name: `it's "5" >> (4)` } });
    await until('the last click', () => hits().includes('odd'));
    expect(hits()).toEqual(['mug', 'kettle', 'odd']);
  });

  test('a point counts only in the newest screenshot, while the page still looks so', async () => {
    const pages = {
      '/': `<body style="margin: 0"><div id="box" style="height: 99px; background: red" onclick="fetch('/hit/box')"></div>
      <script>setInterval(async () => { box.style.background = await (await fetch('/colour')).text(); fetch('/painted/' + box.style.background) }, 100)</script>`,
      '/colour': 'red',
    };
    const { call, hits, site } = await open(pages);
    const click = (id: unknown, point = [50, 50]) => call('click', { point, screenshot_id: id });
    const old = await call('open', { url: '/' });
    await call('observe');
    const stale = await click(old.data?.screenshot_id);
    expect(stale.reason).toContain('newest screenshot');
    const outside = await click(stale.data?.screenshot_id, [1280, 0]);
    expect(outside.reason).toContain('outside the window');
    pages['/colour'] = 'blue';
    await until('the change', () => site.requests.includes('GET /painted/blue'));
    const changed = await click(outside.data?.screenshot_id);
    expect(changed).toMatchObject({ outcome: 'blocked', reason: expect.stringContaining('has changed') });
    expect((await click(changed.data?.screenshot_id)).outcome).toBe('done');
    await until('the click', () => hits().length > 0);
    expect(hits()).toEqual(['box']);
  });

  test('frames are part of the page, popups are windows, and pages scroll', async () => {
    const { call, verdict } = await open({
      '/': `<iframe src="/inner"></iframe><iframe src="/unseen" style="visibility: hidden"></iframe><a href="/popup" target="_blank">Help</a>
      <p id="said" style="position: fixed"></p><div style="height: 5000px"></div><p>End</p><iframe loading="lazy" src="/inner2" style="margin-top: 20000px"></iframe>
      <script>onscroll = () => (said.textContent = scrollY > 3000 ? 'Far' : 'At ' + scrollY)</script>`,
      '/inner': '<button onclick="this.textContent = `Paid`">Pay</button>',
      '/unseen': '<p>Unseen</p>',
      '/popup': '<button onclick="window.close()">Close</button>',
    });
    const { text } = await call('open', { url: '/' });
    expect(text).toMatch(/frame http\S+inner\n +button "Pay"/);
    expect(text).not.toContain('Unseen');
    expect(await verdict('click', { target: 'Pay' })).toBe('done');
    expect(await verdict('expect', { target: 'Paid', gone: 'Unseen' })).toBe('done');
    await call('click', { target: 'Help' });
    expect((await call('switch', { window: 'w2' })).data).toMatchObject({
      window: { id: 'w2' },
      other_windows: [{ id: 'w1' }],
    });
    expect(await verdict('click', { target: 'Close' })).toBe('done');
    expect(await verdict('expect', { target: 'Help' })).toBe('done');
    await call('scroll', { direction: 'down', pixels: 300 });
    expect(await verdict('expect', { target: 'At 300' })).toBe('done');
    await call('scroll', { target: 'End' });
    expect(await verdict('expect', { target: 'Far' })).toBe('done');
  });

  test('nothing reaches an origin that is not allowed', async () => {
    const other = await bench.site((_, response) => response.end('Other'));
    const udp = createSocket('udp4').bind(0, '127.0.0.1');
    await once(udp, 'listening');
    bench.sandbox.defer(() => udp.close());
    let packets = 0;
    udp.on('message', () => (packets += 1));
    const file = `file://${bench.sandbox.write('note.html', 'Private')}`;
    const away = other.origin;
    const { call, verdict } = await open({
      '/': `<link rel="preconnect" href="${away}"><img src="${away}/a"><img src="/redirect?to=${away}/b"><iframe src="${away}/c"></iframe>
      <iframe src="${file}"></iframe><a href="${away}/d">Leave</a><a href="${file}">File</a><button onclick="window.open('${away}/e')">Popup</button>
      <script>
        navigator.sendBeacon('${away}/f');
        const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${udp.address().port}' }] });
        peer.createDataChannel('x');
        peer.setLocalDescription();
        Promise.allSettled([
          fetch('${away}/g'),
          new Promise((done) => (new WebSocket('${away.replace('http', 'ws')}').onclose = done)),
          new Promise((done) => (new Worker('/worker').onmessage = done)),
          new Promise((done) => (peer.onicecandidate = done, setTimeout(done, 2000))),
        ]).then(() => document.body.insertAdjacentHTML('beforeend', '<p>Tried</p>'));
      </script>`,
      '/worker': `fetch('${away}/h').catch(() => postMessage(0))`,
    });
    for (const url of [away, file, 'chrome://version', 'javascript:1', 'data:text/html,x'])
      expect(await verdict('open', { url })).toMatch(/^blocked: .* is not allowed/);
    expect(await verdict('open', { url: `/redirect?to=${away}` })).toMatch(/^blocked: The page did not load/);
    const opened = await call('open', { url: '/' });
    expect(opened.outcome).toBe('done');
    expect(opened.text).toContain(`Refused, as not an allowed origin: ${away}`);
    expect(await verdict('expect', { target: 'Tried', wait_ms: 30_000 })).toBe('done');
    await call('click', { target: 'Popup' });
    expect((await call('click', { target: 'File' })).text).not.toContain('Private');
    await call('open', { url: '/' });
    await call('click', { target: 'Leave' });
    expect(await verdict('expect', { gone: 'Leave', wait_ms: 5000 })).toBe('blocked: The page did not load');
    expect([other.connections, packets]).toEqual([0, 0]);
  });

  test('each attempt has a fresh profile', async () => {
    const first = await open({
      '/': `<script>document.write('<p>Visit ', localStorage.n = +(localStorage.n ?? 0) + 1)</script>`,
    });
    await first.call('open', { url: '/' });
    expect((await first.call('open', { url: '/' })).text).toContain('Visit 2');
    expect(await first.session.close()).toEqual([]);
    expect((await (await first.start()).call('open', { url: '/' })).text).toContain('Visit 1');
  });

  test('a page that freezes leaves its click unknown', async () => {
    const { call } = await open({ '/': '<button onclick="for (;;);">Freeze</button>' });
    await call('open', { url: '/' });
    expect((await call('click', { target: 'Freeze' }, CALL_MS)).outcome).toBe('unknown');
    expect((await call('observe', {}, 2000)).outcome).toBe('blocked');
  });

  test('a video comes with the close', async () => {
    const { call, session } = await open({ '/': SHOP, '/orders': ORDERS }, { video: { max_long_edge: 320 } });
    await call('open', { url: '/' });
    await call('click', { target: { role: 'button' } });
    const [closing] = await session.close();
    expect(closing).toMatchObject({
      source: 'browser',
      attachments: [{ name: 'browser.webm', mimeType: 'video/webm' }],
    });
    const clip = await clipWebm(closing!.attachments[0]!.content, 0, Number(closing!.data?.duration_ms));
    expect(clip.length).toBeGreaterThan(500);
  });

  test('a secret is in no text, screenshot or video', async () => {
    const secret = 'pa"ss\\word 1';
    const { call, session } = await open({ '/': SHOP }, { video: true, mask: secretMask([['KEY', secret]]) });
    await call('open', { url: '/' });
    const typed = await call('type', { target: 'Email', text: secret });
    expect(typed).toMatchObject({
      outcome: 'done',
      images: [],
      text: expect.stringContaining('"Email": [secret KEY]'),
    });
    const sent = await call('click', { target: { role: 'button' } });
    expect(sent.text).toContain('email=[secret KEY]&');
    expect(JSON.stringify(sent.data)).not.toContain('word');
    expect(await session.close()).toMatchObject([{ attachments: [] }]);
  });
});
