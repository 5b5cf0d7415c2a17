import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { buildApk, Phone, shopApp } from '#simulator';
import { SHOP } from './support/farm.ts';
import { attach, freePort } from './support/phones.ts';
import { EXAMPLES, Sandbox } from './support/sandbox.ts';

let sandbox: Sandbox;
beforeEach(() => void (sandbox = new Sandbox()));
afterEach(() => sandbox.close());

describe('tapfarm run --local', () => {
  test('passes the examples on "tapfarm simulate", with no adb and no farm, and keeps the evidence', async () => {
    const [, port] = await sandbox
      .start(['simulate', '--latency', 'none'])
      .prints(/ANDROID_ADB_SERVER_PORT=(\d+)/);
    const env = { ANDROID_ADB_SERVER_PORT: port, PATH: '' };
    const { code, counts, tasks } = await sandbox.json(
      ['run', '--local', EXAMPLES, '--evidence', '证据'],
      env,
    );
    expect([code, counts.passed]).toEqual([0, 4]);
    expect(readdirSync(tasks[0].evidence)).toHaveLength(33);
    expect(readFileSync(join(tasks[0].evidence, 'step-016.xml'), 'utf8')).toContain('Order placed');
  });

  test('refuses bad input before it touches a device', async () => {
    const phone = new Phone({ serial: 'a' });
    await attach(sandbox, [phone]);
    const good = sandbox.write('good.yaml', '- key: home');
    const ofNotes = sandbox.write('notes.yaml', 'app: com.example.notes\nsteps: [{ key: home }]');
    const shop = sandbox.write('shop.apk', Buffer.from(buildApk({ app: shopApp, versionCode: 1 })));
    const refusals = [
      [[good, sandbox.write('bad.yaml', '- key: home\n- tpa: A')], /bad\.yaml:2:3: .*Did you mean "tap"\?/],
      [[sandbox.write('var.yaml', '- key: home\n- input: ${WHO}')], /var\.yaml:2:3: .*--var WHO=VALUE/],
      [[good, '--apk', good], /not an APK/],
      [[ofNotes, '--apk', shop], /notes\.yaml:1:1: .*The build is of com\.example\.shop/],
      [
        [sandbox.write('launch.yaml', '- launch: com.example.notes'), '--apk', shop],
        /tests com\.example\.notes/,
      ],
      [[good, '--driver', 'appium'], /server, shell/],
    ] as const;
    for (const [args, message] of refusals) {
      expect(await sandbox.run(['run', '--local', ...args])).toMatchObject({
        code: 2,
        stderr: expect.stringMatching(message),
      });
    }
    expect(phone.commands).toEqual([]);
  });

  test("marks a device that it gives a secret, and refuses one that has had a farm's", async () => {
    const phone = new Phone({ serial: 'a' });
    const [serial] = await attach(sandbox, [phone]);
    const mark = '/data/local/tmp/tapfarm-secrets';
    const run = (steps: object[]) =>
      sandbox.json(['run', '--local', '--evidence', '.', sandbox.write('flow.json', steps)], {
        TAPFARM_SECRETS_PIN: 'open-sesame',
      });
    const marked = () => phone.device.files.list('/data/local/tmp').includes('tapfarm-secrets');
    const search = [{ launch: SHOP, start: 'clear' }, { tap: 'Browse as guest' }, { tap: 'Search' }];
    expect([(await run([{ key: 'home' }])).code, marked()]).toEqual([0, false]);
    const typed = await run([...search, { tap: 'Search products', input: '${secrets.PIN}' }]);
    expect([typed.code, marked(), (await run([{ key: 'back' }])).code]).toEqual([0, true, 0]);

    phone.device.files.write(mark, Buffer.from('the name of a file on some host'));
    const inputs = phone.inputs.length;
    expect(await run([{ key: 'home' }])).toMatchObject({
      code: 3,
      tasks: [
        {
          verdict: 'blocked',
          steps: [],
          reason: expect.stringContaining(`adb -s ${serial} shell rm ${mark}`),
        },
      ],
    });
    for (const command of [['inspect'], ['record', '--app', SHOP]])
      expect(await sandbox.run(command)).toMatchObject({
        code: 3,
        stdout: '',
        stderr: expect.stringContaining(`shell rm ${mark}`),
      });
    expect(phone.inputs).toHaveLength(inputs);
  });

  test('does not guess between two devices, and does not share one with another run', async () => {
    const [serial] = await attach(sandbox, [new Phone({ serial: 'a' }), new Phone({ serial: 'b' })]);
    const run = [
      'run',
      '--local',
      '--evidence',
      '.',
      sandbox.write('long.yaml', `- launch: ${SHOP}\n- sleep: 600000`),
    ];
    expect(await sandbox.run(run)).toMatchObject({ code: 2, stderr: expect.stringContaining('--device') });
    await sandbox.start([...run, '--device', serial!]).prints(/1 launch/);
    expect(await sandbox.run([...run, '--device', serial!])).toMatchObject({
      code: 3,
      stdout: expect.stringContaining('Another Tapfarm process'),
    });
  });
});

test('with no adb and no farm, each command says what to do', async () => {
  const env = { PATH: '', ANDROID_ADB_SERVER_PORT: String(await freePort()) };
  expect(await sandbox.run(['run', EXAMPLES], env)).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('tapfarm up'),
  });
  expect(await sandbox.run(['devices'], env)).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('platform tools'),
  });
  expect((await sandbox.json(['doctor'], env)).findings).toContainEqual(
    expect.objectContaining({ about: 'adb', state: 'note' }),
  );
});

test('doctor names a device that adb cannot reach', async () => {
  const phone = new Phone({ serial: 'locked' });
  const [serial] = await attach(sandbox, [phone]);
  phone.inject({ kind: 'offline' });
  const { code, findings } = await sandbox.json(['doctor']);
  expect([code, findings]).toEqual([
    3,
    expect.arrayContaining([expect.objectContaining({ about: serial, state: 'problem' })]),
  ]);
});
