import { afterEach, expect, test } from '@jest/globals';
import { bench, closeBenches, SHOP } from '../../test/bench.ts';
import { APP, running, smallApp } from '../../test/small-app.ts';
import { buildApk } from '../index.ts';

afterEach(closeBenches);

const CAMERA = 'android.permission.CAMERA';
const ask = { ask_permission: CAMERA, do: [{ set: { answer: '{{permissions.CAMERA}}' } }] };
const scanner = () => running([{ type: 'button', text: 'Scan', on_tap: [ask] }], { permissions: [CAMERA] });

test.each([
  ['READ_SMS', 34, `SecurityException: Package ${SHOP} has not requested permission`],
  ['READ_SMS', 28, 'Security exception: Package'],
  ['INTERNET', 34, 'is not a changeable permission type'],
  ['POST_NOTIFICATIONS', 32, 'IllegalArgumentException: Unknown permission'],
  ['NONSENSE', 34, 'IllegalArgumentException: Unknown permission'],
])('refuses to grant %s on API %i', async (name, apiLevel, err) => {
  const { shell } = await bench({ apiLevel });
  expect(await shell(`pm grant ${SHOP} android.permission.${name}`)).toEqual({
    out: '',
    err: expect.stringContaining(err),
    status: 255,
  });
});

test('revoking a held permission kills the app, and clearing its data resets it', async () => {
  const { shell, launch, phone } = await bench();
  const dump = async () => (await shell(`dumpsys package ${SHOP}`)).out;
  expect(await dump()).toContain(`    requested permissions:\n      android.permission.INTERNET\n`);
  expect(await dump()).toContain(
    `      runtime permissions:\n        ${CAMERA}: granted=false, flags=[ USER_`,
  );
  await launch();
  await shell(`pm revoke ${SHOP} ${CAMERA}; pm grant ${SHOP} ${CAMERA}`);
  expect([phone.screen.package, await dump()]).toEqual([
    SHOP,
    expect.stringContaining('CAMERA: granted=true'),
  ]);
  await shell(`pm revoke ${SHOP} ${CAMERA}`);
  expect(phone.screen.name).toBe('home');
  await shell(`pm grant ${SHOP} ${CAMERA}; pm clear ${SHOP}`);
  expect(await dump()).toContain('CAMERA: granted=false');
});

test('an APK brings its permissions, which -g grants', async () => {
  const { shell, device } = await bench({ apps: [], apiLevel: 28 });
  const apk = buildApk({ app: smallApp([], { permissions: [CAMERA] }), versionCode: 1 });
  const install = await device.openLocal(`exec:cmd package install -g -S ${apk.length}`);
  install.write(apk);
  await install.toArray();
  expect((await shell(`dumpsys package ${APP}`)).out).toContain(`${CAMERA}: granted=true\n`);
});

test('the dialog belongs to the permission controller, and a one-time grant ends with the process', async () => {
  const { tap, find, shell, state } = await scanner();
  await tap('Scan');
  expect(await find('Scan')).toBeUndefined();
  expect(await find('permission_message')).toMatchObject({
    text: 'Allow Small to take pictures and record video?',
    package: 'com.google.android.permissioncontroller',
  });
  expect((await shell('dumpsys window')).out).toMatch(/mFocusedApp=.*GrantPermissionsActivity/);
  await tap('Only this time');
  expect(state().answer).toBe(true);
  expect((await shell(`am force-stop ${APP}; dumpsys package ${APP}`)).out).toContain('granted=false');
});

test('Back dismisses the dialog, and after two refusals it comes no more', async () => {
  const { tap, shell, state, phone } = await scanner();
  await tap('Scan');
  await shell('input keyevent BACK');
  for (const label of ['Scan', 'Don’t allow', 'Scan', 'Don’t allow', 'Scan']) await tap(label);
  expect([phone.screen.name, state().answer]).toEqual(['main', false]);
});
