import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { strFromU8, unzipSync } from 'fflate';
import { Case, CaseNumber, Folder, type SheetResult, type Step, wordsKey } from '#contracts';
import { csv, read, workbook } from '../../test/workbook.ts';
import { loadSheets } from '../index.ts';

const { sheetTemplate, withResults, writeSheet } = await loadSheets();
const STYLES = (['xlsx', 'csv'] as const).flatMap((format) =>
  (['en', 'zh'] as const).map((language) => ({ format, language })),
);
const unplaced = async (file: Uint8Array) => {
  const { cases, problems } = await read(file);
  expect(problems).toEqual([]);
  return cases.map(({ number, folder, case: source }) => ({ number, folder, case: source }));
};

describe('export, then import, gives the same cases', () => {
  // oxfmt-ignore
  const awkward = [
    'Pay', '支付', ' ', '\n', '\r', '\t', '\n2. ', '1. ', '"', "'", ',', ';', '=', '+', '-', '@', '/', '${A}', '$${A}', '${B}',
    '{ tap: a }', '<p>a</p>', '<br>', '_x000D_', '\u0001', '\u2028', '\uFEFF', '😀', '同上', 'N/A', 'Steps', 'Field: ', 'Given a',
    '\nThen b', '#REF!', 'A=1', '(#1)',
  ];
  const text = fc
    .array(fc.constantFrom(...awkward), { minLength: 1, maxLength: 4 })
    .map((parts) => parts.join(''));
  const words = fc.oneof(
    fc.constantFrom('Open it', 'Pay\nin cash'),
    text.filter((each) => /\S/.test(each)),
  );
  const step: fc.Arbitrary<Step> = fc.oneof(
    words.map((each) => ({ do: each })),
    words.map((each) => ({ check: each })),
    words.map((each) => ({ check: each, precondition: true })),
    words.map((each) => ({ tap: { text: each, index: 1 }, input: each })),
    text.map((each) => ({ call: { tool: 'http.get', args: { url: each } } })),
    words.map((each) => ({ repeat: 2, steps: [{ do: each }, { key: 'back' as const }] })),
    words.map((each) => ({
      do: each,
      kept: [{ for: wordsKey('do', each, undefined), reviewed: true, steps: [{ tap: 'a' }] }],
    })),
  );
  const variables = fc.dictionary(fc.constantFrom('A', 'pin'), fc.oneof(fc.constant('1'), text));
  const source = fc.record(
    {
      name: words,
      steps: fc.array(step, { minLength: 1, maxLength: 5 }),
      teardown: fc.array(step, { minLength: 1, maxLength: 1 }),
      app: fc.constant('com.example.shop'),
      priority: words,
      setup: words,
      tags: fc.array(words, { maxLength: 2 }),
      fields: fc.dictionary(words, text, { maxKeys: 2 }),
      variables,
      data: fc.array(variables, { minLength: 1, maxLength: 2 }),
      limits: fc.constantFrom({ task_ms: 1001 }, { command_ms: 500 }, {}),
      start: fc.constant('clear'),
      autopilot: fc.constantFrom({ mode: 'pro', max_steps: 3 }, { model: 'A b' }),
      device: fc.constant({ pool: 'a', min_api: 30 }),
      execution_target: fc.constant('computer'),
      plugins: text.map((each) => ({ http: { base_url: each }, computer: {} })),
    },
    { requiredKeys: ['name', 'steps'] },
  );
  const saved = fc.record({
    // As a number, a ditto or a formula's error is a slip in the sheet.
    number: words.filter((each) => CaseNumber.safeParse(each).success && !['同上', '#REF!'].includes(each)),
    folder: fc.oneof(
      fc.constantFrom('', 'Shop', 'Shop/Cart'),
      text.filter((each) => Folder.safeParse(each).success),
    ),
    case: source.map((each) => Case.parse(each)),
  });

  test.each(STYLES)('as $format in $language', async (style) => {
    const library = fc.uniqueArray(saved, { selector: ({ number }) => number, minLength: 1, maxLength: 4 });
    await fc.assert(
      fc.asyncProperty(library, async (cases) => {
        expect(await unplaced(writeSheet(cases, style))).toEqual(cases);
      }),
      { seed: 6, numRuns: 150 },
    );
  });

  test('a step with a line break is still one step, and is written as words', async () => {
    const cases = [
      {
        number: '1',
        folder: '',
        case: { name: 'A', steps: [{ do: 'Write\nmilk' }, { check: 'Saved' }, { tap: 'OK' }] },
      },
    ];
    const file = writeSheet(cases, { format: 'csv' });
    expect(strFromU8(file)).toContain('"1. Write\nmilk\n2. {""tap"":""OK""}","1. Saved\n2."');
    expect(await unplaced(file)).toEqual(cases);
  });

  test.each(STYLES.slice(1, 3))('a case too long for a cell, as $format', async (style) => {
    const steps = Array.from({ length: 12 }, () => ({ do: "=😀 '\n".repeat(1500) }));
    const cases = ['1', '2'].map((number) => ({ number, folder: 'M', case: { name: 'A', steps } }));
    expect(await unplaced(writeSheet(cases, style))).toEqual(cases);
  });
});

