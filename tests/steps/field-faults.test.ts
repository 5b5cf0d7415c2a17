import { describe, expect, test } from '@jest/globals';
import { runTrials } from '../../tools/bench/faults/trial.ts';
import { APP, button, field, launch, onPhone, page, text } from '../support/workbench.ts';

// Faults that users of other tools have met. Each stands for its kind.

describe('typing', () => {
  const form = (more: object) => page([field('a', more)], { vars: { a: '' } });

  test.each([
    [
      'takes any Unicode into a field that refuses set-text',
      { set_text: 'refuse' },
      'Wünderbar 你好 🎉',
      'server',
    ],
    [
      'goes another way when a field keeps only five letters',
      { set_text: 5 },
      'first.last+tag@example.com',
      'server',
    ],
    ['goes key by key when a burst swaps letters', { burst: 'swap' }, 'France', 'shell'],
    ['goes key by key when a burst drops letters', { burst: 'drop', set_text: 'refuse' }, 'France', 'server'],
    ['does not press Enter for a text that ends in a backslash and n', {}, String.raw`C:\n`, 'server'],
    ['keeps shell syntax as text', {}, `$(id) 'a' "b" 100%s; #`, 'shell'],
  ] as const)('%s', (_name, more, input, driver) =>
    onPhone(
      form(more),
      async ({ run, phone }) => {
        const { verdict } = await run([launch, { tap: { id: 'a' }, input }]);
        expect([verdict, phone.state(APP).a]).toEqual(['passed', input]);
      },
      driver,
    )(),
  );

  test(
    'does not send a code twice to a field that submits and clears itself',
    onPhone(
      page([field('a', { submit_at: 4, on_submit: [{ set: { sent: '{{sent + 1}}' } }] })], {
        vars: { a: '', sent: 0 },
      }),
      async ({ run, phone }) => {
        await run([launch, { tap: { id: 'a' }, input: '1234', timeout_ms: 1500 }]);
        expect(phone.state(APP).sent).toBe(1);
      },
    ),
  );
});

describe('hiding the keyboard', () => {
  const form = page(
    [button('Open', { go: 'form' })],
    { vars: { a: '' }, keyboard_delay_ms: 500 },
    { form: { keyboard: 'cover', body: [field('a')], footer: [button('Send')] } },
  );

  test(
    'sends no Back when there is none',
    onPhone(form, async ({ run, phone }) => {
      await run([launch, { tap: 'Open' }, { hide_keyboard: true }]);
      expect([phone.screen.name, phone.inputs.length]).toEqual(['form', 1]);
    }),
  );

  test(
    'waits for one that is on its way',
    onPhone(form, async ({ run, taps }) => {
      const { verdict } = await run([
        launch,
        { tap: 'Open' },
        { tap: { id: 'a' }, hide_keyboard: true },
        { tap: 'Send' },
      ]);
      expect([verdict, taps().at(-1)]).toEqual(['passed', 'form:Send']);
    }),
  );
});

describe('seeing', () => {
  const paragraphs = Array.from({ length: 60 }, (_, at) => text(`Paragraph ${at}`));
  const web = page([{ type: 'webview', children: [...paragraphs, button('Accept')] }]);

  test(
    "does not count what is far below a WebView's fold",
    onPhone(web, async ({ run, taps }) => {
      expect((await run([launch, { expect: 'Accept', timeout_ms: 0 }])).verdict).toBe('failed');
      await run([launch, { scroll_to: 'Accept', tap: 'Accept' }]);
      expect(taps()).toEqual(['main:Accept']);
    }),
  );

  test(
    'tells a tap that was sent from one that worked, on a merged node',
    onPhone(
      page(
        [
          {
            type: 'merged',
            children: [
              button('Back', {}, { enabled: 'false', width: 250 }),
              button('Continue', { go: 'next' }),
            ],
          },
        ],
        {},
        { next: { body: [text('Arrived')] } },
      ),
      async ({ run }) => {
        const { verdict, reason } = await run([
          launch,
          { tap: 'Continue' },
          { expect: 'Arrived', timeout_ms: 300 },
        ]);
        expect([verdict, reason]).toEqual([
          'failed',
          expect.stringContaining('The tap before this had no visible effect'),
        ]);
      },
    ),
  );

  const two = page(
    [text('Error'), text('Details'), button('Go', { go: 'next' })],
    {},
    { next: { body: [text('Arrived')] } },
  );

  test(
    'checks a stuck tree afresh before it calls a miss',
    onPhone(two, async ({ run, phone }) => {
      await run([launch]);
      phone.inject({ kind: 'stuck-tree' });
      const { verdict, records } = await run([{ tap: 'Go' }, { expect: 'Arrived', timeout_ms: 300 }]);
      expect([verdict, records[1]?.notes]).toEqual(['passed', [expect.stringContaining('gone stale')]]);
    }),
  );

  test(
    "does not take the launcher's nodes for the app's",
    onPhone(two, async ({ run, phone }) => {
      await run([launch]);
      phone.inject({ kind: 'wrong-app-tree', count: 6 });
      expect((await run([{ expect_gone: 'Error', timeout_ms: 100 }])).verdict).toBe('failed');
      phone.inject({ kind: 'wrong-app-tree', count: 1000 });
      const { verdict, reason } = await run([{ expect_gone: 'Error' }], { limits: { observation_ms: 1000 } });
      expect([verdict, reason]).toEqual(['blocked', expect.stringContaining(`while ${APP} has the focus`)]);
    }),
  );

  test(
    'does not call gone what half a tree lacks',
    onPhone(two, async ({ run, phone }) => {
      phone.inject({ kind: 'half-tree', after: 1, count: 3, share: 0.7 });
      expect((await run([launch, { expect_gone: 'Go', timeout_ms: 0 }])).verdict).toBe('failed');
    }),
  );
});

test('courses full of traps give no wrong tap, no repeated tap and no false pass', async () => {
  const trials = await runTrials([1, 2, 3, 4, 5, 6, 7, 215, 1148], 4);
  expect(
    trials.filter(({ finding }) => finding).map(({ seed, finding, reason }) => [seed, finding, reason]),
  ).toEqual([]);
  expect(trials.some(({ verdict }) => verdict === 'passed')).toBe(true);
});
