import { describe, expect, test } from '@jest/globals';
import type { Trace } from '#contracts';
import { item, ofBatch, ofTask, screen, step, trace, written } from '../test/fixtures.ts';
import { picturesIn, sheetsOf, textOf } from '../test/readers.ts';

const miss = (number: number, text = 'Paid'): Trace =>
  trace(number, [step(0), step(1, { receipt: 'failed', screenshot_url: String(number) })], {
    verdict: 'failed',
    reason: `Step 2 (expect "${text}"): Waited 5 s for "${text}", but it is not on the screen.`,
  });

describe('a case that was run again', () => {
  const reportOf = async (tasks: Trace[], format: 'docx' | 'xlsx' | 'html') => {
    const shots = tasks.map(async ({ number }) => [String(number), await screen(number)] as const);
    const source = ofBatch([item(1, tasks)], tasks, {}, new Map(await Promise.all(shots)));
    const { bytes } = await written(source, format);
    return { bytes, text: await textOf(format, bytes) };
  };

  test.each(['docx', 'xlsx'] as const)(
    'has its steps and screen once in %s, and every run named',
    async (format) => {
      const { bytes, text } = await reportOf([miss(1), miss(2), miss(3)], format);
      expect(text.match(/tap "Button 1"/g)).toHaveLength(1);
      expect(text).toMatch(/Task 1 · first run.*Task 2 · retry.*Task 3 · retry/);
      expect(text).toContain('Not shown: 4 steps.');
      expect(picturesIn(format, bytes)).toBe(1);
    },
  );

  test('shows in Word the reason and the screen of a run that ended otherwise', async () => {
    const { bytes, text } = await reportOf([miss(1, 'Cart'), miss(2)], 'docx');
    expect(text).toMatch(/It ran 2 times\. Task 1 · first run · Failed .*?"Cart".*? Task 2/);
    expect(picturesIn('docx', bytes)).toBe(2);
    expect((await reportOf([miss(1), miss(2)], 'docx')).text).toContain('ended the same way each time');
  });

  test('has the steps of every run in HTML, with the earlier ones folded', async () => {
    const { bytes, text } = await reportOf([miss(1), miss(2), miss(3)], 'html');
    expect(text.match(/tap "Button 1"/g)).toHaveLength(3);
    expect(String(bytes).match(/<details class="run">/g)).toHaveLength(2);
  });
});

test.each(['docx', 'xlsx', 'html', 'junit'] as const)(
  '%s lists a step before those that it ran',
  async (format) => {
    const ended = [
      ['1'],
      ['2.1.1'],
      ['2.1'],
      ['2.2'],
      ['2'],
      ['3.1.1', 'round 1'],
      ['3.1', 'round 2'],
      ['30'],
    ];
    const steps = ended.map(([place, round], at) =>
      step(at, { place, within: round ? [round] : undefined, summary: `at(${place})` }),
    );
    const text = await textOf(format, (await written(ofTask(trace(1, steps)), format)).bytes);
    expect(text.match(/(?<=at\()[\d.]+/g)).toEqual(['1', '2', '2.1', '2.1.1', '2.2', '3.1.1', '3.1', '30']);
  },
);

describe('among the causes, quarantined cases are marked and come last', () => {
  const tasks = [
    miss(1, 'Gift'),
    miss(2),
    miss(3),
    trace(4, [], { verdict: 'blocked', reason: 'No device' }),
  ];
  const source = ofBatch(
    tasks.map((task) => item(task.number, [task], { quarantined: task.number <= 2 })),
    tasks,
  );

  test.each(['docx', 'html', 'markdown'] as const)('in %s', async (format) => {
    const [, causes = ''] = (await textOf(format, (await written(source, format)).bytes)).split(
      'Failures by cause',
    );
    expect(
      causes
        .match(/TC-\d|Quarantined/g)
        ?.slice(0, 6)
        .join(' '),
    ).toBe('TC-3 TC-2 Quarantined TC-4 TC-1 Quarantined');
  });

  test('in xlsx', async () => {
    const [, ...rows] = (await sheetsOf((await written(source, 'xlsx')).bytes))['Failures by cause']!;
    expect(rows.map((row) => [row[2], row[5]])).toEqual([
      ['TC-3', undefined],
      ['TC-2', 'Quarantined'],
      ['TC-4', undefined],
      ['TC-1', 'Quarantined'],
    ]);
  });
});
