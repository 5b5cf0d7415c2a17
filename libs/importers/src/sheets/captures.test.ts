import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { read, scripts } from '../../test/workbook.ts';
import { loadSheets } from '../index.ts';

const captures = process.env.TAPFARM_CAPTURES;
const bytesOf = (name: string) => readFileSync(join(captures ?? '', 'sheets', name));

(captures ? describe : describe.skip)('sheets that teams and tools wrote', () => {
  // For each case: its preconditions (!), steps (d) and checks (?).
  test.each([
    ['practitest-export.csv', 4, '!d?d?d?d? d? dd? d?d?d?d?d? !d?d?'],
    ['qase-export.csv', 2, '!d?d?d?d?d?d? !ddddd? d?d?d?d?d?d? d?d?d?d?d?d?d? d?d?'],
    ['xray-import-from-testlink.csv', 1, '!d?d?d?d?d? !d?d?d? !d?d?d?d?d?'],
    ['xray-import-from-testrail.csv', 3, '!d? !dd?d?d?d?'],
    ['zentao-from-xmind.csv', 12, '!d?d? !d?dd?d? d?d d?d?d?d? d?d? dd !d?d? !d !d? !d? !dd?d'],
    ['zentao-gbk.csv', 0, 'dd? dd? !d?d? !d?d? !d? !d?d? !d? !d? !d? !d? dd?d? dd? dd? !d?d?'],
    ['zephyr-squad-export.xlsx', 1, 'd?d? d?d?d?'],
  ])('%s', async (name, skipped, shapes) => {
    const reading = await read(bytesOf(name));
    const found = reading.cases.map((each) =>
      each.case.steps.map((step) => (step.do ? 'd' : step.precondition ? '!' : '?')).join(''),
    );
    expect({ ...reading, shapes: found.join(' ') }).toMatchObject({ problems: [], skipped, shapes });

    const { withResults, writeSheet } = await loadSheets();
    for (const file of [writeSheet(reading.cases), (await withResults(bytesOf(name), new Map())).bytes])
      expect(scripts(await read(file))).toEqual(scripts(reading));
  });

  test('cases with results and no steps are refused, or left out if asked', async () => {
    const file = bytesOf('zh-app-merged-cells.xlsx');
    expect((await read(file)).problems.map(({ column }) => column).join('')).toBe('EEEEEEE');
    const { cases, skipped, problems } = await read(file, { skip_unfinished: true });
    expect([cases.length, skipped, problems]).toEqual([27, 8, []]);
    expect(new Set(cases.map(({ folder }) => folder.charAt(0)))).toEqual(new Set('12345'));
  });

  test('headers alone are refused', async () => {
    expect((await read(bytesOf('zentao-utf8.csv'))).problems).toEqual([
      { message: 'There is no case with steps below the headers' },
    ]);
  });
});
