import { describe, expect, test } from '@jest/globals';
import { APP, button, field, launch, onPhone, page, text } from '../support/workbench.ts';

const counter = page([button('Add', { set: { n: '{{n + 1}}' } }), text('Count {{n}}'), field('name')], {
  vars: { n: 0, name: '' },
});
const missing = { tap: 'Missing', timeout_ms: 0 };

describe('a block', () => {
  test(
    'has parameters of its own, and hands back what it sets',
    onPhone(counter, async ({ run, phone }) => {
      const { reason, records } = await run(
        [
          launch,
          {
            name: 'Sign',
            with: { WHO: 'inner ${WHO}' },
            steps: [{ tap: { id: 'name' }, input: '${WHO}' }, { set: { OUT: '${WHO}' } }],
          },
          { expect_equal: ['${WHO}/${OUT}', 'ann/inner ann'] },
        ],
        {},
        { variables: { WHO: 'ann' }, secrets: {} },
      );
      expect([reason, phone.state(APP).name]).toEqual(['4 steps done', 'inner ann']);
      expect(records.map(({ place, within }) => [place, within])).toEqual([
        ['1', undefined],
        ['2.1', ['Sign']],
        ['2.2', ['Sign']],
        ['3', undefined],
      ]);
    }),
  );

  test(
    'keeps a secret secret when it comes as a parameter',
    onPhone(counter, async ({ run }) => {
      const result = await run(
        [
          launch,
          {
            with: { P: '${secrets.P}' },
            steps: [{ tap: { id: 'name' }, input: '${P}' }, { read: { from: { id: 'name' }, into: 'R' } }],
          },
        ],
        {},
        { variables: {}, secrets: { P: 'open-sesame' } },
      );
      expect([result.verdict, result.results.slice(1).filter(({ jpeg }) => jpeg)]).toEqual(['passed', []]);
      expect(JSON.stringify(result)).not.toContain('sesame');
    }),
  );

  test(
    'runs only if its conditions hold, and says why not',
    onPhone(counter, async ({ run, phone }) => {
      const steps = [{ tap: 'Add' }];
      const { records } = await run([
        launch,
        { when: 'Count 0', steps },
        { when: 'Count 0', steps },
        { if: { equals: ['a', 'b'] }, steps },
        { if: { differs: ['a', 'b'] }, tap: 'Add' },
      ]);
      expect([records.map(({ receipt }) => receipt), phone.state(APP).n]).toEqual([
        ['done', 'done', 'skipped', 'skipped', 'done'],
        2,
      ]);
      expect(records[2]?.notes).toEqual(['"Count 0" is not on the screen']);
    }),
  );

  test(
    'repeats a number of times, until a condition, or to its bound',
    onPhone(counter, async ({ run, phone }) => {
      const steps = [{ tap: 'Add' }];
      const { records } = await run([
        launch,
        { repeat: 2, steps },
        { repeat: 9, until: 'Count 5', steps },
        { repeat: 2, while: 'Count', steps },
      ]);
      expect(phone.state(APP).n).toBe(7);
      expect(records.at(-1)?.notes).toEqual([expect.stringContaining('at its limit of 2 rounds')]);
    }),
  );

  test(
    'is tried again when told, and the pass says so',
    onPhone(counter, async ({ run }) => {
      const { verdict, reason } = await run([
        launch,
        { retry: 3, steps: [{ tap: 'Add' }, { expect: 'Count 3', timeout_ms: 0 }] },
      ]);
      expect([verdict, reason]).toEqual(['passed', expect.stringContaining('2 retries')]);
    }),
  );

  test(
    'is not tried again after a lost reply',
    onPhone(counter, async ({ run, phone }) => {
      phone.inject({ kind: 'lost-reply' });
      const { verdict } = await run([launch, { retry: 3, steps: [{ tap: 'Add' }, missing] }]);
      expect([verdict, phone.state(APP).n]).toEqual(['blocked', 1]);
    }),
  );

  test(
    'may be optional, but then its assertions are no pass',
    onPhone(counter, async ({ run }) => {
      const loose = await run([
        launch,
        { optional: true, steps: [missing, { tap: 'Add' }] },
        { expect: 'Count 0' },
      ]);
      const asserting = await run([launch, { optional: true, steps: [missing, { expect: 'Count 0' }] }]);
      expect([loose.verdict, loose.receipts, asserting.verdict]).toEqual([
        'passed',
        ['done', 'failed', 'not_run', 'done'],
        'inconclusive',
      ]);
    }),
  );

  test(
    'names the inner step that failed, and runs its own teardown',
    onPhone(counter, async ({ run }) => {
      const { reason, receipts } = await run([
        launch,
        { run: 'add.yaml', steps: [missing, { tap: 'Add' }], teardown: [{ tap: 'Add' }] },
        { tap: 'Add' },
      ]);
      expect(reason).toMatch(/^Step 2\.1 \(add\.yaml: tap "Missing"\)/);
      expect(receipts).toEqual(['done', 'failed', 'not_run', 'done', 'not_run']);
    }),
  );
});

describe('an interruption', () => {
  const ask = (afterwards: object) => ({
    dialogs: {
      ask: { title: 'Turn on alerts?', buttons: [{ text: 'No', on_tap: [afterwards] }, { text: 'Next' }] },
    },
  });
  const interruptions = [{ when: 'alerts', steps: [{ tap: 'No' }] }];
  const pages = {
    second: { body: [text('Second'), button('Next', { go: 'end' })] },
    end: { body: [text('End')] },
  };

  test(
    "is dealt with in the open, and neither its look-alike button nor the old page's is tapped",
    onPhone(
      page([text('First'), button('Next', { dialog: 'ask' })], ask({ after_ms: 500, go: 'second' }), pages),
      async ({ run, taps }) => {
        const { verdict, records } = await run(
          [launch, { tap: 'Next' }, { tap: 'Next' }, { expect: 'End' }],
          { interruptions },
        );
        expect([verdict, taps()]).toEqual(['passed', ['main:Next', 'ask:No', 'second:Next']]);
        expect(records[2]).toMatchObject({ summary: 'tap "No"', within: ['interruption "alerts"'] });
      },
    ),
  );

  test(
    'that keeps coming back fails the task, even at an optional step',
    onPhone(
      page([text('First')], { ...ask({ dialog: 'ask' }), on_start: [{ dialog: 'ask' }] }),
      async ({ run }) => {
        const { verdict, reason } = await run([launch, { wait_for: 'First', optional: true }], {
          interruptions,
        });
        expect([verdict, reason]).toEqual(['failed', expect.stringContaining('dealt with 10 times')]);
      },
    ),
  );
});
