import { describe, expect, test } from '@jest/globals';
import { Halt } from '#engine';
import { SHOP } from './support/farm.ts';
import { APP, app, button, field, launch, onPhone, text } from './support/workbench.ts';

const it = test.concurrent;
const form = (...body: object[]) => ({
  apps: [app({ form: { body }, done: { body: [text('Welcome')] } }, { vars: { a: '', b: '' } })],
});

describe('launch', () => {
  it(
    'restarts the app at first, keeps it if asked, and clears its data only if asked',
    onPhone({}, async ({ run, phone }) => {
      const settings = { launch: 'com.android.settings' };
      await run([settings, { tap: 'Battery' }, { tap: 'Battery Saver' }]);
      expect(await run([{ key: 'home' }, settings, { expect: 'Charged' }], { start: 'keep' })).toMatchObject({
        verdict: 'passed',
      });
      await run([settings]);
      expect([phone.screen.name, phone.state(settings.launch).battery_saver]).toEqual(['main', true]);
      await run([settings], { start: 'clear' });
      expect(phone.state(settings.launch).battery_saver).toBe(false);
    }),
  );

  it(
    'of a missing app is blocked, and not worth another attempt',
    onPhone({}, async ({ run }) => {
      expect(await run([{ launch: 'com.example.none' }, { key: 'home' }])).toMatchObject({
        verdict: 'blocked',
        transient: false,
        reason: expect.stringContaining('com.example.none is not installed'),
        receipts: ['failed', 'not_run'],
      });
    }),
  );

  it(
    'fails if the app does not stay in front',
    onPhone(
      { apps: [app({ a: { body: [] } }, { on_start: [{ crash: 'java.lang.Error' }] })] },
      async ({ run }) => {
        expect(await run([{ ...launch, timeout_ms: 300 }])).toMatchObject({ verdict: 'failed' });
      },
    ),
  );
});

describe('settling', () => {
  const pages = (afterMs: number) => ({
    apps: [
      app({
        one: { body: [text('One'), button('Next', { after_ms: afterMs, go: 'two' })] },
        two: { body: [text('Two'), button('Next', { go: 'end' })] },
        end: { body: [text('End')] },
      }),
    ],
  });

  it(
    'taps "Next" once on each of two pages, though the first is slow to leave',
    onPhone(pages(500), async ({ run, taps }) => {
      expect(await run([launch, { tap: 'Next' }, { tap: 'Next' }, { expect: 'End' }])).toMatchObject({
        verdict: 'passed',
      });
      expect(taps()).toEqual(['one:Next', 'two:Next']);
    }),
  );

  it(
    'does not let the page that is leaving satisfy an assertion',
    onPhone(pages(500), async ({ run }) => {
      expect(await run([launch, { tap: 'Next' }, { expect: 'One', timeout_ms: 200 }])).toMatchObject({
        verdict: 'failed',
      });
    }),
  );

  it(
    'notes an input that changed nothing, and never sends it again',
    onPhone(form(button('Dead')), async ({ run, taps }) => {
      const { records } = await run([launch, { tap: 'Dead' }, { expect: 'Dead' }]);
      expect(records[2]?.notes).toEqual(['The tap before this had no visible effect']);
      expect(taps()).toHaveLength(1);
    }),
  );

  it(
    'waits for a sliding button to stop',
    onPhone(form(button('Go', { go: 'done' }, { slide_in: { ms: 900, dy: 500 } })), async ({ run, taps }) => {
      expect(await run([launch, { tap: 'Go' }, { expect: 'Welcome' }])).toMatchObject({ verdict: 'passed' });
      expect(taps()).toEqual(['form:Go']);
    }),
  );

  for (const kind of ['empty-tree', 'half-tree', 'read-error'] as const) {
    it(
      `takes no ${kind} for absence`,
      onPhone(form(text('a'), text('b'), text('c'), text('Loading')), async ({ run, phone }) => {
        await run([launch]);
        phone.inject({ kind });
        expect(await run([{ wait_gone: 'Loading', timeout_ms: 300 }])).toMatchObject({ verdict: 'failed' });
      }),
    );
  }
});

