import { describe, expect, test } from '@jest/globals';
import { APP, app, button, field, launch, onPhone, page, text } from '../support/workbench.ts';

describe('no pass', () => {
  test(
    'comes from a second dialog hiding the page',
    onPhone(
      page([text('Invoice 7'), button('Remove', { dialog: 'sure' })], {
        dialogs: {
          sure: { title: 'Sure?', buttons: [{ text: 'Delete', on_tap: [{ dialog: 'no' }] }] },
          no: { title: 'Could not delete', buttons: [{ text: 'OK' }] },
        },
      }),
      async ({ run }) => {
        const steps = [
          launch,
          { tap: 'Remove' },
          { expect: 'Sure?', tap: 'Delete' },
          { expect_gone: 'Invoice 7', timeout_ms: 200 },
        ];
        expect((await run(steps)).verdict).toBe('failed');
      },
    ),
  );

  const saving = page([text('Hi'), button('Save', { toast: 'Saved' })]);

  test(
    "comes from the last task's toast",
    onPhone(saving, async ({ run }) => {
      await run([launch, { tap: 'Save' }]);
      expect((await run([launch, { expect_toast: 'Saved', timeout_ms: 0 }])).verdict).toBe('failed');
    }),
  );

  test(
    'comes when conditions leave out every assertion',
    onPhone(saving, async ({ run }) => {
      expect((await run([launch, { when: 'Cart', expect: 'Total' }])).verdict).toBe('inconclusive');
      expect(
        (await run([launch, { expect: 'Hi', tap: 'Later', optional: true, timeout_ms: 0 }])).verdict,
      ).toBe('passed');
    }),
  );

  test(
    'comes once the crash log has been cut off',
    onPhone(saving, async ({ run, phone }) => {
      phone.once('input', () => setTimeout(() => phone.inject({ kind: 'offline', ms: 20 }), 50));
      const { verdict, transient } = await run([launch, { tap: 'Save' }, { sleep: 3000 }, { expect: 'Hi' }]);
      expect([verdict, transient]).toEqual(['blocked', true]);
    }),
  );
});

test(
  'a status line that changes is not taken for the next page',
  onPhone(
    page(
      [
        text('{{status}}'),
        button('Next', { set: { status: 'Saving' }, do: [{ after_ms: 600, go: 'second' }] }),
      ],
      { vars: { status: 'Draft' } },
      { second: { body: [text('Two'), button('Next')] } },
    ),
    async ({ run, taps }) => {
      await run([launch, { tap: 'Next' }, { tap: 'Next' }]);
      expect(taps()).toEqual(['main:Next', 'second:Next']);
    },
  ),
);

test(
  "start: clear wipes the case's own app and no other",
  onPhone({}, async ({ run, phone }) => {
    const [shop, settings] = ['com.example.shop', 'com.android.settings'];
    await run([{ permissions: { all: 'allow' }, app: settings }, { launch: settings }, { launch: shop }], {
      app: shop,
      start: 'clear',
    });
    const wiped = phone.commands.flatMap(
      (command) => /pm clear ([\w.]+)/.exec(JSON.stringify(command))?.[1] ?? [],
    );
    expect(wiped).toEqual([shop]);
  }),
);

test(
  'a phone left locked or under the shade is opened, and one with a PIN is blocked',
  onPhone(page([text('Hi')]), async ({ run, phone }) => {
    const verdicts = [];
    for (const key of ['lock', 'quicksettings'] as const) {
      await run([launch, { key }]);
      verdicts.push((await run([launch, { expect: 'Hi' }])).verdict);
    }
    phone.inject({ kind: 'keyguard', secure: true });
    verdicts.push((await run([{ ...launch, timeout_ms: 200 }])).verdict);
    expect(verdicts).toEqual(['passed', 'passed', 'blocked']);
  }),
);

describe('a secret', () => {
  const form = page(
    [
      field('born', { format: '##/##/####' }),
      field('word'),
      button('Send', { crash: 'java.lang.Error: correct-horse' }),
    ],
    { vars: { born: '', word: '' } },
  );
  const values = { variables: {}, secrets: { BORN: '12251990', WORD: 'correct-horse' } };
  const word = { tap: { id: 'word' }, input: '${secrets.WORD}' };

  test(
    'stays hidden when a field formats it, or part of it is erased',
    onPhone(form, async ({ run }) => {
      const { results, verdict } = await run(
        [launch, { tap: { id: 'born' }, input: '${secrets.BORN}' }, { expect: 'Send' }, word, { erase: 1 }],
        {},
        values,
      );
      expect([verdict, results.slice(1).filter(({ jpeg }) => jpeg)]).toEqual(['passed', []]);
      expect(JSON.stringify(results.slice(1))).not.toMatch(/12\/25|correct-h/);
    }),
  );

  test(
    'stays hidden in a crash, whose log is kept',
    onPhone(form, async ({ run }) => {
      const { reason, records } = await run([launch, { tap: 'Send' }, { sleep: 600_000 }], {}, values);
      expect(reason + JSON.stringify(records)).not.toContain('correct-horse');
      expect(records.find(({ log }) => log)?.log).toContain('[secret WORD]');
    }),
  );

  test(
    "that one task left on the screen is not in the next one's trace",
    onPhone(form, async ({ run }) => {
      await run([launch, word], {}, values);
      const { results } = await run([{ set: { A: 'a' } }, launch]);
      expect(results[0]).toEqual({ record: expect.objectContaining({ receipt: 'done' }) });
    }),
  );
});

describe('a task', () => {
  const form = page([field('word'), text('Inc')], { vars: { word: '' } });
  const values = { variables: { P: '${secrets.WORD}' }, secrets: { WORD: 'correct-horse' } };

  test(
    'takes a secret through a variable, and the next task is not shown what it left',
    onPhone(form, async ({ run, phone }) => {
      await run([launch, { tap: { id: 'word' }, input: '${P}' }], {}, values);
      const next = await run([{ expect: 'Other', timeout_ms: 0 }]);
      expect([phone.state(APP).word, next.results[0]?.jpeg]).toEqual(['correct-horse', undefined]);
      expect(JSON.stringify(next)).not.toContain('correct-horse');
    }),
  );

  test.each([{ key: 'notifications' }, { key: 'lock' }, { key: 'home' }, { stop: APP }] as const)(
    'does not call gone what is out of view after %j',
    (step) =>
      onPhone(form, async ({ run }) => {
        const { reason } = await run([launch, step, { expect_gone: 'Inc', timeout_ms: 0 }]);
        expect(reason).toContain('hides the page');
      })(),
  );
});

test(
  "an earlier holder's secret is masked in its own app, and is an ordinary word in another",
  onPhone(
    {
      apps: [
        ...page([field('word')], { vars: { word: '' } }).apps,
        app({ main: { body: [text('Admin tools')] } }, { package: 'com.example.other' }),
      ],
    },
    async ({ run }) => {
      const secret = { variables: {}, secrets: { USER: 'admin' } };
      await run([launch, { tap: { id: 'word' }, input: '${secrets.USER}' }, { key: 'home' }], {}, secret);
      const other = await run([{ launch: 'com.example.other' }, { expect: 'Admin tools' }, { key: 'home' }]);
      expect(other.results[1]).toMatchObject({
        tree: expect.stringContaining('Admin tools'),
        jpeg: expect.anything(),
      });
      const { results } = await run([launch, { expect: { id: 'word' } }], { start: 'keep' });
      expect([results[1]?.tree, results[1]?.jpeg]).toEqual([
        expect.stringContaining('[secret of an earlier task]'),
        undefined,
      ]);
    },
  ),
);
