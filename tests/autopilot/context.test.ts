import { describe, expect, test } from '@jest/globals';
import { onDeck } from '../support/flight-deck.ts';
import { allText, call } from '../support/literal-model.ts';
import { APP, button, field, launch, page, text } from '../support/workbench.ts';

describe('the context', () => {
  const lines = Array.from({ length: 8 }, (_, at) =>
    text(`Line ${at} of page {{n}}, which has a good many words in it`),
  );
  const book = page([button('Next', { set: { n: '{{n + 1}}' } }), text('Page {{n}}'), ...lines], {
    vars: { n: 0 },
  });
  const reading = (pages: number) => [
    launch,
    { do: `${'tap "Next"; '.repeat(pages)}expect "Page ${pages}"` },
  ];

  test(
    'stays in budget through 200 steps, and nine requests in ten only append',
    onDeck({ phone: book }, async ({ fly, phone, asked, requests }) => {
      const { verdict } = await fly(reading(200), { autopilot: { max_steps: 200, context_tokens: 24_000 } });
      expect([verdict, phone.state(APP).n]).toEqual(['passed', 200]);
      expect(
        Math.max(
          ...['pilot', 'checker', 'summary'].flatMap((role) =>
            requests(role).map(({ inputTokens }) => inputTokens),
          ),
        ),
      ).toBeLessThan(24_000);
      expect(requests('pilot').some((seen) => allText(seen).includes('Summary of earlier steps'))).toBe(true);

      // By what the server received, and by our own account.
      const histories = requests('pilot').map(({ messages }) => JSON.stringify(messages).slice(0, -1));
      const appended = histories.filter(
        (history, at) => at > 0 && history.startsWith(histories[at - 1]!),
      ).length;
      expect(appended / asked.length).toBeGreaterThan(0.9);
      expect(asked.filter(({ role, append_only: only }) => role === 'pilot' && only).length).toBe(appended);
    }),
  );

  test(
    'is folded when no summary comes, and what was folded can be recalled',
    onDeck(
      {
        phone: book,
        summary: () => new Promise(() => {}),
        pilot: (_seen, turn) => (turn === 29 ? call('recall', { step: '2.2' }) : undefined),
      },
      async ({ fly, requests }) => {
        expect((await fly(reading(30), { autopilot: { context_tokens: 8000 } })).verdict).toBe('passed');
        expect(Math.max(...requests('pilot').map(({ inputTokens }) => inputTokens))).toBeLessThan(8000);
        expect(allText(requests('pilot')[29]!)).not.toContain('"Page 1"');
        expect(allText(requests('pilot')[30]!)).toContain('"Page 1"');
      },
    ),
  );

  test(
    "shrinks to a model's window that nobody stated",
    onDeck({ phone: book, server: { contextWindow: 7000 } }, async ({ fly }) => {
      expect((await fly(reading(30))).reason).toContain('Page 30 is shown');
    }),
  );
});

test(
  'secrets and personal data reach the phone, and are in no request; secrets are in no trace',
  onDeck(
    {
      phone: page(
        [
          text('Call +44 20 7946 0958'),
          text('Card 4242 4242 4242 4242'),
          text('ID 11010519491231002X'),
          text('Your code is 483920'),
          field('email'),
          field('code'),
          field('token'),
          text('Echo {{token}}'),
        ],
        { vars: { email: '', code: '', token: '' } },
      ),
      pilot: (seen, turn) => {
        if (turn !== 1) return undefined;
        const code = /<code_\d+>/.exec(allText(seen))?.[0];
        const ref = /(e\d+) field "code"/.exec(allText(seen))?.[1];
        return {
          calls: [
            { name: 'type', arguments: { why: 'the code', ref, text: code } },
            { name: 'look', arguments: { image: true } },
            { name: 'type', arguments: { why: '', ref, text: '[secret OTHER]' } },
          ],
        };
      },
    },
    async ({ fly, phone, server }) => {
      const goal = 'type "ada@example.com" in "email"; type "${secrets.TOKEN}" in "token"; expect "email"';
      const result = await fly(
        [launch, { do: goal }],
        {},
        { variables: {}, secrets: { TOKEN: 'hunter2-hunter2', OTHER: 'never-named' } },
      );
      expect([result.verdict, phone.state(APP)]).toEqual([
        'passed',
        { email: 'ada@example.com', code: '483920', token: 'hunter2-hunter2' },
      ]);
      const sent = server.requests.map(({ body }) => body.replace(/base64,[^"]+/g, '')).join();
      expect(sent).not.toMatch(/hunter2|never-named|ada@|7946|4242|19491231|483920/);
      expect(JSON.stringify(result.results.map(({ record, tree }) => [record, tree]))).not.toContain(
        'hunter2',
      );
    },
  ),
);
