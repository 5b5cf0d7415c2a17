import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { SERVER_APK_PATH, TEST_APK_PATH } from 'appium-uiautomator2-server';
import which from 'which';
import { eventually, INSTRUMENT, SHOP } from '../../test/bench.ts';
import { buildApk, Phone, serveAdbd, serveAdbServer, shopApp } from '../index.ts';

const describeWithAdb = which.sync('adb', { nothrow: true }) ? describe : describe.skip;

describeWithAdb.each(['adbd', 'adb server'])('the real adb, with the simulator as %s', (front) => {
  const phone = new Phone({ serial: 'sim-1', apps: [] });
  const cleanUp: (() => Promise<unknown>)[] = [];
  let home = '';
  let env: NodeJS.ProcessEnv = {};
  const adb = async (...args: string[]) => (await promisify(execFile)('adb', args, { env })).stdout;

  beforeAll(async () => {
    home = await mkdtemp(join(tmpdir(), 'tapfarm-adb-'));
    const server = await serveAdbServer([phone]);
    cleanUp.push(server.close, () => rm(home, { recursive: true }));
    // The real server must find neither the developer's emulators nor their phones.
    const isolation = { ADB_LOCAL_TRANSPORT_MAX_PORT: '0', ADB_EMU: '0', ADB_USB: '0', ADB_MDNS: '0' };
    env = {
      PATH: process.env.PATH,
      HOME: home,
      TMPDIR: home,
      ...isolation,
      ANDROID_ADB_SERVER_PORT: String(server.port),
    };
    if (front !== 'adbd') return;

    // The port has just been shown to be free, and now goes to the real server.
    await server.close();
    const real = spawn('adb', ['nodaemon', 'server'], { env, stdio: 'ignore' });
    const exited = once(real, 'exit');
    const adbd = await serveAdbd(phone);
    cleanUp.unshift(adbd.close, () => (real.kill(), exited));
    // Naming the host keeps the client from starting a second server while the first comes up.
    await eventually(() => adb('-H', '127.0.0.1', 'connect', `127.0.0.1:${adbd.port}`).catch(() => ''));
    env.ANDROID_SERIAL = `127.0.0.1:${adbd.port}`;
    await adb('wait-for-device');
  });

  afterAll(async () => {
    phone.close();
    for (const step of cleanUp) await step();
  });

  test('lists the phone and runs commands, with their exit status', async () => {
    expect(await adb('devices', '-l')).toMatch(/ device .*model:Tapfarm_Sim/);
    expect(await adb('exec-out', 'getprop', 'ro.build.version.sdk')).toBe('34\n');
    await expect(adb('shell', 'echo out; echo err >&2; exit 5')).rejects.toMatchObject({
      code: 5,
      stdout: 'out\n',
      stderr: 'err\n',
    });
    expect(await adb('logcat', '-d')).toContain('BOOT_COMPLETED');
  });

  test('installs, pushes and pulls', async () => {
    await writeFile(join(home, 'shop.apk'), buildApk({ app: shopApp, versionCode: 3 }));
    expect(await adb('install', '-r', join(home, 'shop.apk'))).toContain('Success');
    expect(await adb('shell', 'pm list packages -3 --show-versioncode')).toBe(
      `package:${SHOP} versionCode:3\n`,
    );
    await adb('push', SERVER_APK_PATH, '/data/local/tmp/big.apk');
    await adb('pull', '/data/local/tmp/big.apk', join(home, 'back.apk'));
    expect((await readFile(join(home, 'back.apk'))).equals(await readFile(SERVER_APK_PATH))).toBe(true);
  });

  test('forwards a port to the UiAutomator2 server', async () => {
    for (const apk of [SERVER_APK_PATH, TEST_APK_PATH]) await adb('install', '-t', apk);
    await adb('shell', `nohup ${INSTRUMENT} > /dev/null 2>&1 &`);
    const port = Number(await adb('forward', 'tcp:0', 'tcp:6790'));
    const response = await eventually(() => fetch(`http://127.0.0.1:${port}/status`).catch(() => undefined));
    expect(await response.json()).toMatchObject({ value: { ready: true } });
    await adb('forward', '--remove', `tcp:${port}`);
    expect((await adb('forward', '--list')).trim()).toBe('');
  });

  test('sees the phone unauthorized, and then back', async () => {
    phone.inject({ kind: 'unauthorized' });
    await eventually(async () => (await adb('devices')).includes('unauthorized'));
    phone.inject({ kind: 'online' });
    expect(await adb('wait-for-device', 'shell', 'echo back')).toBe('back\n');
  });
});