describe('input', () => {
  it(
    'replaces a value with any Unicode',
    onPhone(form(field('a')), async ({ run, phone }) => {
      expect(await run([launch, { tap: 'a', input: 'old' }, { input: 'Wünderbar 你好 🙂' }])).toMatchObject({
        verdict: 'passed',
      });
      expect(phone.state(APP).a).toBe('Wünderbar 你好 🙂');
    }),
  );

  for (const driver of ['server', 'shell'] as const) {
    it(
      `keeps what a shell or the ${driver} driver would read as orders`,
      onPhone(
        form(field('a')),
        async ({ run, phone }) => {
          const typed = String.raw`a+b@c; $(id) 100%s 'x' "y" C:\n`;
          expect(await run([launch, { tap: 'a', input: typed }])).toMatchObject({ verdict: 'passed' });
          expect(phone.state(APP).a).toBe(typed);
          expect(phone.inputs.filter(({ key }) => key === 'ENTER')).toEqual([]);
        },
        driver,
      ),
    );
  }

  it(
    'is blocked, with the remedy, where the driver cannot type the text',
    onPhone(
      form(field('a')),
      async ({ run }) => {
        expect(await run([launch, { tap: 'a', input: '你好' }])).toMatchObject({
          verdict: 'blocked',
          reason: expect.stringContaining('server driver'),
        });
      },
      'shell',
    ),
  );

  it(
    'puts no text on a command line, which adbd logs, and no password in the summary of a step that fails',
    onPhone(
      form(field('a', { input: 'password' })),
      async ({ run, phone }) => {
        const { records } = await run([launch, { tap: { id: 'a' }, input: 'tulip 7' }, { input: 'Tulpe ä' }]);
        expect(phone.state(APP).a).toBe('tulip 7');
        expect(phone.commands.filter(({ line }) => line.includes('tulip'))).toEqual([]);
        expect(records[2]).toMatchObject({ receipt: 'failed', summary: 'input "•••"' });
      },
      'shell',
    ),
  );

  it(
    'fails with both values when the field keeps less',
    onPhone(form(field('a', { max_length: 5 })), async ({ run }) => {
      const { verdict, reason } = await run([
        launch,
        { tap: 'a', input: 'someone@example.com', timeout_ms: 300 },
      ]);
      expect([verdict, reason]).toEqual([
        'failed',
        expect.stringMatching(/to hold "someone@example.com", but it holds "someo"/),
      ]);
    }),
  );

  it(
    'never goes to the field that a lost tap left in focus',
    onPhone(form(field('a'), field('b')), async ({ run, phone }) => {
      await run([launch, { tap: 'a', input: 'first' }]);
      phone.inject({ kind: 'dropped-input' });
      expect(await run([{ tap: 'b', input: 'second', timeout_ms: 300 }])).toMatchObject({
        verdict: 'failed',
      });
      expect(phone.state(APP)).toMatchObject({ a: 'first', b: '' });
    }),
  );

  it(
    'is unverified in a field that submits itself',
    onPhone(form(field('a', { on_change: [{ go: 'done' }] })), async ({ run }) => {
      const { verdict, records } = await run([launch, { tap: 'a', input: '1234' }, { expect: 'Welcome' }]);
      expect([verdict, records[1]?.notes]).toEqual(['passed', [expect.stringContaining('unverified')]]);
    }),
  );
});

for (const driver of ['server', 'shell'] as const) {
  describe(`the ${driver} driver`, () => {
    const covered = {
      apps: [
        app(
          { form: { body: [field('a')], footer: [button('Send')], keyboard: 'cover' } },
          { vars: { a: '' } },
        ),
      ],
    };
    it(
      'refuses a button under the keyboard',
      onPhone(
        covered,
        async ({ run, taps }) => {
          const { reason } = await run([launch, { tap: 'a', input: 'x' }, { tap: 'Send', timeout_ms: 0 }]);
          expect(reason).toContain('covered by the keyboard');
          expect(taps()).toHaveLength(1);
        },
        driver,
      ),
    );

    it(
      'scrolls to a row below the fold',
      onPhone(
        {},
        async ({ run, phone }) => {
          await run([{ launch: 'com.android.settings' }, { scroll_to: 'About phone', tap: 'About phone' }]);
          expect(phone.screen.name).toBe('about');
        },
        driver,
      ),
    );

    it(
      'goes on after a lost reply if the effect shows, without a second tap',
      onPhone(
        {},
        async ({ run, phone, taps }) => {
          phone.inject({ kind: 'lost-reply' });
          expect(await run([{ launch: SHOP }, { tap: 'Sign in' }, { expect: 'Welcome back' }])).toMatchObject(
            { verdict: 'passed', receipts: ['done', 'unknown', 'done'] },
          );
          expect(taps()).toHaveLength(1);
        },
        driver,
      ),
    );
  });
}

