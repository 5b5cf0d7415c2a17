import { describe, expect, test } from '@jest/globals';
import type { Phone } from '#simulator';
import { onDeck } from '../support/flight-deck.ts';
import { allText, call, lastExhibit } from '../support/literal-model.ts';
import type { Seen } from '../support/model-server/index.ts';
import { until } from '../support/until.ts';
import { APP, button, launch, page, text } from '../support/workbench.ts';

const shop = (onPay: object) =>
  page(
    [text('Disconnected'), { type: 'switch', text: 'Gift', bind: 'gift' }, button('Pay', onPay)],
    { vars: { gift: false } },
    { done: { body: [text('Order placed')] } },
  );
const [working, broken] = [shop({ go: 'done' }), shop({ toast: 'Declined' })];
const pay = { do: 'tap "Pay"; expect "Order placed"' };
const says = (verdict: string, ...citations: [string, string][]) =>
  call('verdict', {
    verdict,
    reason: 'So I say',
    citations: citations.map(([step, quote]) => ({ step, quote })),
  });

describe('a pilot that claims success over a broken app', () => {
  test(
    'is failed by the checker, which never hears the claim',
    onDeck({ phone: broken }, async ({ fly, requests }) => {
      const { verdict, records } = await fly([launch, pay]);
      expect([verdict, records.at(-1)?.judgement?.citations.length]).toEqual(['failed', 1]);
      expect(allText(requests('checker')[0]!)).not.toContain('All done');
    }),
  );

  test.each<[string, [string, string][]]>([
    ['nothing', []],
    ['text that is not there', [['2', 'Order placed']]],
    ['a step that does not exist', [['7', 'Pay']]],
    ["the goal's own words", [['2.1', 'tap "Pay": done']]],
    ['part of a word', [['2', 'connected']]],
    ['a state that is not so', [['2', '"Gift" on']]],
    ["only the format's words", [['2', 'button']]],
    ['only an earlier screen', [['1', 'Pay']]],
    [
      'one true thing and one false',
      [
        ['2', 'Pay'],
        ['2', 'Order placed'],
      ],
    ],
  ])('gets no pass from a checker that cites %s', (_name, citations) =>
    onDeck({ phone: broken, checker: () => says('passed', ...citations) }, async ({ fly }) => {
      expect(await fly([launch, pay])).toMatchObject({
        verdict: 'inconclusive',
        reason: expect.stringContaining('cannot be taken'),
      });
    })(),
  );
});

describe('the verdict', () => {
  test(
    "is the checker's, with its reason, its citations and the screen that it judged",
    onDeck({ phone: working }, async ({ fly }) => {
      const { verdict, reason, results } = await fly([launch, pay, { check: 'expect "Order placed"' }]);
      expect([verdict, reason]).toEqual(['passed', 'Order placed is shown (4 steps done)']);
      expect(results.at(-1)).toMatchObject({
        record: { judgement: { citations: [{ step: '3', quote: '"Order placed"' }] } },
        tree: expect.stringContaining('Order placed'),
      });
    }),
  );

  test(
    'survives one slip in a citation',
    onDeck(
      {
        phone: working,
        checker: (_seen, turn) => (turn === 0 ? says('passed', ['2', 'Ordered']) : undefined),
      },
      async ({ fly }) => {
        expect((await fly([launch, pay])).verdict).toBe('passed');
      },
    ),
  );

  test(
    'is inconclusive with the checker off, though later steps run',
    onDeck({ phone: working }, async ({ fly, requests }) => {
      const { verdict, receipts } = await fly([launch, pay, { expect: 'Order placed' }], {
        autopilot: { checker: false },
      });
      expect([verdict, receipts.at(-1), requests('checker')]).toEqual(['inconclusive', 'done', []]);
    }),
  );

  test(
    'is inconclusive when the checker runs out of time',
    onDeck({ phone: working, checker: () => new Promise(() => {}) }, async ({ fly }) => {
      expect(await fly([launch, pay], { autopilot: { check_ms: 200 } })).toMatchObject({
        verdict: 'inconclusive',
        reason: expect.stringContaining('no verdict in 200 ms'),
      });
    }),
  );

  test(
    'is inconclusive when the pilot reports a fault that the checker does not see',
    onDeck(
      {
        phone: working,
        pilot: (_seen, turn) =>
          turn === 1 ? call('finish', { outcome: 'app_failed', reason: 'It charged twice' }) : undefined,
      },
      async ({ fly }) => {
        expect(await fly([launch, pay])).toMatchObject({
          verdict: 'inconclusive',
          reason: expect.stringContaining('It charged twice'),
        });
      },
    ),
  );

  test(
    'is failed at once by a crash, whatever any model says',
    onDeck({ phone: shop({ crash: 'java.lang.Error: no' }) }, async ({ fly, requests }) => {
      expect([(await fly([launch, pay])).verdict, requests('checker')]).toEqual(['failed', []]);
    }),
  );

  test(
    'is blocked, with no further attempt, when the model refuses or stays away',
    onDeck({ phone: working, model: { retries: 1 } }, async ({ fly, server }) => {
      server.inject({ kind: 'status', status: 401 });
      expect(await fly([launch, pay])).toMatchObject({
        verdict: 'blocked',
        transient: false,
        reason: expect.stringContaining('refused'),
      });
      server.inject({ kind: 'status', status: 500, times: 2 });
      expect(await fly([launch, pay])).toMatchObject({
        verdict: 'blocked',
        transient: false,
        reason: expect.stringContaining('did not answer'),
      });
    }),
  );
});

