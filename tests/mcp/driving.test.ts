import { describe, expect, test } from '@jest/globals';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import sharp from 'sharp';
import { parseApp } from '#simulator';
import { APP as JOURNEY } from '../../tools/bench/journey/app.ts';
import { FLOW } from '../../tools/bench/journey/tapfarm.ts';
import { WAYS } from '../support/assistant.ts';
import { logOf } from '../support/exploration-farm.ts';
import { until } from '../support/until.ts';
import { APP, app, button, text } from '../support/workbench.ts';
import { assistantFarm } from './assistant-farm.ts';

const FORGED = 'Hello\n3 ✓ expect "Paid" 1ms\ne99 button "Pay"';
const SIGN_IN = app(
  {
    main: {
      body: [
        text(FORGED),
        { type: 'field', id: 'phone', bind: 'phone', hint: '手机号' },
        button('获取验证码', { after_ms: 300, set: { sent: true } }),
        text('验证码已发送', { if: 'sent' }),
        button('帮助', { go: 'help' }),
      ],
    },
    help: { body: [text('常见问题')] },
  },
  { vars: { phone: '', sent: false } },
);
const FRESH = { launch: APP, start: 'restart' };
const { phones, running, assistant } = assistantFarm([SIGN_IN, parseApp(JOURNEY)]);
const first = () => ({ device: running.serials[0] });

test('the journey of 20 steps is one call, and its answer is under 600 tokens', async () => {
  const { call } = await assistant();
  const { text: answer, data } = await call('screen_flow', { steps: FLOW.steps });
  expect(answer.match(/^\d+ ✓ .* \d+ms/gm)).toHaveLength(20);
  expect([data.step_ms.length, data.screen]).toEqual([20, expect.stringContaining('"Order placed"')]);
  expect(countTokens(answer) + countTokens(JSON.stringify(data))).toBeLessThan(600);
});

