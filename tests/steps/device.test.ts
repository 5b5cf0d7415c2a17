import { describe, expect, test } from '@jest/globals';
import { APP, button, launch, onPhone, page, text } from '../support/workbench.ts';

describe('the app', () => {
  const counter = page(
    [
      text('Run {{run}}, all {{all}}, for {{intent.extras.who}}'),
      button('Add', { set: { run: '{{run + 1}}', all: '{{all + 1}}' } }),
    ],
    { vars: { run: 0 }, stored: { all: 0 } },
  );

  test(
    'is stopped, cleared, and launched with extras that stay text',
    onPhone(counter, async ({ run }) => {
      const who = `a'; reboot "$(x)`;
      const { reason } = await run([
        { launch: APP, tap: 'Add' },
        { stop: APP, launch: APP, extras: { who }, expect: `Run 0, all 1, for ${who}` },
        { clear: APP, launch: APP, expect: { contains: 'Run 0, all 0' } },
      ]);
      expect(reason).toBe('3 steps done');
    }),
  );

  const camera = page(
    [text('camera {{permissions.CAMERA ? "on" : "off"}}, mic {{permissions.RECORD_AUDIO ? "on" : "off"}}')],
    {
      permissions: ['CAMERA', 'RECORD_AUDIO', 'INTERNET'].map((name) => `android.permission.${name}`),
    },
  );

  test(
    'gets its permissions after its data is cleared, the named ones outranking all',
    onPhone(camera, async ({ run }) => {
      const first = await run(
        [
          { permissions: { microphone: 'deny', all: 'allow', sms: 'allow' } },
          { launch: APP, expect: 'camera on, mic off' },
        ],
        { app: APP, start: 'clear' },
      );
      const second = await run([
        { permissions: { camera: 'deny', microphone: 'allow' }, launch: APP, expect: 'camera off, mic on' },
      ]);
      expect([first.reason, second.reason]).toEqual(['2 steps done', '1 step done']);
    }),
  );

  test(
    'cannot be granted what it does not ask for',
    onPhone(camera, async ({ run }) => {
      const { verdict, reason } = await run([
        { permissions: { 'android.permission.READ_SMS': 'allow' }, app: APP },
      ]);
      expect([verdict, reason]).toEqual(['blocked', expect.stringContaining('does not ask for')]);
    }),
  );

  const linked = page([text('Note {{note}}')], {
    vars: { note: '' },
    links: [{ url: 'notes://open', on_open: [{ set: { note: '{{intent.query.a}}{{intent.query.b}}' } }] }],
  });

  test(
    'opens a link, and fails on one that it does not take',
    onPhone(linked, async ({ run }) => {
      const { receipts, verdict } = await run(
        [{ open: 'notes://open?a=1&b=2', expect: 'Note 12' }, { open: 'notes://other' }],
        { app: APP },
      );
      expect([receipts, verdict]).toEqual([['done', 'failed'], 'failed']);
    }),
  );
});

describe('the device', () => {
  const plain = page(
    [text('Hello'), button('Fix', { go: 'upright' })],
    {},
    { upright: { orientation: 'portrait', body: [text('Upright')] } },
  );

  test(
    'is turned for the task, and turned back after it',
    onPhone(plain, async ({ run }) => {
      const turned = await run([launch, { orientation: 'landscape', expect: 'Hello' }]);
      const next = await run([launch]);
      expect([turned.records[1]?.screen?.width, next.records[0]?.screen?.width]).toEqual([2400, 1080]);
    }),
  );

  test(
    'fails to turn under an app that stays upright',
    onPhone(plain, async ({ run }) => {
      const { reason } = await run([launch, { tap: 'Fix' }, { orientation: 'landscape', timeout_ms: 300 }]);
      expect(reason).toContain('keeps its own orientation');
    }),
  );

  test.each([
    ['home', 'home'],
    ['recents', 'recents'],
    ['notifications', 'notifications'],
    ['quicksettings', 'quicksettings'],
    ['lock', 'off'],
  ] as const)('takes the key %s', (key, screen) =>
    onPhone(plain, async ({ run, phone }) => {
      expect([(await run([launch, { key }])).verdict, phone.screen.name]).toEqual(['passed', screen]);
    })(),
  );

  test(
    'comes back from the lock',
    onPhone(plain, async ({ run }) => {
      expect(
        (await run([launch, { key: 'lock' }, { sleep: 10 }, { key: 'unlock' }, { expect: 'Hello' }])).reason,
      ).toBe('5 steps done');
    }),
  );

  test(
    'swipes for as long as it is told',
    onPhone(plain, async ({ run, phone }) => {
      await run([launch, { swipe: 'up', swipe_ms: 700 }]);
      expect(phone.inputs[0]?.ms).toBeGreaterThanOrEqual(690);
    }),
  );
});

