import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import type { StreamEvent } from '#client';
import { buildApk, parseApp, Phone } from '#simulator';
import { browserPath, openPage } from './browser.ts';
import { describeBatches } from './farm-batches.ts';
import { describeLibrary } from './farm-library.ts';
import { leaseOne, onOne } from './farm-one.ts';
import { describeSteps } from './farm-steps.ts';
import { describeWords } from './farm-words.ts';
import { SHOP, type TestFarm } from './farm.ts';
import { attach, unplugAtFirstInput } from './phones.ts';
import { EXAMPLES, Sandbox } from './sandbox.ts';
import { until } from './until.ts';

/** What a farm must do, whichever stores it stands on. */
export function describeFarm(
  start: (sandbox: Sandbox) => Promise<TestFarm>,
  more: (farm: () => TestFarm) => void = () => {},
) {
  const sandbox = new Sandbox();
  const phones = [
    new Phone({ serial: 'one', props: { 'ro.boot.qemu.avd_name': 'one' } }),
    new Phone({ serial: 'two', width: 720, height: 1520, apiLevel: 30 }),
  ];
  const [phone] = phones as [Phone];
  const own = new Phone({ serial: 'own', emulator: false, props: { 'debug.tapfarm.pool': '' } });
  let ownSerial: string;
  let farm: TestFarm;
  const download = (path: string | null) => farm.client.download(path!);
  const oneIsIdle = () =>
    until('the device to be idle', async () =>
      (await farm.client.devices()).devices.some((each) => each.stable_id === 'one' && each.state === 'idle'),
    );

  beforeAll(async () => {
    ownSerial = (await attach(sandbox, [...phones, own]))[2]!;
    farm = await start(sandbox);
    await farm.idle(2);
  });
  afterAll(() => sandbox.close());

  describe('tapfarm run', () => {
    test('passes the examples, with a screenshot and a UI tree for each step', async () => {
      const { code, tasks } = await sandbox.json(['run', EXAMPLES]);
      expect(tasks.map(({ verdict }: { verdict: string }) => verdict)).toEqual([
        'passed',
        'passed',
        'passed',
        'passed',
      ]);
      expect(code).toBe(0);
      expect(phones.map((each) => each.state(SHOP).orders)).toContain(1);

      const { steps } = (await farm.client.trace(tasks[0].task_id)).attempts[0]!;
      expect(steps.filter((step) => step.screenshot_url && step.tree_url)).toHaveLength(16);
      expect(await (await download(steps.at(-1)!.tree_url)).text()).toContain('Order placed');
      expect(
        Buffer.from(await (await download(steps.at(-1)!.screenshot_url)).arrayBuffer()).readUInt16BE(),
      ).toBe(0xffd8);
    });

    test('names the failing step, what it waited for, and what was on the screen', async () => {
      const flow = sandbox.write(
        'fails.yaml',
        `app: ${SHOP}\nsteps:\n  - { expect: Welcome, timeout_ms: 100 }\n  - tap: Sign in`,
      );
      const { code, stdout } = await sandbox.run(['run', flow, '--pool', 'simulated']);
      expect(stdout).toMatch(
        /Step 2 \(expect "Welcome"\): Waited 100 ms for "Welcome".*Near matches: "Welcome to Shop".*On the screen.*"Browse as guest"/,
      );
      expect(stdout).toMatch(/3 tap "Sign in" +not run/);
      expect(code).toBe(1);
    });

    test('installs a build once, and launches the app that it holds', async () => {
      const app = parseApp({
        package: 'com.example.notes',
        label: 'Notes',
        start: 'a',
        screens: { a: { body: [{ type: 'text', text: 'No notes' }] } },
      });
      const args = [
        'run',
        sandbox.write('notes.yaml', '- expect: No notes'),
        '--apk',
        sandbox.write('我的 app.apk', buildApk({ app, versionCode: 7 })),
        '--device',
        'one',
      ];
      const installs = () =>
        phone.commands.filter((command) => JSON.stringify(command).includes('pm install')).length;
      // A phone's first task installs the driver's server.
      await farm.ended(await farm.submit([{ key: 'home' }], onOne));
      const before = installs();
      expect([(await sandbox.run(args)).code, (await sandbox.run(args)).code]).toEqual([0, 0]);
      expect(installs() - before).toBe(1);

      const ofShop = sandbox.write('shop.yaml', `app: ${SHOP}\nsteps: [{ expect: Sign in }]`);
      expect(await sandbox.run(args.with(1, ofShop))).toMatchObject({
        code: 2,
        stderr: expect.stringMatching(/shop\.yaml:1:1: .*The build is of com\.example\.notes/),
      });
    });

    test('gives a simulated phone no task that did not ask for it, and leaves an attached phone alone until it is named', async () => {
      const flow = sandbox.write('any.yaml', '- key: home');
      const unasked = await sandbox.json(['run', flow]);
      expect(unasked).toMatchObject({
        code: 3,
        tasks: [{ verdict: 'blocked', reason: expect.stringContaining('the pool "simulated"') }],
      });
      expect(own.commands.filter((command) => !JSON.stringify(command).includes('getprop'))).toEqual([]);

      expect((await sandbox.run(['run', flow, '--device', ownSerial])).code).toBe(0);
      expect(own.inputs).toMatchObject([{ key: 'HOME', via: 'shell' }]);
      expect(JSON.stringify(own.commands)).not.toContain('install');
    });

    test('cancels its tasks on Ctrl-C', async () => {
      const running = sandbox.start([
        'run',
        sandbox.write('long.yaml', `- launch: ${SHOP}\n- sleep: 600000`),
        '--device',
        'one',
      ]);
      await running.prints(/1 launch/);
      expect(await running.stop('SIGINT')).toBe(3);
      expect((await farm.client.tasks({ limit: 1 })).tasks).toMatchObject([
        { status: 'cancelled', verdict: 'inconclusive' },
      ]);
    });
  });

  describe('a task', () => {
    test('is the same for the same request_id and content, even in a race, and can be looked up by it', async () => {
      const submit = (key: 'home' | 'back') => farm.submit([{ key }], {}, { request_id: 'build 41 ✓' });
      const ids = new Set((await Promise.all([1, 2, 3, 4].map(() => submit('home')))).map(({ id }) => id));
      expect(ids.size).toBe(1);
      await expect(submit('back')).rejects.toMatchObject({ status: 409, code: 'request_id_reused' });
      const { tasks } = await farm.client.tasks({ request_id: 'build 41 ✓' });
      expect(tasks.map(({ id }) => id)).toEqual([...ids]);
      expect((await farm.ended(tasks[0]!)).attempts).toHaveLength(1);
    });

    test('is refused for an unknown field, or a variable with no value', async () => {
      await expect(farm.submit([{ key: 'home' }], {}, { requestid: 'a' } as never)).rejects.toThrow(
        'Did you mean "request_id"?',
      );
      await expect(farm.submit([{ input: '${WHO}' }])).rejects.toMatchObject({
        status: 400,
        problems: [{ path: ['case', 'steps', 0, 'input'] }],
      });
    });

    test('stops when it is cancelled, running or waiting, and frees its device', async () => {
      const running = await farm.submit([{ launch: SHOP }, { sleep: 600_000 }, { tap: 'Sign in' }], onOne);
      const waiting = await farm.submit([{ key: 'home' }], onOne);
      await until('its first step', async () => (await farm.client.trace(running.id)).attempts[0]?.steps[0]);
      const inputs = phone.inputs.length;
      expect(await farm.client.cancel(waiting.id)).toMatchObject({ status: 'cancelled', attempts: [] });
      await farm.client.cancel(running.id);
      const { status, attempts } = await farm.ended(running);
      expect([status, attempts[0]?.steps.at(-1)?.receipt]).toEqual(['cancelled', 'not_run']);
      await oneIsIdle();
      expect(phone.inputs).toHaveLength(inputs);
    });

    test('waits its turn by priority, and never shares a device', async () => {
      const lease = await leaseOne(farm.client);
      const tasks = [];
      for (const priority of [0, 5, 0, -1])
        tasks.push(await farm.submit([{ launch: SHOP }], onOne, { priority }));
      await farm.client.release(lease.id);
      const attempts = (await Promise.all(tasks.map((task) => farm.ended(task)))).map(
        (trace) => trace.attempts[0]!,
      );
      const times = [1, 0, 2, 3].flatMap((at) => [attempts[at]!.created_at, attempts[at]!.finished_at!]);
      expect(times).toEqual(times.toSorted());
    });

    test('is told of as it runs', async () => {
      const events: StreamEvent[] = [];
      const leave = new AbortController();
      const following = farm.client.follow((event) => events.push(event), leave.signal);
      await until('the stream', () => events[0]);
      const { id } = await farm.submit([{ launch: SHOP }]);
      await until('the verdict', () =>
        events.find((event) => event.type === 'task' && event.task.id === id && event.task.verdict),
      );
      leave.abort();
      await following;
      expect(events).toContainEqual(expect.objectContaining({ type: 'steps', task_id: id }));
    });

    test('stores the same screen once', async () => {
      const { attempts } = await farm.ended(await farm.submit([{ launch: SHOP }, { expect: 'Sign in' }]));
      expect(new Set(attempts[0]!.steps.map((step) => step.tree_url)).size).toBe(1);
    });

    test('types a secret, and shows it nowhere', async () => {
      const secret = 'p@ss "w&rd"';
      expect((await sandbox.run(['secrets', 'set', 'WORD'], {}, `${secret}\n`)).code).toBe(0);
      const steps = [
        { launch: SHOP },
        { tap: 'Sign in' },
        { tap: 'Email', input: '${secrets.WORD}' },
        { expect: 'Nothing', timeout_ms: 0 },
      ];
      const trace = await farm.ended(await farm.submit(steps, onOne));
      expect(phone.state(SHOP).email).toBe(secret);
      const recorded = trace.attempts[0]!.steps;
      const trees = await Promise.all(recorded.map(async (step) => (await download(step.tree_url)).text()));
      expect(
        JSON.stringify([trace, trees, await farm.client.secrets(), farm.process.stdout, farm.process.stderr]),
      ).not.toContain('p@ss');
      expect(trace.reason).toContain('[secret WORD]');
      expect(recorded.map((step) => step.screenshot_url !== null)).toEqual([true, true, false, false]);
    });
  });

  describe('an interactive lease', () => {
    test('lets its holder, and nobody else, read the screen and run steps', async () => {
      const [holder, other] = await Promise.all(
        ['a', 'b'].map(async (name) =>
          farm.as((await farm.client.createToken({ name, role: 'tester' })).token),
        ),
      );
      // A lease resumes an app where it was, so a task puts it at its start.
      await farm.ended(await farm.submit([{ launch: 'com.android.settings' }], onOne));
      const lease = await leaseOne(holder!);
      const result = await holder!.drive(lease.id, {
        steps: [{ launch: 'com.android.settings' }, { tap: 'Battery' }, { expect: 'Charged' }],
      });
      expect(result).toMatchObject({ verdict: 'passed', screen: { app: 'com.android.settings' } });
      expect((await holder!.screen(lease.id)).elements).toContainEqual(
        expect.objectContaining({ text: 'Battery Saver' }),
      );

      await expect(other!.lease(onOne)).rejects.toMatchObject({ code: 'busy' });
      await expect(other!.drive(lease.id, { steps: [{ key: 'home' }] })).rejects.toMatchObject({
        status: 403,
      });
      await expect(other!.release(lease.id)).rejects.toMatchObject({ status: 403 });
      await holder!.release(lease.id);
      await expect(holder!.screen(lease.id)).rejects.toMatchObject({ status: 404 });
    });

    test('goes to one of many who ask at once, under a rising number', async () => {
      const fences = [];
      for (let round = 0; round < 2; round++) {
        await oneIsIdle();
        const asked = await Promise.allSettled(Array.from({ length: 8 }, () => farm.client.lease(onOne)));
        const won = asked.flatMap((each) => (each.status === 'fulfilled' ? [each.value] : []));
        for (const { id } of won) await farm.client.release(id);
        fences.push(won.map(({ fence }) => fence));
      }
      expect(fences).toEqual([[expect.any(Number)], [fences[0]![0]! + 1]]);
    });

    test('ends when it is left idle, and frees its device', async () => {
      const { id } = await leaseOne(farm.client, { idle_ms: 1000 });
      await oneIsIdle();
      await expect(farm.client.screen(id)).rejects.toMatchObject({ code: 'no_lease' });
    });
  });

  describe('when a phone is unplugged in mid-run', () => {
    async function unplugDuring(repeatable: boolean) {
      await until(
        'both phones',
        async () =>
          (await farm.client.devices()).devices.filter(
            (each) => each.pool === 'simulated' && each.state === 'idle',
          )[1],
      );
      unplugAtFirstInput(phones);
      return farm.ended(
        await farm.submit(
          [{ launch: SHOP }, { tap: 'Sign in' }, { sleep: 200 }, { expect: 'Welcome back' }],
          { repeatable },
        ),
      );
    }

    test('a case starts again on another device, and keeps both attempts', async () => {
      const { verdict, attempts } = await unplugDuring(true);
      expect([verdict, ...attempts.map((attempt) => attempt.verdict)]).toEqual([
        'passed',
        'blocked',
        'passed',
      ]);
      expect(attempts[0]!.device.id).not.toBe(attempts[1]!.device.id);
    });

    test('a case that is not repeatable ends blocked, not failed', async () => {
      expect(await unplugDuring(false)).toMatchObject({ verdict: 'blocked', attempts: [{ number: 1 }] });
    });
  });

  (browserPath ? describe : describe.skip)('the dashboard', () => {
    test('signs in by a link, follows a task live, and shows its failure with the screenshot', async () => {
      const { page, errors } = await openPage(sandbox);
      await page.goto((await sandbox.run(['dashboard'])).stdout.trim());
      await page.getByRole('link', { name: 'Devices', exact: true }).click();
      await page.getByRole('article').filter({ hasText: 'Android 11' }).getByText('idle').waitFor();
      await page.getByRole('link', { name: 'Tasks', exact: true }).click();

      const lease = await leaseOne(farm.client);
      const name = '<img src=x onerror=alert(1)> 结账';
      await farm.submit([{ launch: SHOP }, { tap: 'Sign in' }, { expect: 'Paid', timeout_ms: 500 }], {
        name,
        ...onOne,
      });
      await page.getByRole('link', { name }).click();
      await page.getByRole('link', { name: 'See the queue' }).waitFor();
      await farm.client.release(lease.id);

      await page.getByRole('alert').filter({ hasText: 'Step 3 (expect "Paid")' }).waitFor();
      // A failure always waits for its screenshot, which a quick tap does not.
      const image = page.getByAltText('Screenshot of step 3');
      expect(
        await image.evaluate((element: { decode(): Promise<void>; naturalWidth: number }) =>
          element.decode().then(() => element.naturalWidth),
        ),
      ).toBe(540);
      expect(errors).toEqual([]);
    });
  });

  describeSteps(sandbox, phone, () => farm);
  describeWords(sandbox, phone, () => farm);
  describeLibrary(() => farm);
  describeBatches(() => farm);
  more(() => farm);
}