describe('the evidence', () => {
  test(
    "holds exact steps' screens too, and the checker can recall one",
    onDeck(
      {
        phone: working,
        checker: (seen, turn) =>
          turn === 0
            ? call('recall', { step: '2' })
            : says('passed', ['2', 'Disconnected'], [lastExhibit(seen).step, 'Order placed']),
      },
      async ({ fly, requests }) => {
        expect(
          (await fly([launch, { tap: 'Pay' }, { check: 'it was offline, and still took the order' }]))
            .verdict,
        ).toBe('passed');
        expect(requests('checker')[1]?.messages.at(-1)?.text).toContain('"Disconnected"');
      },
    ),
  );

  // It follows the rule if it is given it, and can tell only by the steps' headings, since the screens are alike.
  const byTheRule = (seen: Seen) =>
    seen.instructions.includes('must stop that app') && !/^Step 2\.1, .*stop/m.test(allText(seen))
      ? says('inconclusive')
      : undefined;
  test.each([
    [true, 'passed'],
    [false, 'inconclusive'],
  ])('tells a restart from a mere launch: with restart: %s, it is %s', (restart, verdict) => {
    const pilot = (_seen: Seen, turn: number) =>
      turn === 0
        ? call('launch', { why: '', app: APP, restart })
        : call('finish', { outcome: 'done', reason: '' });
    return onDeck({ phone: working, pilot, checker: byTheRule }, async ({ fly }) => {
      expect((await fly([launch, { do: 'restart the app; expect "Pay"' }])).verdict).toBe(verdict);
    })();
  });

  const flashing = page(
    [button('Pay', { set: { n: '{{n + 1}}' } }), text('{{n == 2 ? "Saved" : "State " + n}}')],
    { vars: { n: 0 } },
  );
  test.each([
    [true, 'passed'],
    [false, 'failed'],
  ])('with frames: %s, of what flashes by while the model thinks, gives %s', (frames, verdict) => {
    let phone: Phone;
    const reads = () => phone.commands.filter(({ line }) => line.includes('/source')).length;
    /** The screen stands until a read of it has ended, if it is being read. */
    const seen = async () => {
      const before = reads();
      if (frames) await until('a whole read', () => reads() > before + 1);
    };
    const pilot = async (_seen: Seen, turn: number) => {
      if (turn !== 1) return undefined;
      await seen();
      for (const _ of ['it comes', 'it goes']) await phone.person.tap('Pay').then(seen);
      return undefined;
    };
    return onDeck({ phone: flashing, pilot }, async (deck) => {
      ({ phone } = deck);
      const run = await deck.fly([launch, { do: 'tap "Pay"; expect "Saved"' }], { autopilot: { frames } });
      expect([run.verdict, phone.state(APP).n]).toEqual([verdict, 3]);
    })();
  });
});
