import { describe, expect, test } from '@jest/globals';
import { onDeck } from '../support/flight-deck.ts';
import { allText, call, refOf } from '../support/literal-model.ts';
import { app, button, field, launch, page, text } from '../support/workbench.ts';

const done = call('finish', { outcome: 'done', reason: '' });
const pro = { autopilot: { mode: 'pro' } } as const;
const says = (verdict: string, quote: string) =>
  call('verdict', { verdict, reason: 'So I say', citations: [{ step: '2', quote }] });
const plan = (title: string, checkpoint: string | null = null) =>
  call('plan', { stages: [{ id: 'a', title, checkpoint }], updates: null });
const mark = (status: string) =>
  call('plan', { stages: null, updates: [{ id: 'a', status, evidence: 'Home' }] });

describe('no pass rests on', () => {
  test(
    'text that the pilot has typed itself',
    onDeck(
      {
        phone: page([field('Note')], { vars: { Note: '' } }),
        pilot: (seen, turn) =>
          turn === 0
            ? call('type', { why: '', ref: refOf(seen, 'Note'), text: 'Order placed for bob@example.com' })
            : done,
        checker: () => says('passed', 'Order placed'),
      },
      async ({ fly }) => {
        expect(await fly([launch, { do: 'pay' }])).toMatchObject({
          verdict: 'inconclusive',
          reason: expect.stringContaining('only what the test itself wrote'),
        });
      },
    ),
  );

  test(
    "a toast from before the last input, though that input's own counts",
    onDeck(
      { phone: page([text('Home'), button('Save', { toast: 'Saved' }), button('Broken', {})]) },
      async ({ fly }) => {
        const saved = await fly([launch, { tap: 'Save' }, { expect: 'Home' }, { check: 'expect "Saved"' }]);
        const broken = await fly([launch, { do: 'tap "Broken"; expect "Saved"' }]);
        const later = await fly([
          launch,
          { tap: 'Save' },
          { expect: 'Home' },
          { tap: 'Broken', check: 'expect "Saved"' },
        ]);
        expect([saved.verdict, broken.verdict, later.verdict]).toEqual(['passed', 'failed', 'failed']);
      },
    ),
  );

  test.each([
    ['Balance -€39.00', 'Balance €39.00'],
    ['Balance €39.00', 'Balance $39.00'],
    ['Payment ✗', 'Payment ✓'],
  ])('%s quoted as %s', (shown, quote) =>
    onDeck({ phone: page([text(shown)]), checker: () => says('passed', quote) }, async ({ fly }) => {
      expect((await fly([launch, { check: 'it is paid' }])).verdict).toBe('inconclusive');
    })(),
  );

  test(
    'a plan that drops a failed checkpoint',
    onDeck(
      {
        phone: page([text('Home')]),
        pilot: (_seen, turn) => [plan('Pay', 'expect "Receipt"'), mark('done'), mark('blocked'), done][turn],
      },
      async ({ fly }) => {
        expect(await fly([launch, { do: 'expect "Home"' }], pro)).toMatchObject({
          verdict: 'inconclusive',
          reason: expect.stringContaining('Receipt is not shown'),
        });
      },
    ),
  );

  test(
    'asking the checker again about the same evidence',
    onDeck(
      {
        phone: page([text('Home'), button('Pay', {})]),
        pilot: (seen, turn) =>
          [
            plan('Pay'),
            call('tap', { why: '', ref: refOf(seen, 'Pay') }),
            plan('Again'),
            call('wait', { why: '', text: 'Home' }),
          ][turn] ?? plan(`Try ${turn}`),
        checker: (_seen, turn) => says(turn === 0 ? 'failed' : 'passed', 'Home'),
      },
      async ({ fly, requests }) => {
        const { verdict } = await fly([launch, { do: 'pay' }], pro);
        expect([verdict, requests('checker').length]).toEqual(['blocked', 1]);
      },
    ),
  );
});

test(
  'a checkpoint that was tried too early neither spoils the pass nor has the work done twice',
  onDeck(
    {
      phone: page([text('Home'), button('Pay', { go: 'done' })], {}, { done: { body: [text('Receipt')] } }),
      pilot: (seen, turn) =>
        [
          plan('Pay', 'expect "Receipt"'),
          mark('done'),
          call('tap', { why: '', ref: refOf(seen, 'Pay') }),
          plan('Pay again'),
        ][turn],
    },
    async ({ fly, taps }) => {
      const { verdict } = await fly([launch, { do: 'tap "Pay"; expect "Receipt"' }], pro);
      expect([verdict, taps()]).toEqual(['passed', ['main:Pay']]);
    },
  ),
);

describe('personal data stays from the model', () => {
  test(
    'when a step reads it, and only a neighbour or another line says what it is',
    onDeck(
      {
        phone: page([text('Verification code'), text('4829', { id: 'otp' })]),
        pilot: (_seen, turn) =>
          turn === 0 ? call('file', { why: '', action: 'read', path: '/sdcard/a.txt' }) : done,
      },
      async ({ fly, run, server }) => {
        await run([{ write_file: { to: '/sdcard/a.txt', text: 'Phone:\n5551234\nada@example.com' } }]);
        const read = { ...launch, read: { from: { id: 'otp' }, into: 'CODE' } };
        const { verdict } = await fly([read, { do: 'read /sdcard/a.txt; expect "Verification code"' }]);
        const sent = server.requests.map(allText).join('\n');
        expect([verdict, sent]).toEqual(['passed', expect.stringContaining('output "<phone_1>"')]);
        expect(sent).not.toMatch(/\b4829\b|5551234|ada@/);
      },
    ),
  );

  test(
    "when a step's name is cut in the middle of it",
    onDeck(
      {
        phone: page([button(`${'Send it on to '.repeat(5)}lovelace@example.com`, {})]),
        pilot: (seen, turn) =>
          turn === 0 ? call('tap', { why: '', ref: /(e\d+) button/.exec(allText(seen))?.[1] }) : done,
      },
      async ({ fly, server, taps }) => {
        await fly([launch, { do: 'send it' }]);
        expect(taps()).toHaveLength(1);
        expect(server.requests.map(allText).join('\n')).not.toContain('lovel');
      },
    ),
  );
});

const diary = app({ main: { body: [button('Delete all', {})] } }, { package: 'com.other', label: 'Diary' });
test(
  "a step of several inputs stops where it leaves the task's apps",
  onDeck(
    {
      phone: { apps: [diary] },
      pilot: (seen, turn) =>
        turn === 0
          ? call('tap_in_panel', { why: '', opener: refOf(seen, 'Diary'), label: 'Delete all' })
          : done,
    },
    async ({ fly, taps }) => {
      const { records } = await fly([{ do: 'look around' }], {
        autopilot: { apps: ['com.android.launcher3'] },
      });
      expect([taps(), records[0]?.error]).toEqual([['home:Diary'], expect.stringContaining('may use only')]);
    },
  ),
);
