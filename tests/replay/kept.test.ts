import { describe, expect, test } from '@jest/globals';
import { approved, Case, needsModel, type Step, withKept } from '#contracts';
import { call, lastExhibit, refOf } from '../support/literal-model.ts';
import { replayOn } from '../support/releases.ts';
import { APP, app, button, field, launch, text } from '../support/workbench.ts';

function notes({ saves = true, popUp = false, said = 'Saved: {{note}}' } = {}) {
  return app(
    {
      list: {
        title: 'Notes',
        on_enter: popUp ? [{ if: '!asked', set: { asked: true }, dialog: 'rate' }] : [],
        body: [
          text('Your code is 4711'),
          button('New note', { go: 'edit' }),
          button('About', { go: 'about' }),
        ],
      },
      about: { title: 'About', body: [text('Made for testing'), button('Back', { back: true })] },
      edit: { title: 'Editor', body: [field('note'), button('Keep it', saves ? { go: 'saved' } : {})] },
      saved: { title: 'Finished', body: [text(said), text('It is safe now'), text('Receipt 8152')] },
    },
    {
      vars: { note: '', asked: false },
      dialogs: { rate: { title: 'Enjoying the app?', buttons: [{ text: 'Not now' }] } },
    },
  );
}

const writing = (note: string) =>
  `tap "New note"; type "${note}" in "note"; tap "Keep it"; expect "Saved: ${note}"`;
const caseOf = (...steps: Step[]): Case => ({ name: 'Notes', app: APP, steps: [launch, ...steps] });
const valuesOf = (variables: Record<string, string>, secrets = {}) => ({ values: { variables, secrets } });

const cite = (quote: string) => (seen: Parameters<typeof lastExhibit>[0]) =>
  call('verdict', {
    reason: 'So',
    citations: [{ step: lastExhibit(seen).step, quote }],
    verdict: 'passed',
  });

/** The case after its first run, as it would be stored. */
async function learnt(source: Case, options: Parameters<typeof replayOn>[2] = {}, release = notes()) {
  const first = await replayOn(release, source, { withModel: true, ...options });
  expect(first).toMatchObject({ verdict: 'passed' });
  const kept = first.learned?.map((each) => each.kept) ?? [];
  return { first, kept, source: Case.parse(JSON.parse(JSON.stringify(withKept(source, kept)))) };
}

