import { hash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { afterEach, expect, test } from '@jest/globals';
import { bench, closeBenches, eventually, quote, SHOP } from '../../test/bench.ts';
import { buildApk, shopApp } from '../index.ts';

afterEach(closeBenches);

test('tracks a phone that goes away and comes back, and cuts its streams', async () => {
  const { client, device, phone, shell } = await bench();
  const seen: string[] = [];
  const tracker = await client.trackDevices();
  tracker.on('error', () => seen.push('error'));
  for (const event of ['add', 'change', 'remove'])
    tracker.on(event, ({ type }: { type: string }) => seen.push(`${event} ${type}`));
  await eventually(() => seen.length === 1);
  const held = buffer(await device.openLocal('shell,v2,raw:sleep 600'));

  phone.inject({ kind: 'offline' });
  expect(await held).toHaveLength(0);
  await expect(shell('true')).rejects.toThrow('device offline');
  phone.inject({ kind: 'unauthorized' });
  expect(await client.listDevices()).toMatchObject([{ id: 'sim-1', type: 'unauthorized' }]);
  phone.inject({ kind: 'unplug' });
  await expect(shell('true')).rejects.toThrow("device 'sim-1' not found");
  phone.inject({ kind: 'unplug', ms: 1 });
  await eventually(() => seen.length === 5);
  expect(seen).toEqual([
    'add device',
    'change offline',
    'change unauthorized',
    'remove unauthorized',
    'add device',
  ]);
  tracker.end();
});

test('pushes, lists and pulls a file of several chunks', async () => {
  const { device } = await bench();
  const data = randomBytes(200_000);
  await once(
    await device.push(Readable.from([data], { objectMode: false }), '/sdcard/new/数据, 1.bin'),
    'end',
  );
  expect(await device.readdir('/sdcard/new')).toMatchObject([{ name: '数据, 1.bin', size: data.length }]);
  expect((await buffer(await device.pull('/sdcard/new/数据, 1.bin'))).equals(data)).toBe(true);
  await expect(
    once(await device.push(Readable.from([data], { objectMode: false }), '/system/x'), 'end'),
  ).rejects.toThrow('Read-only');
});

test('installs a built APK, and refuses what Android refuses', async () => {
  const { device, shell, phone, launch } = await bench({ apps: [], apiLevel: 30 });
  const install = async (apk: Buffer, flags = '-r') => {
    const stream = await device.openLocal(`exec:cmd package install ${flags} -S ${apk.length}`);
    stream.write(apk);
    return text(stream);
  };
  const apk = buildApk({ app: shopApp, versionCode: 7, versionName: '2.1' });
  phone.inject({ kind: 'install-failure', code: 'INSTALL_FAILED_USER_RESTRICTED' });
  expect(await install(apk)).toBe('Failure [INSTALL_FAILED_USER_RESTRICTED]\n');
  expect(await install(apk)).toBe('Success\n');
  expect((await shell(`dumpsys package ${SHOP} | grep -o 'version.*'`)).out).toBe(
    'versionCode=7 minSdk=24 targetSdk=34\nversionName=2.1\n',
  );
  const path = (await shell(`pm path ${SHOP}`)).out.trim().replace('package:', '');
  expect((await shell(`sha256sum ${quote(path)}`)).out).toBe(`${hash('sha256', apk)}  ${path}\n`);
  await launch();
  expect(phone.screen).toEqual({ package: SHOP, name: 'welcome' });

  expect(await install(buildApk({ app: shopApp, versionCode: 6 }))).toContain(
    'INSTALL_FAILED_VERSION_DOWNGRADE',
  );
  expect(await install(buildApk({ app: shopApp, versionCode: 8, minSdk: 31 }))).toContain(
    'INSTALL_FAILED_OLDER_SDK',
  );
  expect(await install(buildApk({ app: shopApp, versionCode: 8, testOnly: true }))).toContain(
    'INSTALL_FAILED_TEST_ONLY',
  );
  expect(await install(Buffer.from('not a zip'))).toContain('INSTALL_PARSE_FAILED_NOT_APK');
  expect((await shell(`pm uninstall ${SHOP}; pm list packages -3`)).out).toBe('Success\n');
});
