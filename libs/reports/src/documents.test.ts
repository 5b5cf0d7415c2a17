import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { parse } from 'csv-parse/sync';
import { type Trace, totalsOf } from '#contracts';
import {
  attempt,
  type Blobs,
  item,
  ofBatch,
  ofTask,
  READ_AT,
  screen,
  step,
  trace,
  written,
} from '../test/fixtures.ts';
import { countsOf, picturesIn, sheetsOf, textOf, unzip } from '../test/readers.ts';

const WITH_STEPS = ['docx', 'xlsx', 'html', 'junit', 'zip'] as const;
const FORMATS = [...WITH_STEPS, 'markdown'] as const;

const miss = (number: number, place: number): Trace =>
  trace(number, [step(0), step(1, { receipt: 'failed', error: 'It is not on the screen' })], {
    verdict: 'failed',
    reason: `Step ${place} (expect "Paid"): Waited ${place} s for "Paid", but it is not on the screen.`,
  });

const eventful = trace(1, [], {
  healed: true,
  reason: 'Checked by hand',
  review: { by: 'mei', at: READ_AT, earlier_verdict: 'inconclusive', earlier_reason: 'The total was hidden' },
  attempts: [
    attempt([step(0)], { verdict: 'blocked', reason: 'The host was lost' }),
    attempt(
      [
        step(0, {
          heal: {
            by: 'relocation',
            reason: 'Same id',
            change: { old: { name: 'Buy', tap: 'Pay' }, new: [{ name: 'Buy', tap: 'Pay now' }] },
          },
        }),
        step(1, { replayed: true, unreviewed: true }),
        step(2, { receipt: 'skipped', summary: 'tap "Not now"' }),
        step(3, { notes: ['Sent, unverified: a password cannot be read back'] }),
        step(4, { why: 'The cart holds the total' }),
        step(5, {
          judgement: {
            verdict: 'inconclusive',
            reason: 'A banner covers it',
            citations: [{ step: '5', quote: 'Subtotal 78' }],
          },
        }),
      ],
      { number: 2, verdict: 'inconclusive', reason: 'The total was hidden' },
    ),
  ],
});

describe.each(WITH_STEPS)('%s', (format) => {
  test("tells a task's whole story", async () => {
    const text = await textOf(format, (await written(ofTask(eventful), format)).bytes);
    const told = [
      'Checked by hand',
      "By mei at 2027-03-01 03:00:00 UTC. The run's own verdict was Inconclusive: The total was hidden",
      'Old step: tap "Pay"',
      'New step: tap "Pay now"',
      'Replayed',
      'Unreviewed steps',
      'Step 3 · tap "Not now"',
      'a password cannot be read back',
      "Model's reasoning: The cart holds the total",
      'Checker: Inconclusive · A banner covers it',
      '“Subtotal 78” (Step 5)',
      'The host was lost',
    ];
    expect(told.filter((words) => !text.includes(words))).toEqual([]);
  });

  test("speaks Chinese, in the reader's time zone", async () => {
    const { name, bytes } = await written(ofTask(eventful), format, {
      language: 'zh',
      time_zone: 'Asia/Shanghai',
    });
    const text = await textOf(format, bytes);
    expect(name).toMatch(/^任务 1 - TC-1 Case 1\.\w+$/);
    expect(text).toContain('mei 于 2027-03-01 11:00:00 UTC+8 复验。原判为无法判定');
    expect(text).not.toMatch(/Passed|Healed|Attempt|Checker/);
  });
});

