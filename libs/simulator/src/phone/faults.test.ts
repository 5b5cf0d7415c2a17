import { buffer, text } from 'node:stream/consumers';
import { afterEach, expect, test } from '@jest/globals';
import sharp from 'sharp';
import { bench, closeBenches, eventually, INSTRUMENT } from '../../test/bench.ts';
import { APP, running } from '../../test/small-app.ts';

afterEach(closeBenches);

const counter = () =>
  running([{ type: 'button', id: 'add', text: '{{n + 0}}', on_tap: [{ set: { n: '{{n + 1}}' } }] }]);

test('a stuck tree outlasts every read, until the server restarts', async () => {
  const { phone, tap, find, startServer } = await counter();
  phone.inject({ kind: 'stuck-tree' });
  await tap('add');
  await tap('add');
  expect((await find('add'))?.text).toBe('0');
  phone.inject({ kind: 'server-crash' });
  expect((await (await startServer()).find('add'))?.text).toBe('2');
});

test("a read can hold the launcher's nodes while the app has the focus, or a share of its own", async () => {
  const { phone, source, shell } = await counter();
  const packages = async () => (await source()).map((node) => node.package);
  const own = async () => (await packages()).filter((name) => name === APP).length;
  phone.inject({ kind: 'wrong-app-tree', count: 2 });
  expect(await packages()).toContain('com.android.launcher3');
  expect((await shell('dumpsys window')).out).toMatch(/mCurrentFocus=.*com.example.small/);
  expect(await own()).toBe(0);
  const whole = await own();
  phone.inject({ kind: 'half-tree', share: 0.75 });
  expect(await own()).toBe(Math.ceil(whole * 0.75));
});

test('a slow read hangs while other requests are answered', async () => {
  const { phone, call, http } = await counter();
  phone.inject({ kind: 'slow-read', ms: 600_000 });
  const read = call('GET', '/source').catch((error: Error) => error.message);
  await eventually(() => phone.commands.at(-1)?.line.endsWith('/source'));
  expect((await http('GET', '/status')).status).toBe(200);
  phone.inject({ kind: 'server-crash' });
  expect(await read).toBe('socket hang up');
});

test('a server crash comes back after each start, as often as asked', async () => {
  const { phone, startServer, device } = await counter();
  phone.inject({ kind: 'server-crash', count: 2, ms: 1 });
  expect(await text(await device.openLocal(`shell:${INSTRUMENT}`))).toContain('Process crashed.');
  phone.inject({ kind: 'server-crash', count: 1, reads: 1 });
  const doomed = await startServer();
  expect(await doomed.find('add')).toBeDefined();
  await expect(doomed.find('add')).rejects.toThrow('socket hang up');
  const { find } = await startServer();
  expect([await find('add'), await find('add')]).not.toContain(undefined);
});

test('a folded phone captures its dark display, unless it is given the lit one', async () => {
  const { phone, device, shell } = await bench();
  const capture = async (rest: string) => buffer(await device.openLocal(`exec:screencap -p ${rest}`));
  const isBlack = async (png: Buffer) => (await sharp(png).stats()).channels[0]?.max === 0;
  phone.inject({ kind: 'black-screencap' });
  expect((await capture('')).toString('latin1')).toMatch(/^\[Warning\] Multiple displays.*IDs\.\n\x89PNG/s);
  expect(await isBlack(await capture('2>/dev/null'))).toBe(true);
  const ids = (await shell('dumpsys SurfaceFlinger --display-id')).out.match(/\d{19}/g);
  const lit = /isActive=true, displayId=0, uniqueId='local:(\d+)'/.exec(
    (await shell('dumpsys display')).out,
  )?.[1];
  expect(ids).toEqual([expect.any(String), lit]);
  expect((await capture(`-d ${lit}`)).equals(await phone.screenshot())).toBe(true);
  expect((await shell('screencap -p -d 0')).status).toBe(1);
  phone.clearFaults();
  expect(await isBlack(await capture(''))).toBe(false);
});

test('a clock ticks by itself', async () => {
  const { find } = await running([{ type: 'clock', id: 'elapsed', every_ms: 100 }]);
  const first = (await find('elapsed'))?.text;
  expect(first).toMatch(/^00:\d\d\.\d$/);
  await eventually(async () => (await find('elapsed'))?.text !== first);
});
