import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { Phone } from '#simulator';
import { failing, HOME, pause } from '../support/batch-desk.ts';
import { type ChatServices, startChatServices } from '../support/chat-services.ts';
import { startEmbedded, type TestFarm } from '../support/farm.ts';
import { POOL, worded } from '../support/library-desk.ts';
import { literalModel } from '../support/literal-model.ts';
import { startModelServer } from '../support/model-server/index.ts';
import { attach, freePort } from '../support/phones.ts';
import { Sandbox } from '../support/sandbox.ts';
import { LEAP_DAY, QUICK } from '../support/schedule-desk.ts';
import { until } from '../support/until.ts';
import { chatDesk } from './desk.ts';
import { describeFavourites } from './favourites.ts';
import { describeNotifications } from './notifications.ts';

const sandbox = new Sandbox();
let farm: TestFarm;
let chat: ChatServices;
let port: number;

beforeAll(async () => {
  chat = await startChatServices();
  sandbox.defer(() => chat.close());
  await attach(
    sandbox,
    ['one', 'two'].map((serial) => new Phone({ serial, props: { 'ro.boot.qemu.avd_name': serial } })),
  );
  sandbox.env.TAPFARM_PUBLIC_URL = 'https://farm.example.com/';
  farm = await startEmbedded(sandbox, undefined, (port = await freePort()));
  await farm.idle(2);
});
afterAll(() => sandbox.close());

const desk = () => chatDesk(farm, sandbox, chat);

describe('a cron', () => {
  const times = async (cron: string, zone: string, after: string, count: number) =>
    (await farm.client.schedules.preview({ cron, time_zone: zone, after, count })).next.map((time) =>
      time.slice(5, 16),
    );

  test.each([
    ['in its zone', '0 2 * * *', 'Asia/Shanghai', '2027-01-01T00:00:00Z', ['01-01T18:00', '01-02T18:00']],
    [
      'an hour on, for a time that is skipped',
      '30 2 * * *',
      'America/New_York',
      '2027-03-14T07:10:00Z',
      ['03-14T07:30', '03-15T06:30'],
    ],
    [
      'once, for a time that comes twice',
      '30 1 * * *',
      'America/New_York',
      '2027-11-07T00:00:00Z',
      ['11-07T05:30', '11-08T06:30'],
    ],
    [
      'no second time, if set in between',
      '30 1 * * *',
      'America/New_York',
      '2027-11-07T06:10:00Z',
      ['11-08T06:30'],
    ],
    [
      'through both hours, if it is hourly',
      '30 * * * *',
      'America/New_York',
      '2027-11-07T05:00:00Z',
      ['11-07T05:30', '11-07T06:30'],
    ],
    ['every five minutes', '*/5 * * * *', 'UTC', '2027-01-01T00:00:00Z', ['01-01T00:05', '01-01T00:10']],
  ])('fires %s', async (_, cron, zone, after, expected) => {
    expect(await times(cron, zone, after, expected.length)).toEqual(expected);
  });

  test.each([
    ['0 0 30 2 *', 'never fires'],
    ['0 0 31 4,6 *', 'never fires'],
    ['* 2 * * *', 'too often'],
    ['0,58 0,23 * * *', 'too often'],
    ['* 0 2 * * *', 'too often'],
    ['0 2 * *', 'five fields'],
    ['H 2 * * *', 'Give a number'],
    ['61 2 * * *', 'cannot be read'],
  ])('"%s" is refused', async (cron, why) => {
    const request = { name: 'bad', cron, time_zone: 'UTC', batch: QUICK };
    await expect(farm.client.schedules.create(request)).rejects.toThrow(why);
  });
});