describe('the verdict', () => {
  it(
    'names the Activity in front of a failure, which no other step asks for',
    onPhone(form(text('Home')), async ({ run, phone }) => {
      const asked = () => phone.commands.filter(({ line }) => line === 'dumpsys window').length;
      await run([launch, { tap: 'Not now', optional: true, timeout_ms: 0 }, { expect: 'Home' }]);
      expect(asked()).toBe(0);
      const { records } = await run([launch, { expect: 'Paid', timeout_ms: 0 }]);
      expect(records.map(({ activity }) => activity)).toEqual([undefined, `${APP}/.MainActivity`]);
      expect(asked()).toBe(1);
    }),
  );

  it(
    'is blocked after a lost reply that shows no effect',
    onPhone(form(button('Pay')), async ({ run, phone, taps }) => {
      phone.inject({ kind: 'lost-reply' });
      expect(await run([launch, { tap: 'Pay' }, { expect: 'Pay' }])).toMatchObject({
        verdict: 'blocked',
        receipts: ['done', 'unknown', 'not_run'],
      });
      expect(taps()).toHaveLength(1);
    }),
  );

  it(
    'passes over an optional tap, but not over a skipped assertion',
    onPhone(form(text('Home')), async ({ run }) => {
      const optional = { optional: true, timeout_ms: 0 };
      expect(await run([launch, { tap: 'Not now', ...optional }])).toMatchObject({
        verdict: 'passed',
        receipts: ['done', 'skipped'],
      });
      expect(await run([launch, { expect: 'Paid', ...optional }])).toMatchObject({ verdict: 'inconclusive' });
    }),
  );

  it(
    "is the first failure's, and teardown still runs",
    onPhone(form(text('Home')), async ({ run, phone }) => {
      const result = await run([launch, { expect: 'Paid', timeout_ms: 0 }, { key: 'back' }], {
        teardown: [{ key: 'home' }],
      });
      expect(result).toMatchObject({ verdict: 'failed', receipts: ['done', 'failed', 'not_run', 'done'] });
      expect(phone.inputs).toMatchObject([{ key: 'HOME' }]);
    }),
  );

  it(
    'says so when a list has been searched to both ends',
    onPhone({}, async ({ run }) => {
      expect((await run([{ launch: 'com.android.settings' }, { scroll_to: 'Nothing' }])).reason).toContain(
        'Scrolled to both ends',
      );
    }),
  );

  it(
    'follows no input once control has ended',
    onPhone({}, async ({ run, phone, stop }) => {
      phone.once('input', () => stop.abort(new Halt('inconclusive', 'Stopped')));
      const result = await run([{ launch: SHOP }, { tap: 'Sign in' }, { tap: 'Email' }], {
        teardown: [{ key: 'home' }],
      });
      expect([result.verdict, phone.inputs.length]).toEqual(['inconclusive', 1]);
    }),
  );
});

describe('the on-device server', () => {
  it(
    'is started again when it dies in mid-run',
    onPhone({}, async ({ run, phone }) => {
      const crashAtRead = ({ line }: { line: string }) => {
        if (!line.endsWith('/source')) return;
        phone.off('command', crashAtRead);
        phone.inject({ kind: 'server-crash' });
      };
      phone.once('input', () => phone.on('command', crashAtRead));
      expect(await run([{ launch: SHOP }, { tap: 'Sign in' }, { expect: 'Welcome back' }])).toMatchObject({
        verdict: 'passed',
      });
      expect(phone.commands.filter(({ line }) => line.includes('am instrument'))).toHaveLength(2);
    }),
  );

  it(
    'gives screenshots without its MJPEG stream, past a warning from screencap',
    onPhone({}, async ({ run, phone }) => {
      phone.inject({ kind: 'no-mjpeg' });
      phone.inject({ kind: 'screencap-warning' });
      const { results } = await run([{ launch: SHOP }]);
      expect([...results[0]!.jpeg!.subarray(0, 2)]).toEqual([0xff, 0xd8]);
    }),
  );
});