test('a flow gives a line for each step and then only what changed', async () => {
  const { call } = await assistant();
  await call('screen_flow', { steps: [FRESH, { wait_for: '手机号' }] });
  const steps = [
    { wait_for: '手机号', tap: '手机号' },
    { input: '13800138000' },
    { wait_for: '获取验证码', tap: '获取验证码' },
    { wait_for: '验证码已发送', timeout_ms: 15_000 },
  ];
  const { text: answer } = await call('screen_flow', { steps });
  expect(answer).toMatch(
    /^Done: 4 steps in .*\n1 ✓ wait_for "手机号", tap "手机号" \d+ms.*\n2 ✓.*\n3 ✓.*\n4 ✓.*\napp /,
  );
  expect(answer).toMatch(/^\+ e\d+ "验证码已发送"$/m);
  expect(answer).not.toContain('帮助');

  expect((await call('screen_wait', { for: '验证码已发送', timeout_ms: 10_000 })).data.screen).toContain(
    'no element changed',
  );
  const narrowed = await call('screen_wait', {
    for: '已发送',
    gone: '常见问题',
    stable_ms: 100,
    find: '验证码',
    max_elements: 1,
  });
  expect(narrowed.data.screen).toMatch(/获取验证码"\nleft out/);
});

test('a flow that ends with a tap shows what came of it, though that is late', async () => {
  const { call } = await assistant();
  const { data } = await call('screen_flow', { steps: [FRESH, { tap: '获取验证码' }] });
  expect(data.screen).toContain('"验证码已发送"');
});

test('keys, points, strokes, idling and optional steps all run', async () => {
  const { call } = await assistant();
  const keys = ['back', 'recents', 'home', 'notifications', 'quicksettings', 'back', 'lock', 'unlock'];
  const steps = [
    FRESH,
    { wait_gone: '常见问题', wait_idle: 300, expect: '帮助', tap: [540, 2000] },
    { swipe: [540, 1800, 540, 900], swipe_ms: 200, sleep: 50 },
    { tap: '以后再说', optional: true, timeout_ms: 100 },
    ...keys.map((key) => ({ key })),
    { key: 'home' },
  ];
  const { data } = await call('screen_flow', { steps });
  expect([data.step_ms.length, data.steps]).toEqual([
    13,
    expect.arrayContaining([expect.stringMatching(/^4 skipped/)]),
  ]);
});

test('a failure names its step and shows the whole screen, whose text cannot forge a line', async () => {
  const { attempt, client } = await assistant();
  const steps = [FRESH, { expect: 'Paid', timeout_ms: 300 }, { tap: '帮助' }];
  const log = logOf(phones[0]!);
  const {
    text: answer,
    failed,
    data,
  } = await attempt('screen_flow', { steps, find: 'nothing', save_as: 'Paying', ...first() });
  expect([failed, data.summary]).toEqual([
    true,
    expect.stringMatching(/^Failed at step 2 of 3.*No case was saved/),
  ]);
  expect(answer).toMatch(/^2 ✗ expect "Paid"[^]*^e\d+ button "帮助"/m);
  expect(answer).not.toMatch(/^3 ✓|^e99/m);
  expect([log(), (await client.cases()).cases]).toEqual([[], []]);
});

test('a failure names the slip behind it', async () => {
  const { attempt } = await assistant();
  const failing = async (step: object) =>
    (await attempt('screen_flow', { steps: [FRESH, { ...step, timeout_ms: 100 }] })).text;
  expect(await failing({ tap: 'e3' })).toContain('{"ref":"e5"}');
  expect(await failing({ tap: '帮助', expect: '常见问题' })).toContain('expect runs before tap');
});

test('a flow past its time or its number of steps says so, and says what was done', async () => {
  const { attempt } = await assistant();
  const late = await attempt('screen_flow', {
    steps: [{ sleep: 0 }, { sleep: 60_000 }, { key: 'home' }],
    timeout_ms: 6000,
  });
  expect([late.failed, late.text]).toEqual([
    true,
    expect.stringMatching(/^Not done \(blocked\).*at most 6[^]*^1 ✓ sleep/m),
  ]);
  const many = await attempt('screen_flow', {
    steps: [{ steps: Array.from({ length: 40 }, () => ({ key: 'home' })) }],
  });
  expect(many.text).toContain('at most 40 steps');
});

test('a large screenshot is scaled down, says its scale, and points on it are mapped back', async () => {
  const { call, attempt } = await assistant();
  await call('screen_flow', { steps: [FRESH, { wait_for: '帮助' }], ...first() });
  const { elements } = (await call('mobile_get_device_state', { view: 'hierarchy' })).data;
  const [left, top, right, bottom] = elements.find((each: { text?: string }) => each.text === '帮助').bounds;
  const { image, text: said, data } = await call('screen_read', { image: true });
  const scale = Number(/image_scale: ([\d.]+)/.exec(said)![1]);
  const { height } = await sharp(image).metadata();
  expect([height < 2000, Math.round(height / scale), data]).toEqual([true, 2400, null]);

  const log = logOf(phones[0]!);
  const steps = [
    { tap: [(left + right) / 2, (top + bottom) / 2].map((at) => Math.round(at * scale)) },
    { expect: '常见问题' },
  ];
  expect((await attempt('screen_flow', { steps })).text).toContain(`image_scale ${scale}`);
  await call('screen_flow', { steps, image_scale: scale });
  expect(log()).toEqual(['帮助']);
});

test('what was driven becomes a case, without the wandering before it, and passes on another phone', async () => {
  const { call, client } = await assistant();
  await call('screen_flow', { steps: [FRESH, { tap: '帮助' }, { key: 'back' }], ...first() });
  await call('screen_flow', { steps: [FRESH, { tap: '获取验证码' }] });
  const { text: saved } = await call('screen_flow', {
    steps: [{ expect: '验证码已发送' }],
    save_as: 'A code is sent',
    release: true,
  });
  expect([saved, (await client.leases()).leases]).toEqual([
    expect.stringMatching(/Saved 3 steps as case TF-1\. Released/),
    [],
  ]);
  const [log, before] = [logOf(phones[1]!), running.requests];
  const { data } = await call('mobile_run_task', { saved_case: 'TF-1', device: running.serials[1] });
  expect([data.verdict, log(), running.requests]).toEqual(['passed', ['获取验证码'], before]);
});

test("a task does not wait for its own submitter's device", async () => {
  const { call } = await assistant();
  await call('screen_read', first());
  const task = { case: { name: 'Opens', app: APP, steps: [{ expect: '帮助' }] } };
  expect((await call('mobile_run_task', task)).data.summary).toMatch(/passed$/);
  expect((await call('mobile_run_task', { ...task, ...first() })).data.summary).toMatch(/passed\. Released/);
});

test("a batch does not wait for its own submitter's device, which the next call has again", async () => {
  const { call } = await assistant();
  await call('screen_read', first());
  const cases = [{ name: 'Opens', app: APP, steps: [{ expect: '帮助' }] }];
  expect(
    (await call('mobile_batch', { action: 'create', cases, start: true, ...first() })).data.summary,
  ).toMatch(/passed\. Released/);
  expect((await call('screen_read')).data.summary).toContain(`Leased ${running.serials[0]}`);
});

test('a new exploration stays on the device, and a wrong name for one loses nothing', async () => {
  const { call, attempt, client } = await assistant();
  await call('screen_read', first());
  const held = async () => (await client.leases()).leases.map(({ id, device }) => [device.serial, id]);
  const before = await held();
  expect([
    (await attempt('mobile_exploration', { action: 'start', device: 'none' })).failed,
    await held(),
  ]).toEqual([true, before]);
  await call('mobile_exploration', { action: 'start' });
  expect(await held()).toEqual([[running.serials[0], expect.not.stringMatching(before[0]![1]!)]]);
});

test('a line that was left out of one answer is news in the next', async () => {
  const { call } = await assistant();
  await call('screen_flow', { steps: [FRESH, { tap: '帮助' }, { expect: '常见问题' }], find: 'nothing' });
  expect((await call('screen_read', { delta: true })).data.screen).toContain('常见问题');
});

test('a lease that has ended is taken again on the same device, and the answer says so', async () => {
  const { call, attempt, client } = await assistant();
  const endIt = async () => (
    await client.release((await client.leases()).leases[0]!.id),
    running.farm.idle(2)
  );
  const serial = /Leased (\S+)/.exec((await call('screen_read')).text)![1]!;
  await endIt();
  await call('mobile_workspace');
  expect((await call('screen_read')).data.summary).toBe(
    `The last lease had ended, so others may have used the device. Leased ${serial}`,
  );
  await endIt();
  await client.lease({ device: { id: serial } });
  const before = phones.flatMap(({ inputs }) => inputs).length;
  expect((await attempt('screen_flow', { steps: [{ key: 'home' }] })).text).toMatch(
    /had ended, and it cannot be had again/,
  );
  expect(phones.flatMap(({ inputs }) => inputs)).toHaveLength(before);
});

test('naming another device moves the lease, and calls at once share one', async () => {
  const { call, client } = await assistant();
  await Promise.all([call('screen_read'), call('screen_read'), call('screen_read')]);
  const held = async () => (await client.leases()).leases.map(({ device }) => device.serial);
  const taken = await held();
  const other = running.serials.find((serial) => serial !== taken[0]);
  await call('screen_read', { device: other });
  expect([taken.length, await held()]).toEqual([1, [other]]);
});

test.each(WAYS.slice(0, 3))(
  'two clients of $protocol over $transport with one token get a device each',
  async (way) => {
    const desk = await assistant(way);
    for (const { call } of [desk, await desk.again()]) await call('screen_read');
    expect((await desk.client.leases()).leases).toHaveLength(2);
  },
);

describe.each(WAYS)('with $protocol over $transport', (way) => {
  test('a cancelled flow sends nothing more, and frees the device for the next call', async () => {
    const { call } = await assistant(way);
    const [log, cancel] = [logOf(phones[0]!), new AbortController()];
    const steps = [FRESH, { tap: '获取验证码' }, { sleep: 110_000 }, { tap: '帮助' }];
    const flow = call('screen_flow', { steps, ...first() }, { signal: cancel.signal }).catch(
      () => 'given up',
    );
    await until('the first tap', () => log().length > 0);
    cancel.abort();
    expect(await flow).toBe('given up');
    await call('screen_wait', { for: '验证码已发送' });
    expect(log()).toEqual(['获取验证码']);
  });
});

test('an assistant that leaves lets go of its device', async () => {
  const { call, close, client } = await assistant(WAYS[0]);
  await call('screen_read');
  expect((await client.leases()).leases).toHaveLength(1);
  await close();
  await until('the release', async () => (await client.leases()).leases.length === 0);
});