describe('the steps of a passed do', () => {
  test('run again with no model, on another display, and show as unreviewed', async () => {
    const { source, kept } = await learnt(caseOf({ do: writing('milk') }));
    expect(kept).toMatchObject([
      { reviewed: false, recorded: { resolution: '1080x2400' }, postcondition: [{ expect: 'Saved: milk' }] },
    ]);
    expect(needsModel(source)).toBe(false);
    const run = await replayOn(notes(), source, {
      withModel: true,
      phone: { width: 720, height: 1280, density: 320 },
    });
    expect(run).toMatchObject({ verdict: 'passed', asked: 0, state: { note: 'milk' } });
    expect(run.records.at(-1)).toMatchObject({ place: '2', replayed: true, unreviewed: true });
  });

  test('keep a variable as a variable, and a secret by its name', async () => {
    const { source } = await learnt(caseOf({ do: writing('${NOTE}') }), valuesOf({ NOTE: 'milk' }));
    expect(await replayOn(notes(), source, valuesOf({ NOTE: 'bread' }))).toMatchObject({
      verdict: 'passed',
      state: { note: 'bread' },
    });

    const words = 'tap "New note"; type "${secrets.PIN}" in "note"; tap "Keep it"; expect "It is safe now"';
    const secret = await learnt(caseOf({ do: words }), valuesOf({}, { PIN: 'Quillfeather' }));
    expect(JSON.stringify(secret.kept)).not.toMatch(/quillfeather/i);
    expect(await replayOn(notes(), secret.source, valuesOf({}, { PIN: 'other' }))).toMatchObject({
      verdict: 'passed',
      state: { note: 'other' },
    });
  });

  test('hold only for the value of a variable that no input followed', async () => {
    const { source, kept } = await learnt(
      caseOf({ do: `${writing('milk')} for \${WHO}` }),
      valuesOf({ WHO: 'Monday' }),
    );
    expect(kept).toMatchObject([{ given: { WHO: 'Monday' } }]);
    expect(
      (await replayOn(notes(), source, { withModel: true, ...valuesOf({ WHO: 'Friday' }) })).asked,
    ).toBeGreaterThan(0);
  });

  test('fail on a bug, without asking a model that would pass anything', async () => {
    const { source } = await learnt(caseOf({ do: writing('milk') }));
    const wrong = await replayOn(notes({ said: 'Saved: nothing' }), source, { withModel: true });
    expect(wrong).toMatchObject({ verdict: 'failed', asked: 0 });
    const dead = await replayOn(notes({ saves: false }), source, { withModel: true });
    expect(dead).toMatchObject({
      verdict: 'failed',
      asked: 0,
      reason: expect.stringContaining('kept step 2.3 (tap "Keep it")'),
    });
  });

  test('are dropped when the words change, and can be held back until approved', async () => {
    const { source } = await learnt(caseOf({ do: writing('milk') }));
    const reworded = { ...source, steps: [launch, { ...source.steps[1], do: writing('tea') }] };
    expect(await replayOn(notes(), reworded, { withModel: true })).toMatchObject({
      verdict: 'passed',
      state: { note: 'tea' },
    });

    const strict: Case = { ...source, replay: { kept: 'reviewed' } };
    expect(await replayOn(notes(), strict)).toMatchObject({ verdict: 'blocked', taps: [] });
    expect((await replayOn(notes(), approved(strict))).verdict).toBe('passed');
  });

  test('keep the answer to a pop-up as a handler, and pass where it does not come', async () => {
    const pilot = (seen: Parameters<typeof refOf>[0], turn: number) =>
      turn === 0
        ? call('tap', {
            why: 'A pop-up',
            ref: refOf(seen, 'Not now'),
            x: null,
            y: null,
            how: null,
            times: null,
          })
        : undefined;
    // The stand-in counts steps, so its words have a place for that one.
    const { source, kept } = await learnt(
      caseOf({ do: `skip; ${writing('milk')}` }),
      { pilot },
      notes({ popUp: true }),
    );
    expect(kept[0]?.interruptions).toMatchObject([
      { when: { text: 'Enjoying the app?' }, steps: [{ tap: 'Not now' }] },
    ]);
    for (const popUp of [false, true]) {
      const run = await replayOn(notes({ popUp }), source);
      expect([run.verdict, run.healed]).toEqual(['passed', undefined]);
    }
  });

  test('keep a detour, and offer the shorter way for proof', async () => {
    const { first } = await learnt(caseOf({ do: `tap "About"; tap "Back"; ${writing('milk')}` }));
    const [{ kept, shorter } = {}] = first.learned ?? [];
    expect(kept?.steps.map(({ seen }) => seen?.target?.label)).toEqual([
      'About',
      'Back',
      'New note',
      'note',
      'Keep it',
    ]);
    expect(shorter?.steps.map(({ seen }) => seen?.target?.label)).toEqual(['New note', 'note', 'Keep it']);
  });

  test('leave a number of the day out of their postcondition', async () => {
    const words = 'tap "New note"; tap "Keep it"';
    const { kept } = await learnt(caseOf({ do: words }), { checker: cite('Receipt 8152') });
    expect(kept[0]?.postcondition).toEqual([{ expect: { matches: String.raw`Receipt [\d.,:]+` } }]);
  });

  test('hold only for a value that their postcondition repeats', async () => {
    const { kept } = await learnt(caseOf({ do: writing('${N}') }), valuesOf({ N: '2' }));
    expect(kept).toMatchObject([{ given: { N: '2' }, postcondition: [{ expect: 'Saved: 2' }] }]);
  });

  test('go back to the checker when a count that it cited is another', async () => {
    const checker = (seen: Parameters<typeof lastExhibit>[0]) => {
      const { step, lines } = lastExhibit(seen);
      const quote = lines.find((line) => line.includes('Notes kept'))!;
      return call('verdict', {
        reason: 'So',
        citations: [{ step, quote }],
        verdict: quote.includes('1') ? 'passed' : 'failed',
      });
    };
    const words = 'tap "New note"; tap "Keep it"';
    const { source } = await learnt(caseOf({ do: words }), { checker }, notes({ said: 'Notes kept: 1' }));
    expect(await replayOn(notes({ said: 'Notes kept: 1' }), source, { checker })).toMatchObject({
      verdict: 'passed',
      asked: 0,
    });
    expect(await replayOn(notes({ said: 'Notes kept: 0' }), source, { checker })).toMatchObject({
      verdict: 'failed',
      asked: 1,
    });
  });

  test('assert that what their words remove has gone', async () => {
    const list = app(
      {
        main: {
          title: 'Notes',
          body: [text('milk', { if: '!gone' }), text('bread'), button('Bin', { set: { gone: true } })],
        },
      },
      { vars: { gone: false } },
    );
    const { kept } = await learnt(caseOf({ do: 'tap "Bin" to delete milk; expect "bread"' }), {}, list);
    expect(kept[0]?.postcondition).toContainEqual({ expect_gone: 'milk' });
  });

  test('leave it to the checker where nothing that it cited is new', async () => {
    const { source, kept } = await learnt(caseOf({ do: 'tap "About"; tap "Back"; expect "New note"' }));
    expect(kept[0]?.postcondition).toBeUndefined();
    expect(await replayOn(notes(), source, { withModel: true })).toMatchObject({
      verdict: 'passed',
      asked: 1,
    });
  });
});