describe.each(FORMATS)('%s', (format) => {
  test('takes its totals from one set of results: 20 cases, with retries and several devices, add up to 20', async () => {
    const verdicts = ['passed', 'failed', 'inconclusive', 'blocked'] as const;
    const runs = Array.from({ length: 19 }, (_, at) => [
      ...(at % 3 === 0 ? [miss(100 + at, 2)] : []),
      trace(at + 1, [step(0)], { verdict: verdicts[at < 9 ? 0 : at < 14 ? 1 : at < 17 ? 2 : 3] }),
    ]);
    const items = [...runs, []].map((tasks, at) =>
      item(at + 1, tasks, {
        device: `rack/phone-${at % 4}`,
        flaky: at < 9 && tasks.length > 1,
        quarantined: at === 10,
      }),
    );
    // The batch's own totals are from another moment.
    const { bytes } = await written(ofBatch(items, runs.flat(), { totals: totalsOf([]) }), format);
    expect(await countsOf(format, bytes)).toEqual([20, 9, 5, 3, 2]);
    expect(await textOf(format, bytes)).toMatch(/Not run/);
  });

  test('in mid-run, says that it is a snapshot and shows nothing that came after its reading', async () => {
    const later = '2027-03-01T03:00:09.000Z';
    const reviewed = { by: 'mei', at: later, earlier_verdict: 'failed', earlier_reason: 'No' } as const;
    const items = [item(1, [miss(1, 2)]), item(2, [trace(2, [], { verdict: null, reason: null })])];
    const steps = [step(0), step(1, { started_at: later, receipt: 'skipped', summary: 'Too late' })];
    const now = [
      { ...miss(1, 2), verdict: 'passed' as const, review: reviewed },
      trace(2, [], { attempts: [attempt(steps, { finished_at: later, reason: 'Too late' })] }),
    ];
    const { name, bytes } = await written(ofBatch(items, now, { final: false }), format);
    const text = await textOf(format, bytes);
    expect(name).toContain('snapshot');
    expect(text).toContain('Snapshot at 2027-03-01 03:00:00 UTC');
    expect(text).not.toMatch(/Too late|Human review/);
    expect(await countsOf(format, bytes)).toEqual([2, 0, 1, 0, 0]);
  });

  test("keeps a user's text as text", async () => {
    const given = '=SUM(A1) <b>&amp; ]]> _x0041_ 中文\x1b\uFFFF';
    const task = trace(1, [step(0, { summary: given, notes: [given], receipt: 'failed', error: given })], {
      name: given,
      verdict: 'failed',
      reason: given,
      case: { name: given, steps: [], fields: { [given]: given }, tags: [given] },
    });
    const items = [item(1, [task], { case_number: given, folder: given }), item(2, [])];
    const { bytes } = await written(ofBatch(items, [task], { name: given, branch: given }), format);
    const text = await textOf(format, bytes);
    const whole = text.split('=SUM(A1) <b>&amp; ]]> _x0041_ 中文\uFFFD\uFFFD').length;
    expect(whole).toBeGreaterThan(3);
    expect(text.split('=SUM(A1) <').length).toBe(whole);
    expect(text).not.toMatch(/A1\) [^<_]/);
  });
});

test('like failures are one group, ahead of the passes', async () => {
  const tasks = [
    trace(1, []),
    miss(2, 3),
    trace(3, [], { verdict: 'blocked', reason: 'No device' }),
    miss(4, 9),
  ];
  const source = ofBatch(
    tasks.map((task) => item(task.number, [task])),
    tasks,
  );
  expect(await textOf('docx', (await written(source, 'docx')).bytes)).toMatch(
    /Failures by cause .*? Failed 2 cases .*?"Paid".*? TC-2 Case 2 TC-4 Case 4 Blocked 1 case No device .* All results/,
  );
});

test('Excel has no formula, and numbers that can be added up', async () => {
  const task = trace(1, [step(0, { summary: '=1+1' })], { name: '@x' });
  const { bytes } = await written(ofBatch([item(1, [task], { case_number: '007' })], [task]), 'xlsx');
  const [, row] = (await sheetsOf(bytes))['All results']!;
  expect(row).toEqual([
    '007',
    '@x',
    'Shop',
    'Passed',
    undefined,
    'All steps done',
    'rack/emulator-5554',
    5,
    1,
  ]);
  const { names, text } = unzip(bytes);
  expect(names.filter((name) => /sheet\d+\.xml$/.test(name) && /<f[ >]/.test(text(name)))).toEqual([]);
});

describe('screenshots', () => {
  const pictured = (count: number, urlOf: (at: number) => string) =>
    Array.from({ length: count }, (_, at) => step(at, { screenshot_url: urlOf(at) }));
  const screens: Blobs = new Map();
  beforeAll(async () => {
    for (let at = 0; at < 171; at++) screens.set(String(at), await screen(at));
  });

  test.each(['html', 'docx', 'xlsx'] as const)(
    'are in %s once each, and one that is lost is said to be',
    async (format) => {
      const blobs: Blobs = new Map([
        ['0', await screen(0)],
        ['1', await screen(1)],
        ['2', Buffer.from('no image')],
      ]);
      const { bytes } = await written(
        ofTask(
          trace(
            1,
            pictured(40, (at) => String(at < 38 ? at % 2 : at - 36)),
          ),
          blobs,
        ),
        format,
      );
      expect(picturesIn(format, bytes)).toBe(2);
      expect((await textOf(format, bytes)).match(/Missing from the store/g)).toHaveLength(2);
    },
  );

  test.each([
    ['html', 21],
    ['docx', 9],
    ['xlsx', 9],
  ] as const)(
    'of a 171-step task keep %s under %i MiB, with every step, and what was left out is counted',
    async (format, most) => {
      const steps = pictured(171, String);
      steps[3] = { ...steps[3]!, receipt: 'failed' };
      const source = ofTask(trace(1, steps, { verdict: 'failed' }), screens);
      const opened: unknown[] = [];
      const { bytes } = await written(
        { ...source, open: (each) => (opened.push(each), source.open(each)) },
        format,
      );
      const text = await textOf(format, bytes);
      expect(bytes.length).toBeLessThan(most << 20);
      expect(opened[0]).toMatchObject({ url: '3' });
      expect(text.match(/tap "Button \d+"/g)).toHaveLength(171);
      expect(text).toContain(`Not shown: ${171 - picturesIn(format, bytes)} screenshots. The ZIP export`);
    },
  );

  test('of a 1,000-case batch go to its failures first, and every case keeps its row', async () => {
    const jpeg = await screen(0);
    const tasks = Array.from({ length: 1000 }, (_, at) =>
      trace(
        at + 1,
        pictured(3, (place) => `${at}-${place}`),
        { verdict: at >= 950 ? 'failed' : 'passed' },
      ),
    );
    const source = ofBatch(
      tasks.map((task) => item(task.number, [task])),
      tasks,
    );
    const { bytes } = await written(
      { ...source, open: () => Promise.resolve(Readable.from([jpeg])) },
      'html',
    );
    const cases = String(bytes).split('<details class=').slice(1);
    expect(bytes.length).toBeLessThan(25 << 20);
    expect(cases).toHaveLength(1000);
    expect(cases.slice(950).filter((each) => !each.includes('class="shot'))).toEqual([]);
  });
});

