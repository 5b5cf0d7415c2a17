import { describe, expect, test } from '@jest/globals';
import { APP, button, field, launch, onPhone, page, text } from '../support/workbench.ts';

describe('switches', () => {
  const settings = page(
    [
      { type: 'switch', text: 'Wi-Fi', bind: 'wifi' },
      { type: 'row', children: [text('I agree'), { type: 'checkbox', bind: 'agreed' }] },
    ],
    { vars: { wifi: true, agreed: false } },
  );

  test(
    'are tapped only when they are not as wanted, labelled or not',
    onPhone(settings, async ({ run, phone }) => {
      const { verdict, records } = await run([
        launch,
        { turn_on: 'Wi-Fi' },
        { turn_on: 'I agree' },
        { turn_off: 'Wi-Fi' },
        { read: { from: 'I agree', into: 'A', as: 'checked' } },
      ]);
      expect([verdict, phone.state(APP), phone.inputs.length, records[4]?.output]).toEqual([
        'passed',
        { wifi: false, agreed: true },
        2,
        'true',
      ]);
    }),
  );

  const alarms = [
    { type: 'switch', text: 'Alarm 7', bind: 'seven', if: '!gone', on_tap: [{ set: { gone: true } }] },
    { type: 'switch', text: 'Alarm 9', bind: 'nine' },
  ];
  test(
    'are not confirmed by another that has moved into their place',
    onPhone(page(alarms, { vars: { seven: false, nine: true, gone: false } }), async ({ run }) => {
      expect((await run([launch, { turn_on: 'Alarm 7', timeout_ms: 500 }])).verdict).toBe('failed');
    }),
  );

  test(
    'fail the step if the tap does not turn them',
    onPhone(settings, async ({ run, phone }) => {
      phone.inject({ kind: 'dropped-input' });
      const { verdict, reason } = await run([launch, { turn_off: 'Wi-Fi', timeout_ms: 300 }]);
      expect([verdict, reason, phone.inputs.length]).toEqual([
        'failed',
        expect.stringContaining('still on'),
        1,
      ]);
    }),
  );
});

describe('a slider', () => {
  const volume = page([{ type: 'slider', id: 'volume', bind: 'volume', max: 15 }], { vars: { volume: 3 } });
  const target = { id: 'volume' };

  test(
    'is set, read and asserted on',
    onPhone(volume, async ({ run, phone }) => {
      const { verdict, records } = await run([
        launch,
        { slide: { target, to: 3 } },
        { slide: { target, to: 11 } },
        { read: { from: target, into: 'V' } },
        { expect: { ...target, value: 11 } },
      ]);
      expect([verdict, records[3]?.output, phone.state(APP).volume]).toEqual(['passed', '11', 11]);
    }),
  );

  test(
    'fails the step if it cannot take the value',
    onPhone(volume, async ({ run }) => {
      expect((await run([launch, { slide: { target, to: 99 }, timeout_ms: 300 }])).reason).toContain(
        'it is at 15',
      );
    }),
  );

  test(
    'has no value for the shell driver, so nothing that depends on it can pass. A field has one',
    onPhone(
      page([{ type: 'slider', id: 'volume', bind: 'volume', max: 15 }, field('count')], {
        vars: { volume: 3, count: '2' },
      }),
      async ({ run }) => {
        const atThree = { ...target, value: 3 };
        const { verdict } = await run([launch, { expect: { id: 'count', value: 2 } }]);
        expect(verdict).toBe('passed');
        for (const step of [
          { expect_gone: atThree },
          { expect_gone: { ...target, value: '3' } },
          { expect_count: { of: atThree, is: 0 } },
          { wait_gone: atThree },
          { wait: { gone: atThree } },
          { when: atThree, key: 'back' as const },
        ])
          expect([step, (await run([step])).verdict]).toEqual([step, 'blocked']);
      },
      'shell',
    ),
  );
});

describe('a field', () => {
  const form = page([field('note'), field('pin', { input: 'password' })], { vars: { note: '', pin: '' } });
  for (const driver of ['server', 'shell'] as const) {
    test(
      `is added to and erased from its end, by the ${driver} driver`,
      onPhone(
        form,
        async ({ run, phone }) => {
          const { verdict } = await run([
            launch,
            { tap: { id: 'note' }, append: 'abcd' },
            { erase: 2, append: 'X' },
            { tap: { id: 'pin' }, input: '12' },
            { append: '34' },
          ]);
          expect([verdict, phone.state(APP)]).toEqual(['passed', { note: 'abX', pin: '1234' }]);
        },
        driver,
      ),
    );
  }

  test(
    'loses a whole emoji at a time, and can be asserted empty',
    onPhone(form, async ({ run }) => {
      const { reason } = await run([
        launch,
        { tap: { id: 'note' }, input: 'a👨‍👩‍👧' },
        { erase: 1 },
        { expect: { id: 'note', value: 'a' } },
        { erase: 5 },
        { expect: { id: 'note', value: '' } },
      ]);
      expect(reason).toBe('6 steps done');
    }),
  );
});