describe('nothing is kept', () => {
  const typeCode = (seen: Parameters<typeof refOf>[0], turn: number) =>
    turn === 1
      ? call('type', { why: 'The code', ref: refOf(seen, 'note'), text: '4711', press_enter: false })
      : undefined;
  const byReading = (_: unknown, turn: number) =>
    turn === 1 ? call('finish', { outcome: 'done_by_reading', reason: 'Done' }) : undefined;

  test.each([
    [
      'a code from the screen',
      'tap "New note"; type the code; tap "Keep it"; expect "It is safe now"',
      typeCode,
      'it typed "4711"',
    ],
    [
      'words that choose by the data',
      'tap "About" of the cheapest; expect "Made for testing"',
      undefined,
      '"cheapest"',
    ],
    [
      'a choice that the model made by reading',
      'tap "About"; expect "Made for testing"',
      byReading,
      'depended on what the screen said',
    ],
  ])('of %s', async (_, words, pilot, why) => {
    const { first, kept } = await learnt(caseOf({ do: words }), { pilot });
    expect(kept).toEqual([]);
    expect(first.records.at(-1)?.notes.join()).toContain(why);
  });

  test('from an attempt that did not pass', async () => {
    const run = await replayOn(notes(), caseOf({ do: writing('milk') }, { expect: 'Other', timeout_ms: 0 }), {
      withModel: true,
    });
    expect([run.verdict, run.learned]).toEqual(['failed', undefined]);
  });
});

describe('a check', () => {
  const after = (claim: string) => caseOf({ tap: 'New note' }, { tap: 'Keep it' }, { check: claim });

  test('that only names a label becomes an assertion, which can fail', async () => {
    const { source, kept } = await learnt(
      after('the page says "Done"'),
      { checker: cite('Done') },
      notes({ said: 'Done' }),
    );
    expect(kept).toMatchObject([{ steps: [{ expect: 'Done' }] }]);
    expect((await replayOn(notes({ said: 'Done' }), source)).verdict).toBe('passed');
    expect((await replayOn(notes({ said: 'Not done' }), source)).verdict).toBe('failed');
  });

  test.each([
    '"It is safe now" is not shown',
    '"It is safe now" is shown in green',
    '"It is safe now" is shown and the receipt is right',
    'the note is safe',
    'the "It is safe now" page is displayed',
    'a message appears and "It is safe now" is shown',
  ])('stays with the checker: %s', async (claim) => {
    expect((await learnt(after(claim), { checker: cite('It is safe now') })).kept).toEqual([]);
  });
});