describe('a schedule', () => {
  test("fires by the clock, on the cases and the branch's build that are newest then", async () => {
    const { client, schedule, fireSoon, fired, waited, clubBuild, app, schedules } = await desk();
    await clubBuild();
    const { id } = await schedule('nightly', {
      app,
      batch: { select: { tags: ['smoke'] }, settings: { device: POOL } },
    });
    const newest = await clubBuild({ greeting: 'Hello' });
    await client.saveCase({ case: { name: 'Greets', tags: ['smoke'], steps: [HOME, { expect: 'Hello' }] } });
    const due = await fireSoon('nightly');
    const [firing] = await fired('nightly', 1);
    expect(firing).toMatchObject({ outcome: 'started', due_at: due, by: null, batch: { build_id: newest } });
    expect(await waited(firing!.batch!)).toMatchObject({
      name: 'nightly',
      verdict: 'passed',
      priority: -10,
      trigger: { kind: 'schedule', id },
    });
    expect(Date.parse((await schedules.get('nightly')).next[0]!) - Date.parse(due)).toBe(86_400_000);
  });

  test('records and tells why a firing ran nothing', async () => {
    const { schedule, schedules, channel, sent, waited, app } = await desk();
    await channel('causes', { on: 'failure' });
    await schedule('no build', { app, batch: { ...QUICK, branch: 'release' } });
    await schedule('no case', { batch: { select: { folders: ['Empty'] } } });
    await schedule('no secret', {
      batch: { ...QUICK, cases: [pause('Signs in', 1, { steps: [{ input: '${secrets.PIN}' }] })] },
    });
    const causes = [`no build of ${app} on release`, 'No saved case fits', 'tapfarm secrets set PIN'];
    for (const [at, name] of ['no build', 'no case'].entries())
      expect(await schedules.run(name)).toMatchObject({
        outcome: 'failed',
        reason: expect.stringContaining(causes[at]!),
      });
    await waited((await schedules.run('no secret')).batch!);
    expect((await schedules.get('no secret')).last).toMatchObject({
      batch: { verdict: 'blocked' },
      reason: expect.stringContaining(causes[2]!),
    });
    expect((await sent(3)).map(({ notice }) => JSON.stringify(notice))).toEqual(
      causes.map((cause) => expect.stringContaining(cause)),
    );
  });

  test('skips, allows or supersedes while its last batch is open', async () => {
    const { schedule, schedules, batches, channel, sent, fireSoon, fired, waited } = await desk();
    await channel('overlap', { on: 'failure' });
    await schedule('slow', { batch: { ...QUICK, cases: [pause('Slow', 600_000)] } });
    const first = (await schedules.run('slow')).batch!;
    await fireSoon('slow', 500);
    const skipped = { outcome: 'skipped', reason: `Its batch ${first.number} is still running` };
    expect((await fired('slow', 2))[1]).toMatchObject(skipped);
    expect(await schedules.run('slow')).toMatchObject(skipped);
    await schedules.change('slow', { overlap: 'allow' });
    const second = (await schedules.run('slow')).batch!;
    await schedules.change('slow', { overlap: 'supersede', batch: QUICK });
    const third = (await schedules.run('slow')).batch!;
    for (const older of [first, second])
      expect(await batches.get(older.id)).toMatchObject({ superseded_by: third.id });
    await Promise.all([first, second, third].map(waited));
    expect(await sent(1)).toMatchObject([{ notice: { type: 'schedule.not_run', data: skipped } }]);
  });

  test('supersedes a batch that paused at its cap, and tells of it', async () => {
    const { client, schedule, schedules, batches, channel, sent, submit, phones } = await desk();
    const server = await startModelServer({ brain: literalModel });
    sandbox.defer(() => server.close());
    const prices = { first: { input: 1000, output: 1000 } };
    await farm.client.model.set({ model: 'first', base_url: server.url, api_key: 'a-key', prices });
    await channel('capped', { on: 'failure' });
    const { build_id: build } = await submit(pause('Installs'));
    for (const name of ['A', 'B'])
      await client.saveCase({ number: name, case: worded('expect "Pay"', { name }) });
    const cases = [{ saved_case: 'A' }, { saved_case: 'B' }];
    const settings = { device: { id: (await phones())[0]!.id } };
    await schedule('dear', { batch: { cases, settings, build_id: build!, max_cost: 0.01 } });
    const first = (await schedules.run('dear')).batch!;
    await until('the pause', async () => (await batches.get(first.id)).status === 'paused');
    await schedules.change('dear', { batch: QUICK });
    const next = await schedules.run('dear');
    expect(next.outcome).toBe('started');
    const batch = { id: first.id, verdict: 'inconclusive', reason: expect.stringContaining('its cap') };
    expect(await sent(1)).toMatchObject([{ notice: { data: { batch } } }]);
    expect(await batches.get(first.id)).toMatchObject({ superseded_by: next.batch!.id });
  });

  test('refuses what could not work, and is unknown to another project', async () => {
    const { schedule, app, clubBuild } = await desk();
    await schedule('mine');
    await expect(schedule('mine')).rejects.toMatchObject({ status: 409 });
    await expect(schedule('x', { time_zone: 'Mars/Olympus' })).rejects.toThrow('time zone');
    await expect(schedule('x', { batch: {} })).rejects.toThrow('Give it cases');
    await expect(schedule('x', { app, batch: { ...QUICK, build_id: await clubBuild() } })).rejects.toThrow(
      'Give an app',
    );
    await expect(schedule('x', { batch: { cases: [failing('Filed', { id: 'a.yaml' })] } })).rejects.toThrow(
      'saved_case',
    );
    await expect(farm.client.schedules.run('mine')).rejects.toMatchObject({ status: 404 });
  });

  test('is made, paused, changed and run from the command line', async () => {
    const { client, cli, schedules } = await desk();
    await client.saveCase({ ...pause('Quick'), folder: 'Shop' });
    const timing = ['--cron', LEAP_DAY.cron, '--time-zone', 'Asia/Shanghai'];
    const added = await cli([
      'schedules',
      'add',
      '每晚',
      ...timing,
      '--folder',
      'Shop',
      '--pool',
      'simulated',
    ]);
    expect(added.stdout).toMatch(/Next: \w+ \d+-02-29 04:07:00/);
    expect(added.stdout).toContain('Cases: all that are in Shop.');
    expect(added.stderr).not.toContain('warning');
    const typo = await cli([
      'schedules',
      'add',
      'typo',
      ...timing,
      '--folder',
      'Shp',
      '--app',
      'com.example.no',
    ]);
    expect(typo.stderr).toMatch(/No case is in Shp yet[^]*no build of com.example.no/);
    await cli(['schedules', 'pause', '每晚']);
    await cli(['schedules', 'edit', '每晚', '--cron', '0 3 29 2 *', '--retries', '1']);
    expect(await schedules.get('每晚')).toMatchObject({
      paused: true,
      next: [],
      time_zone: 'Asia/Shanghai',
      batch: { select: { folders: ['Shop'] }, settings: { retries: 1, device: POOL } },
    });
    expect(await cli(['schedules', 'run', '每晚', '--wait'])).toMatchObject({ code: 0 });
    expect((await cli(['schedules', 'history', '每晚'])).stdout).toMatch(/batch \d+ passed/);
    expect((await schedules.resume('每晚')).next[0]).toContain('-02-28T19:00');
    await schedules.delete('每晚');
    expect((await client.batches.list()).batches).toHaveLength(1);
  });
});

describeFavourites(desk);
describeNotifications(desk);

test('a farm that was killed makes up for its firing, and goes on with its delivery', async () => {
  const { schedule, fireSoon, fired, channel, runBatch, notifications, sent } = await desk();
  await channel('durable');
  const down = Array(20).fill((response: { destroy(): void }) => response.destroy());
  chat.fail('durable', ...down);
  await runBatch(QUICK);
  await until('a failed try', async () => (await notifications.deliveries()).deliveries[0]?.reason);
  await schedule('missed');
  const due = await fireSoon('missed', 1000);
  await farm.process.stop('SIGKILL');
  expect(farm.process.stdout + farm.process.stderr).not.toMatch(/f00dfeed|SECa1b2|whsec_/);
  chat.fail('durable');
  await until('the firing to pass', () => Date.now() > Date.parse(due));
  farm = await startEmbedded(sandbox, undefined, port);
  expect(await fired('missed', 1)).toMatchObject([{ outcome: 'started', due_at: due }]);
  expect(await sent(2)).toMatchObject([{ status: 'delivered' }, { status: 'delivered' }]);
  expect(chat.got('durable').filter(({ taken }) => taken)).toHaveLength(2);
});