test('what looks like a formula stays text', () => {
  const cases = [
    { number: '-1', folder: '', case: { name: '=1+1', fields: { '@a': '+b' }, steps: [{ do: 'a' }] } },
  ];
  expect(strFromU8(writeSheet(cases, { format: 'csv' }))).toMatch(/,'@a\r\n'-1,\/,'=1\+1,.*,'\+b\r\n/);
  const xml = strFromU8(unzipSync(writeSheet(cases))['xl/worksheets/sheet1.xml']!);
  expect(xml).toMatch(/t="inlineStr"><is><t[^>]*>=1\+1</);
  expect(xml).not.toContain('<f>');
});

test.each(STYLES)('the template as $format in $language imports', async (style) => {
  const [first, second] = await unplaced(sheetTemplate(style));
  expect(first?.case).toMatchObject({ variables: { EMAIL: 'ada@example.com' }, app: 'com.example.shop' });
  expect(second?.case).toMatchObject({ setup: 'TC-001', limits: { task_ms: 300_000 }, data: [{}, {}] });
  expect([first?.case.steps.length, second?.case.steps.length, first?.case.fields]).toEqual([
    5,
    4,
    undefined,
  ]);
});

describe("the user's sheet with results", () => {
  const rows = [
    ['Release 4'],
    ['ID', 'Title', 'Steps', 'Owner'],
    ['1', 'A', 'a', 'Ada'],
    ['', '', 'b'],
    ['2', 'B', 'c'],
  ];
  const failed: SheetResult = {
    verdict: 'failed',
    reason: '=No <total>',
    healed: true,
    flaky: true,
    device: 'emu',
    duration_ms: 1250,
    task: '#7',
  };
  const results = new Map([['X-1', failed]]);
  const added = async (file: Uint8Array) => {
    const { cases } = await read(file, {
      map: ['D=ignore', ...Array.from('EFGHIJ', (letter) => `${letter}=field`)],
    });
    return cases.map((each) => Object.values(each.case.fields ?? {}));
  };

  test('a workbook keeps all that it had, and gains six columns', async () => {
    const styled = [
      ...rows.slice(0, 4),
      ['2', 'B', ['s="2" t="str"', '<v>c</v>'] as [string, string], '', ['s="1"', ''] as [string, string]],
    ];
    const columns = '<cols><col min="3" max="20" width="9" hidden="1"/></cols>';
    const original = workbook([{ rows: styled, columns, merges: ['A3:A4'] }], {
      'xl/charts/chart1.xml': '<chart/>',
    });
    const { format, bytes } = await withResults(original, results, { prefix: 'X-' });
    expect(format).toBe('xlsx');
    expect(await added(bytes)).toEqual([
      ['Failed', '=No <total>', 'Healed, Flaky', 'emu', '1.3', '#7'],
      ['Not run'],
    ]);

    const [{ 'xl/worksheets/sheet1.xml': sheet, ...others }, before] = [
      unzipSync(bytes),
      unzipSync(original),
    ];
    expect({ ...others, 'xl/worksheets/sheet1.xml': before['xl/worksheets/sheet1.xml'] }).toEqual(before);
    expect(strFromU8(sheet!).match(/<c r="E5"[^>]*>/g)).toEqual(['<c r="E5" s="2" t="inlineStr">']);
    expect(strFromU8(sheet!).match(/min="\d+" max="\d+"(?=[^>]*hidden)/g)).toEqual([
      'min="3" max="4"',
      'min="11" max="20"',
    ]);
  });

  test('a CSV file keeps its separator', async () => {
    const marked = await withResults(
      Buffer.from(
        csv([
          ['ID', 'Steps'],
          ['1', 'a'],
        ]),
      ),
      new Map([['1', { verdict: 'failed', quarantined: true }]]),
    );
    expect(Buffer.from(marked.bytes).toString()).toContain('Failed,,Quarantined');
    const { bytes } = await withResults(Buffer.from(csv(rows, ';')), results, {
      prefix: 'X-',
      language: 'zh',
    });
    expect(Buffer.from(bytes).toString().split('\r\n').slice(2)).toEqual([
      `1;A;a;Ada;失败;'=No <total>;"已自愈, 不稳定";emu;1.3;#7`,
      ';;b;;;;;;;',
      '2;B;c;;未运行;;;;;',
      '',
    ]);
  });

  test.each([workbook([{ rows }]), Buffer.from(csv(rows))])(
    'it imports as the same cases, and takes new results in the same columns (%#)',
    async (original) => {
      const { bytes } = await withResults(original, results, { prefix: 'X-' });
      expect(await unplaced(bytes)).toEqual(await unplaced(original));
      const again = await withResults(bytes, new Map([['2', { verdict: 'passed' }]]));
      expect(await added(again.bytes)).toEqual([['Not run'], ['Passed']]);
    },
  );
});