describe('a ZIP', () => {
  const file = (name: string, sha256: string) => ({ name, sha256, size: 1 });
  const steps = [
    step(0, { screenshot_url: 'shot', tree_url: 'tree', summary: '=cmd()' }),
    step(1, { screenshot_url: 'shot', files: [file('a/Out.txt', 'one'), file('a/out.txt', 'two')] }),
    step(2, { screenshot_url: 'lost' }),
  ];
  const task = trace(1, [], { attempts: [attempt(steps, { logcat_url: 'log', video_url: 'video' })] });
  const blobs: Blobs = new Map(
    ['shot', 'tree', 'one', 'two', 'attempt-1 logcat', 'attempt-1 video'].map((key) => [
      key,
      Buffer.from(key),
    ]),
  );

  test('has a folder for each case number, whose index lists each file with its hash', async () => {
    const numbers = ['TC-1', 'tc-1', '../TC:2', 'CON', 'report.html'];
    const items = numbers.map((number, at) => item(at + 1, [task], { case_number: number }));
    const { names, files, text } = unzip((await written(ofBatch(items, [task], {}, blobs), 'zip')).bytes);
    expect([...new Set(names.map((name) => name.split('/')[0]))]).toEqual([
      'TC-1',
      'tc-1 (2)',
      '___TC_2',
      '_CON',
      'report (2).html',
      'report.html',
      'junit.xml',
      'summary.md',
    ]);
    const index = parse<Record<string, string>>(text('TC-1/evidence.csv'), { columns: true, bom: true });
    expect(index.map(({ File, Step, Note }) => [File, Step, Note].join('|'))).toEqual([
      'task-1.json||',
      'attempt-1/screenshots/001.jpg|1|',
      'attempt-1/trees/001.xml.txt|1|',
      'attempt-1/screenshots/001.jpg|2|',
      'attempt-1/files/a_Out.txt|2|a/Out.txt',
      'attempt-1/files/a_out (2).txt|2|a/out.txt',
      '|3|Missing from the store',
      'attempt-1/logcat.txt||',
      'attempt-1/video.webm||',
    ]);
    expect(index[1]?.Action).toBe("'=cmd()");
    for (const row of index.filter(({ File }) => File))
      expect(createHash('sha256').update(files[`TC-1/${row.File}`]!).digest('hex')).toBe(row['SHA-256']);
  });

  test('streams a long file whole', async () => {
    const chunks = Array.from({ length: 40 }, (_, at) => Buffer.alloc(100_000, at));
    const source = ofTask(
      task,
      new Map([...blobs, ['attempt-1 video', () => Readable.from(chunks, { objectMode: false })]]),
    );
    const { files, text } = unzip((await written(source, 'zip')).bytes);
    expect(Buffer.concat(chunks).equals(files['TC-1/attempt-1/video.webm']!)).toBe(true);
    expect(text('TC-1/evidence.csv')).toContain(
      `4000000,"${createHash('sha256').update(Buffer.concat(chunks)).digest('hex')}"`,
    );
  });

  test.each([
    ['zip', 1],
    ['zip', 50],
    ['html', 1],
  ] as const)(
    'and %s fail, and do not hang, if the store breaks off after %i chunks',
    async (format, count) => {
      const broken = function* () {
        for (let at = 0; at < count; at++) yield Buffer.alloc(100_000);
        throw new Error('The store broke off');
      };
      const source = ofTask(task, new Map([...blobs, ['shot', () => Readable.from(broken())]]));
      await expect(written(source, format)).rejects.toThrow('The store broke off');
    },
  );

  test.each(['zip', 'docx'] as const)('and %s stop when they are told to', async (format) => {
    const stop = new AbortController();
    const source = ofTask(
      task,
      new Map([...blobs, ['shot', () => (stop.abort(), Readable.from([Buffer.from('a')]))]]),
    );
    await expect(written(source, format, { signal: stop.signal })).rejects.toMatchObject({
      name: 'AbortError',
    });
  });
});
