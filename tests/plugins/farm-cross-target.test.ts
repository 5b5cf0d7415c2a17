import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { type Arguments, type Case, keptIn, type Step } from '#contracts';
import { Phone } from '#simulator';
import { textOf, unzip } from '../../libs/reports/test/readers.ts';
import { browserPath } from '../support/browser.ts';
import { SHOP, startEmbedded, type TestFarm } from '../support/farm.ts';
import { allText, call as say, refOf, roleOf, stepsDone } from '../support/literal-model.ts';
import { type Seen, startModelServer, type Thought } from '../support/model-server/index.ts';
import { attach } from '../support/phones.ts';
import { Sandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';
import { call, pluginsStarted, startOffice, writeConfig } from './plugin-farm.ts';

const TO_CHECKOUT: Step[] = [
  { tap: 'Sign in' },
  { tap: { id: 'email' }, input: 'tester@example.com' },
  { tap: 'Password', input: 'correct-horse', key: 'enter' },
  { wait_for: 'Free delivery' },
  { scroll_to: 'Blue kettle', tap: 'Blue kettle' },
  { tap: 'Add to cart' },
  { tap: 'Cart' },
  { tap: 'Checkout' },
  { tap: 'Full name', input: 'Test Shopper' },
  { tap: 'Address', input: '1 Example Street' },
  { tap: 'Card number', input: '4242424242424242', key: 'back' },
];

type Move = (seen: Seen) => Thought;
const plugin = (tool: string, args: Arguments = {}) =>
  say('call_plugin', { why: 'The goal asks for it', tool, args: JSON.stringify(args) });
const tap =
  (label: string): Move =>
  (seen) =>
    say('tap', {
      why: 'The goal asks for it',
      ref: refOf(seen, label),
      x: null,
      y: null,
      how: null,
      times: null,
    });

/** The newest step whose output has this text. */
function stepShowing(seen: Seen, text: string) {
  const exhibits = allText(seen).split(/^(?=Step \S+, )/m);
  const found = exhibits.findLast((each) => /^From /m.test(each) && each.includes(text));
  return found && /^Step (\S+), /.exec(found)![1];
}

/** Passes if some output has `good`, and fails if one has `bad`. */
const judging =
  (good: string, bad: string): Move =>
  (seen) => {
    const [quote, verdict] = stepShowing(seen, bad) ? [bad, 'failed'] : [good, 'passed'];
    return say('verdict', {
      reason: quote,
      verdict,
      citations: [{ step: stepShowing(seen, quote) ?? '', quote }],
    });
  };

(browserPath ? describe : describe.skip)('a task that uses a phone and plugins', () => {
  const sandbox = new Sandbox();
  const phone = new Phone({ serial: 'one' });
  let farm: TestFarm;
  let office: Awaited<ReturnType<typeof startOffice>>;
  let config: ReturnType<typeof writeConfig>;
  let model: Awaited<ReturnType<typeof startModelServer>>;
  let [moves, checker]: [Move[], Move] = [[], judging('', '')];
  let requests: Seen[] = [];

  const onPhone = async (steps: Step[], more: Partial<Case> = {}) =>
    farm.ended(await farm.submit(steps, { app: SHOP, start: 'clear', plugins: grants(), ...more }));
  const onComputer = async (steps: Step[], more: Partial<Case> = {}) =>
    farm.ended(await farm.submit(steps, { execution_target: 'computer', plugins: grants(), ...more }));
  const grants = () => ({ computer: { base_url: office.origin }, http: { base_url: office.origin } });

  beforeAll(async () => {
    office = await startOffice(sandbox, () => Number(phone.state(SHOP).orders ?? 0));
    config = writeConfig(sandbox, office.origin);
    await attach(sandbox, [phone]);
    farm = await startEmbedded(sandbox, ['--enrol-emulators', '--plugins', config.file]);
    const brain = (seen: Seen) => {
      requests.push(seen);
      if (roleOf(seen) === 'checker') return checker(seen);
      return moves[stepsDone(allText(seen))]?.(seen) ?? say('finish', { outcome: 'done', reason: 'Done' });
    };
    model = await startModelServer({ brain });
    await farm.client.model.set({ model: 'any', base_url: model.url, api_key: 'sk-test', retry_ms: 1 });
    await farm.idle(1);
    await pluginsStarted(farm.client);
  });
  beforeEach(() => void ([office.wrong, requests] = [false, []]));
  afterAll(async () => {
    await model.close();
    await sandbox.close();
  });

  test('orders on the phone and verifies in Chromium, in exact steps', async () => {
    const steps = [
      ...TO_CHECKOUT,
      { tap: 'Place order' },
      { expect: 'Order placed' },
      call('computer.open', { url: '/orders' }),
      call('computer.expect', { target: 'Order received', wait_ms: 500 }),
      call('http.get', { url: '/api/orders', expect: { json: { count: 1 } } }),
    ];
    const passed = await onPhone(steps, { video: true });
    expect(passed.verdict).toBe('passed');
    expect(passed.evidence_sources.map(({ source, steps: { length } }) => `${source} ${length}`)).toEqual([
      'android 14',
      'browser 3',
      'api 1',
    ]);

    const reportOf = async (format: 'docx' | 'xlsx' | 'html' | 'junit' | 'zip') => {
      const { id } = await farm.client.reports.build({ task_id: passed.id, format });
      return (await farm.client.reports.download(id)).bytes();
    };
    for (const format of ['docx', 'xlsx', 'html', 'junit'] as const)
      expect(await textOf(format, await reportOf(format))).toMatch(
        /android[^]*browser \(computer\)[^]*api \(http\)/,
      );
    const zip = unzip(await reportOf('zip'));
    const index = zip.text(zip.names.find((name) => name.endsWith('evidence.csv'))!);
    expect(index).toMatch(/screenshots\/001.jpg.*"android"/);
    expect(index).toMatch(/screenshots\/015.jpg.*"browser \(computer\)"/);
    expect(index).toMatch(/outputs\/017.txt.*"api \(http\)"/);
    expect(index).toMatch(/files\/.*\.webm.*"browser \(computer\)"/);

    office.wrong = true;
    const failed = await onPhone(steps);
    expect(failed).toMatchObject({ verdict: 'failed', reason: expect.stringContaining('"Order received"') });
    expect(failed.attempts[0]!.steps.at(-2)).toMatchObject({
      receipt: 'failed',
      source: 'browser',
      output: expect.stringContaining('No order received'),
      screenshot_url: expect.any(String),
      tree_url: null,
    });
  });

  test('does the same in words, and then replays the kept steps with no model', async () => {
    moves = [tap('Place order'), () => plugin('computer.open', { url: '/orders' })];
    checker = judging('Order received', 'No order received');
    const steps = [...TO_CHECKOUT, { do: 'Place the order, and see "Order received" in the back office' }];
    const saved = { id: 'cross-target', name: 'In words' };
    const first = await onPhone(steps, saved);
    expect(first.verdict).toBe('passed');
    expect(first.learned).toMatchObject([
      {
        kept: {
          steps: [{ tap: expect.anything() }, call('computer.open', { url: '/orders' })],
          postcondition: [{ call: { tool: 'computer.observe', expect: 'Order received' } }],
        },
      },
    ]);
    const judge = requests.find((seen) => roleOf(seen) === 'checker')!;
    expect(allText(judge)).toContain('From browser (plugin computer):');
    expect(JSON.stringify(judge)).toMatch(/does not alone prove[^]*computer\.observe/);
    expect(JSON.stringify(judge)).not.toContain('- computer.click');

    requests = [];
    const replayed = await onPhone(steps, saved);
    expect(keptIn(replayed.case)).toHaveLength(1);
    expect(replayed.verdict).toBe('passed');
    office.wrong = true;
    expect(await onPhone(steps, saved)).toMatchObject({ verdict: 'failed' });
    expect(requests).toEqual([]);
    expect(await onPhone(steps)).toMatchObject({
      verdict: 'failed',
      reason: expect.stringContaining('No order'),
    });
  });

  test('makes no postcondition of output that a tap has come after', async () => {
    moves = [() => plugin('http.get', { url: '/api/orders' }), tap('Place order')];
    checker = (seen) =>
      say('verdict', {
        reason: 'Both were so',
        verdict: 'passed',
        citations: [
          { step: stepShowing(seen, 'not paid') ?? '', quote: 'not paid' },
          { step: /^Step (\S+), the last screen/m.exec(allText(seen))![1]!, quote: 'Order placed' },
        ],
      });
    const trace = await onPhone([
      ...TO_CHECKOUT,
      { do: 'See "not paid", and then tap on to "Order placed"' },
    ]);
    expect(trace.verdict).toBe('passed');
    expect(trace.learned.map(({ kept }) => kept.postcondition)).toEqual([undefined]);
  });

  test('runs a goal on the computer, with none of the tools of a phone', async () => {
    moves = [
      () => plugin('computer.open', { url: '/orders' }),
      () => plugin('computer.click', { target: 'Ship' }),
    ];
    checker = judging('Parcel on its way', 'Out of boxes');
    const goal = 'Ship the order, and see "Parcel on its way"';
    const request = { goal, execution_target: 'computer', plugins: grants() } as const;
    const trace = await farm.ended(await farm.client.submit(request));
    expect(trace).toMatchObject({ verdict: 'passed', learned: [{ kept: { postcondition: [{}] } }] });
    expect(requests[0]!.tools.map(({ name }) => name)).toEqual(['call_plugin', 'recall', 'note', 'finish']);
    expect(trace.taped!.steps).toEqual([
      call('computer.open', { url: '/orders' }),
      call('computer.click', { target: 'Ship' }),
    ]);
  });

  test('explores on the computer under a lease, and saves that as a case that replays', async () => {
    moves = [
      () => plugin('computer.open', { url: '/orders' }),
      () => plugin('computer.click', { target: 'Ship' }),
    ];
    checker = judging('Parcel on its way', 'Out of boxes');
    const { client } = farm;
    const { id, device } = await client.lease({ execution_target: 'computer', plugins: grants() });
    expect(device.serial).toMatch(/^computer-/);
    await expect(client.drive(id, { steps: [{ key: 'home' }] })).rejects.toThrow('computer slot');
    await expect(client.explorations.goal(id, { goal: 'Any', plugins: { absent: {} } })).rejects.toThrow(
      '"absent"',
    );

    for (const _round of [1, 2]) {
      const { goal } = await client.explorations.goal(id, { goal: 'Ship it, and see "Parcel on its way"' });
      expect(await farm.ended(goal!)).toMatchObject({
        verdict: 'passed',
        attempts: [{ device: { id: device.id } }],
      });
    }
    const saved = await client.explorations.save(id, { to: 1 });
    expect(saved).toMatchObject({ case: { execution_target: 'computer', plugins: grants() } });
    await client.release(id);

    expect(await farm.ended(await client.explorations.rerun(id, {}))).toMatchObject({ verdict: 'passed' });
    await until(
      'the slots to be idle',
      async () => (await client.plugins()).hosts[0]!.computer_slots.idle === 2,
    );
  });

  test('explores on the computer from the command line, with the plugins that it grants', async () => {
    moves = [() => plugin('computer.open', { url: '/shipped' })];
    checker = judging('Parcel on its way', 'Out of boxes');
    const explore = [
      'explore',
      '--target',
      'computer',
      '--grant',
      `computer=${JSON.stringify(grants().computer)}`,
    ];
    const talk = await sandbox.run(explore, {}, 'See "Parcel on its way"\n/save #ON-PC\n');
    expect(talk).toMatchObject({ code: 0, stdout: expect.stringContaining('has computer-') });
    expect((await farm.client.case('ON-PC')).case).toMatchObject({
      execution_target: 'computer',
      plugins: { computer: grants().computer },
    });
    expect(await sandbox.run([...explore, '--app', 'com.example.shop'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('need a phone'),
    });
  });

  test.each<[string, Move]>([
    [
      'touched something that has no name',
      (seen) =>
        plugin('computer.click', {
          point: [5, 5],
          screenshot_id: [...allText(seen).matchAll(/Screenshot (\S+),/g)].at(-1)![1]!,
        }),
    ],
    ['sent "/shipped?order=4711"', () => plugin('computer.open', { url: '/shipped?order=4711' })],
  ])('keeps no steps if it %s', async (why, move) => {
    moves = [() => plugin('computer.open', { url: '/shipped' }), move];
    checker = judging('Parcel on its way', 'Out of boxes');
    const trace = await onComputer([{ do: 'See "Parcel on its way"' }]);
    expect(trace).toMatchObject({ verdict: 'passed', learned: [] });
    expect(trace.attempts[0]!.steps.at(-1)!.notes.join()).toContain(why);
  });

  test('keeps the state of a control in the postcondition', async () => {
    moves = [
      () => plugin('computer.open', { url: '/wrap' }),
      () => plugin('computer.click', { target: { role: 'checkbox' } }),
    ];
    checker = (seen) =>
      say('verdict', {
        reason: 'It is ticked',
        verdict: 'passed',
        citations: [{ step: stepShowing(seen, '[checked]') ?? '', quote: 'checkbox "Gift wrap" [checked]' }],
      });
    const run = () => onComputer([{ do: 'Tick "Gift wrap"' }], { id: 'wrap', name: 'Wrap' });
    expect((await run()).verdict).toBe('passed');
    requests = [];
    expect((await run()).verdict).toBe('passed');
    office.wrong = true;
    expect((await run()).verdict).toBe('failed');
    expect(requests).toEqual([]);
  });

  test("takes a JSON key for no label, in a call's expect or in a postcondition", async () => {
    moves = [
      () => plugin('computer.open', { url: '/shipped' }),
      () => plugin('http.get', { url: '/api/flags' }),
    ];
    checker = (seen) =>
      say('verdict', {
        reason: 'Both are so',
        verdict: 'passed',
        citations: ['Parcel on its way', 'refunded'].map((quote) => ({
          step: stepShowing(seen, quote) ?? '',
          quote,
        })),
      });
    const { learned } = await onComputer([{ do: 'See "Parcel on its way", and that it is refunded' }]);
    expect(learned.map(({ kept }) => kept.postcondition)).toEqual([undefined]);

    office.wrong = true;
    const asking = { ...call('http.get', { url: '/api/flags' }, { expect: 'refunded' }), timeout_ms: 500 };
    expect((await onComputer([asking])).verdict).toBe('failed');
  });

  test('takes no pass that rests on a reading which the same call has since contradicted', async () => {
    const tries = [plugin('http.get', { url: '/api/once' })];
    checker = (seen) => tries.shift() ?? judging('In stock', 'nothing of the kind')(seen);
    const trace = await onComputer([call('http.get', { url: '/api/once' }), { check: 'It is in stock' }]);
    expect(trace).toMatchObject({
      verdict: 'inconclusive',
      reason: expect.stringContaining('nothing that is current'),
    });
  });

  test('lets the checker read and cite, but not write or reach an ungranted plugin', async () => {
    const tries = [
      plugin('http.send', { url: '/shipped' }),
      plugin('probe.read', { deed: 'say', text: 'ungranted' }),
      plugin('http.get', { url: '/api/orders' }),
    ];
    checker = (seen) => tries.shift() ?? judging('count', 'nothing of the kind')(seen);
    const { shipped } = office;
    const trace = await onComputer([{ check: 'The API counts the orders' }]);
    expect(trace.verdict).toBe('passed');
    expect(allText(requests.at(-1)!).match(/you may call only/g)).toHaveLength(2);
    expect([office.shipped, config.sent('ungranted')]).toEqual([shipped, []]);
    expect(trace.attempts[0]!.steps.at(-1)!.judgement!.citations).toEqual([{ step: '1.2', quote: 'count' }]);
  });

  test("takes no pass that rests on an old page, or on the model's own echo", async () => {
    checker = judging('Parcel on its way', 'nothing of the kind');
    const left = [call('computer.open', { url: '/shipped' }), call('computer.open', { url: '/sign-in' })];
    expect(await onComputer([...left, { check: 'The parcel is on its way' }])).toMatchObject({
      verdict: 'inconclusive',
      reason: expect.stringContaining('nothing that is current'),
    });

    moves = [
      left[1]!.call!,
      { tool: 'computer.type', args: { target: 'Key', text: 'Parcel on its way' } },
    ].map(
      ({ tool, args }) =>
        () =>
          plugin(tool, args),
    );
    expect(await onComputer([{ do: 'Get the parcel on its way' }])).toMatchObject({
      verdict: 'inconclusive',
      reason: expect.stringContaining('only what the test itself wrote'),
    });
  });

  test('takes no failure that rests on a blocked call', async () => {
    const tries = [plugin('http.get', { url: '/api/orders', wait_ms: 'soon' })];
    checker = (seen) => tries.shift() ?? judging('count', 'Wrong arguments')(seen);
    expect(await onComputer([{ check: 'The API counts the orders' }])).toMatchObject({
      verdict: 'inconclusive',
      reason: expect.stringContaining('does not show "Wrong arguments"'),
    });
  });

  test("types a goal's secret, which reaches neither the model nor the trace", async () => {
    await farm.client.setSecret('KEY', 'open-sesame');
    moves = [
      () => plugin('computer.open', { url: '/sign-in' }),
      () => plugin('computer.type', { target: 'Key', text: '[secret KEY]', submit: true }),
    ];
    checker = judging('Welcome', 'nothing of the kind');
    const plugins = { ...grants(), probe: { token: '${secrets.KEY}' } };
    const trace = await onComputer([{ do: 'Sign in with ${secrets.KEY}, and see "Welcome"' }], { plugins });
    expect(trace.verdict).toBe('passed');
    expect(trace.learned[0]!.kept.steps[1]!.call!.args).toMatchObject({ text: '${secrets.KEY}' });
    expect(allText(requests.at(-1)!)).toContain('paragraph: [secret KEY]');
    expect(JSON.stringify([trace, requests])).not.toContain('sesame');
  });

  test('masks personal data in output, and sends no image of it', async () => {
    checker = judging('Customer', 'nothing of the kind');
    const trace = await onComputer([
      call('computer.open', { url: '/customer' }),
      { check: 'A customer is shown' },
    ]);
    expect(trace.verdict).toBe('passed');
    expect(allText(requests[0]!)).toContain('<email_1>');
    expect(JSON.stringify(requests)).not.toContain('jane.doe');
    expect(requests[0]!.messages[0]!.images ?? []).toHaveLength(0);
  });
});