describe('variables', () => {
  const order = page([text('Order #4711 placed', { id: 'receipt' }), field('lookup')], {
    vars: { lookup: '' },
  });

  test(
    'carry what one step read to another',
    onPhone(order, async ({ run, phone }) => {
      const { verdict } = await run([
        launch,
        {
          read: { from: { id: 'receipt' }, into: 'N', pattern: '#(\\d+)' },
          tap: { id: 'lookup' },
          input: '${N}',
        },
        { set: { LABEL: 'No. ${N}' }, expect_equal: ['${LABEL}', 'No. 4711'] },
      ]);
      expect([verdict, phone.state(APP).lookup]).toEqual(['passed', '4711']);
    }),
  );

  test(
    'fail a comparison with both values',
    onPhone(order, async ({ run }) => {
      const { reason } = await run([
        launch,
        { read: { from: { id: 'receipt' }, into: 'R' } },
        { expect_equal: ['${R}', 'Order #1'] },
      ]);
      expect(reason).toContain('"Order #4711 placed" is not "Order #1"');
    }),
  );

  test(
    'cannot grow without bound',
    onPhone(order, async ({ run }) => {
      const { verdict } = await run([
        { set: { A: 'aaaa' } },
        { repeat: 100, steps: [{ set: { A: '${A}${A}' } }] },
      ]);
      expect(verdict).toBe('blocked');
    }),
  );
});

describe('assertions', () => {
  const list = page(
    [
      text('Item'),
      text('Item'),
      text('Item'),
      button('Save', { toast: 'Saved' }),
      button('Nothing'),
      button('Rate', { dialog: 'rate' }),
    ],
    { dialogs: { rate: { title: 'Rate us', buttons: [{ text: 'Later' }] } } },
  );

  test(
    'count the matches, and say how many there are',
    onPhone(list, async ({ run }) => {
      const { receipts, reason } = await run([
        launch,
        { expect_count: { of: 'Item', is: 3 } },
        { expect_count: { of: 'Item', at_most: 2 }, timeout_ms: 100 },
      ]);
      expect([receipts, reason]).toEqual([
        ['done', 'done', 'failed'],
        expect.stringContaining('there are 3'),
      ]);
    }),
  );

  test(
    'take a toast for the input that brought it, and not for the next',
    onPhone(list, async ({ run, phone }) => {
      // It stays up, so that it is still there to be mistaken however slow the steps are.
      const { display } = phone.device;
      const lingering = setInterval(
        () => display.recentToast && display.showToast(display.recentToast),
        1000,
      );
      const { receipts, reason } = await run([
        launch,
        { tap: 'Save' },
        { expect_toast: 'saved' },
        { tap: 'Nothing' },
        { expect_toast: 'Saved', timeout_ms: 200 },
      ]).finally(() => clearInterval(lingering));
      expect([receipts.slice(2), reason]).toEqual([
        ['done', 'done', 'failed'],
        expect.stringContaining('before the last input'),
      ]);
    }),
  );

  test(
    'do not call gone what a pop-up hides',
    onPhone(list, async ({ run }) => {
      const hidden = await run([launch, { tap: 'Rate' }, { expect_gone: 'Item', timeout_ms: 200 }]);
      expect([hidden.verdict, hidden.reason]).toEqual([
        'failed',
        expect.stringContaining('a dialog hides the page'),
      ]);
      const meant = await run([launch, { tap: 'Rate' }, { expect: 'Rate us', expect_gone: 'Never' }]);
      expect(meant.verdict).toBe('passed');
    }),
  );
});

describe('waits', () => {
  const loading = page(
    [
      text('Results'),
      text('Loading', { if: 'busy' }),
      button('Go', { set: { busy: true }, do: [{ after_ms: 600, set: { busy: false } }] }),
    ],
    { vars: { busy: false } },
  );

  test(
    'end after one read if the condition already holds',
    onPhone(loading, async ({ run, phone }) => {
      await run([launch]);
      const reads = () =>
        phone.commands.filter((command) => JSON.stringify(command).includes('/source')).length;
      const before = reads();
      expect((await run([{ wait: { for: 'Results' } }])).verdict).toBe('passed');
      expect(reads() - before).toBe(1);
    }),
  );

  test(
    'combine their conditions',
    onPhone(loading, async ({ run, phone }) => {
      const { verdict } = await run([
        launch,
        { tap: 'Go' },
        { wait: { for: 'Results', gone: 'Loading', stable_ms: 100 } },
      ]);
      expect([verdict, phone.state(APP).busy]).toEqual(['passed', false]);
    }),
  );

  test(
    'note a screen that never settles, and go on',
    onPhone(page([{ type: 'clock', every_ms: 100 }, text('Live')]), async ({ run }) => {
      const { verdict, records } = await run([
        launch,
        { wait_idle: 5000, timeout_ms: 400 },
        { expect: 'Live' },
      ]);
      expect([verdict, records[1]?.notes]).toEqual(['passed', ['The screen never came to rest']]);
    }),
  );

  test(
    'are blocked by a screen that cannot be read',
    onPhone(loading, async ({ run, phone }) => {
      phone.inject({ kind: 'empty-tree', count: 1000 });
      const { verdict, reason } = await run([{ wait_idle: 100 }], { limits: { observation_ms: 1000 } });
      expect([verdict, reason]).toEqual(['blocked', expect.stringContaining('could not be read')]);
    }),
  );
});

test(
  'a progress bar has no value for the shell driver either, so it is not taken to have left one',
  onPhone(
    page([text('Uploading'), { type: 'progress', id: 'upload' }]),
    async ({ run }) => {
      const { verdict } = await run([launch, { expect: { id: 'upload' } }]);
      expect(verdict).toBe('passed');
      expect((await run([{ expect_gone: { id: 'upload', value: 0 } }])).verdict).toBe('blocked');
    },
    'shell',
  ),
);