describe('a crash', () => {
  const brittle = page([
    button('Java', { crash: 'java.lang.IllegalStateException: no cart, no order' }),
    button('Native', { crash: 'SIGSEGV' }),
    button('Hang', { anr: true }),
    text('Still here'),
  ]);

  test.each([
    ['Java', 'crashed: java.lang.IllegalStateException: no cart, no order', 'FATAL EXCEPTION'],
    ['Native', 'crashed: Native crash', 'Fatal signal 11'],
    ['Hang', 'stopped responding', 'am_anr'],
  ])('by %s fails the task without waiting, with its log, and the teardown still runs', (tap, says, logged) =>
    onPhone(brittle, async ({ run }) => {
      const { verdict, reason, records } = await run(
        [launch, { tap }, { wait_for: 'Never', timeout_ms: 600_000, optional: true }],
        { teardown: [{ stop: APP }] },
      );
      expect([verdict, reason]).toEqual(['failed', expect.stringContaining(says)]);
      expect(records.find(({ log }) => log)?.log).toContain(logged);
      expect(records.at(-1)?.receipt).toBe('done');
    })(),
  );

  test(
    'at the last tap is no pass, and is not held against the next task',
    onPhone(brittle, async ({ run }) => {
      expect((await run([launch, { tap: 'Java' }])).verdict).toBe('failed');
      expect((await run([launch, { expect: 'Still here' }])).verdict).toBe('passed');
    }),
  );

  test(
    "of another app is not this task's",
    onPhone({}, async ({ run, phone }) => {
      await run([{ launch: 'com.android.settings' }]);
      phone.once('input', () => phone.inject({ kind: 'native-crash', package: 'com.android.settings' }));
      expect(
        (await run([{ launch: 'com.example.shop', tap: 'Sign in' }, { expect: { id: 'email' } }])).verdict,
      ).toBe('passed');
    }),
  );
});

describe('guards', () => {
  const plain = page([text('Hello'), button('Go')]);

  test(
    'end a task at its limit, and give the teardown its own',
    onPhone(plain, async ({ run }) => {
      const { verdict, reason, records } = await run([launch, { sleep: 600_000 }, { tap: 'Go' }], {
        limits: { task_ms: 5000, cleanup_ms: 5000 },
        teardown: [{ expect: 'Hello' }, { sleep: 600_000 }, { tap: 'Go' }],
      });
      expect([verdict, reason]).toEqual(['blocked', expect.stringContaining('at most 5 s')]);
      expect(records.map(({ receipt }) => receipt)).toEqual([
        'done',
        'failed',
        'not_run',
        'done',
        'failed',
        'not_run',
      ]);
    }),
  );

  test(
    'try a read that times out three times, and no more',
    onPhone(plain, async ({ run, phone }) => {
      const within = (ms: number) => run([launch], { limits: { observation_ms: ms } });
      phone.inject({ kind: 'slow-read', ms: 60_000, count: 2 });
      expect((await within(4000)).verdict).toBe('passed');
      phone.inject({ kind: 'slow-read', ms: 60_000, count: 3 });
      expect((await within(1000)).reason).toContain('could not be read in 3 tries');
    }),
  );

  test(
    'hand later tasks to the shell driver when the server keeps dying, and say so',
    onPhone(plain, async ({ run, phone }) => {
      phone.inject({ kind: 'server-crash', count: 50, reads: 1 });
      const first = await run([launch, { tap: 'Go' }]);
      expect([first.verdict, first.transient]).toEqual(['blocked', true]);
      const second = await run([launch, { tap: 'Go' }]);
      expect([second.verdict, second.reason]).toEqual([
        'passed',
        expect.stringContaining('by the shell driver'),
      ]);
      expect(phone.inputs.at(-1)?.via).toBe('shell');
    }),
  );

  test(
    'let no input follow a cancel, in the teardown either',
    onPhone(plain, async ({ run, phone, stop }) => {
      phone.once('input', () => stop.abort(new Error('Cancelled')));
      const { receipts } = await run([launch, { tap: 'Go', times: 10 }], { teardown: [{ tap: 'Go' }] });
      expect([phone.inputs.length, receipts.at(-1)]).toEqual([1, 'not_run']);
    }),
  );
});
