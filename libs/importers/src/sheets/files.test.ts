import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { strToU8, zipSync } from 'fflate';
import { type Cell, csv, read, scripts, workbook } from '../../test/workbook.ts';

const ROWS = [
  ['Title', 'Steps', 'Expected'],
  ['A', '1. Open, then wait; look\n2. 点击“支付”', 'Café'],
];
const SCRIPT = ['Open, then wait; look | 点击“支付” | ?Café'];

describe('text files', () => {
  test.each<[string, string | Buffer]>([
    ['semicolons', csv(ROWS, ';')],
    ['tabs', csv(ROWS, '\t')],
    ['bars', csv(ROWS, '|')],
    ['a named separator', `sep=;\n${csv(ROWS, ';')}`],
    ['spaces after commas', csv(ROWS, ', ')],
    ['carriage returns alone', csv(ROWS).replace(/\r?\n/g, '\r')],
    ['a mark', `\uFEFF${csv(ROWS)}`],
    ['UTF-16', Buffer.from(`\uFEFF${csv(ROWS, '\t')}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\uFEFF${csv(ROWS)}`, 'utf16le').swap16()],
    ['200,000 empty rows at the end', csv(ROWS) + '\r\n,,'.repeat(200_000)],
  ])('with %s', async (_, file) => {
    expect(scripts(await read(file))).toEqual(SCRIPT);
  });

  test('GBK is known by its headers', async () => {
    const reading = await read(Buffer.from('b2bdd6e82cd4a4c6da0ab5c7c2bc2cb3c9b9a6', 'hex'));
    expect(scripts(reading)).toEqual(['登录 | ?成功']);
    expect(JSON.stringify(reading.notes)).not.toContain('encoding');
  });

  test('a guess at an encoding is told, and can be overruled', async () => {
    const file = Buffer.from(
      'Title,Steps,Expected\nOrder,Order the café au lait,It is on the list',
      'latin1',
    );
    expect((await read(file)).notes[0]?.message).toContain('--encoding');
    expect(scripts(await read(file, { encoding: 'windows-1252' }))).toEqual([
      'Order the café au lait | ?It is on the list',
    ]);
  });

  test("the last cell keeps another file's separator at its end", async () => {
    expect(scripts(await read('Title,Steps\nA,Type a=1;\r\n,\r\n'))).toEqual(['Type a=1;']);
  });

  test('no-break spaces and a number in scientific form read as plain ones', async () => {
    const file = (gap: string, seconds: string) =>
      `Title,Steps,Test data,Time-out (s)\nA,"1. Type \${PIN}\n2. {${gap}tap:${gap}Pay }",PIN${gap}= 7,${seconds}`;
    const { cases } = await read(file('\u00A0', '9.00E+01'));
    expect(cases).toEqual((await read(file(' ', '90'))).cases);
    expect(cases[0]?.case).toMatchObject({ variables: { PIN: '7' }, limits: { task_ms: 90_000 } });
  });

  test('a quote that was never meant as one stays', async () => {
    expect(scripts(await read('Title,Steps\nA,"Pay" is tapped\nB,Use the 5" phone'))).toEqual([
      '"Pay" is tapped',
      'Use the 5" phone',
    ]);
  });

  test.each([
    ['Title,Steps\nA,a\nB,"b\nC,c', { row: 3 }, 'quotation mark'],
    ['Title,Steps\nA,"a\nB,Tap "b" now\nC,c', { row: 2 }, 'quotation mark'],
    ['Title,Steps,Expected\nA,Open, then pay,Paid', { row: 2, column: 'D' }, 'more cells'],
  ])('%j is not read amiss', async (file, place, cause) => {
    expect((await read(file)).problems).toEqual([{ ...place, message: expect.stringContaining(cause) }]);
  });
});

test('cells read as a spreadsheet program shows them', async () => {
  const cells: Record<string, Cell> = {
    Steps: [
      't="inlineStr"',
      '<is><r><t>Tap </t></r><r><rPr><b/></rPr><t>支払</t></r><rPh><t>シハライ</t></rPh></is>',
    ],
    ID: ['s="2"', '<v>7</v>'],
    Day: ['s="1"', '<v>45292</v>'],
    Share: ['s="3"', '<v>0.25</v>'],
    Phone: ['', '<v>13800138000</v>'],
    Sum: ['', '<f>0.1+0.2</f><v>0.30000000000000004</v>'],
    Link: ['t="str"', '<f>HYPERLINK("https://example.com","Spec")</f><v>Spec</v>'],
    Done: ['t="b"', '<v>1</v>'],
    Lines: 'a_x000D_\nb_x005F_x000D_',
  };
  const { cases } = await read(workbook([{ rows: [Object.keys(cells), Object.values(cells)] }]));
  expect(cases[0]).toMatchObject({ number: '007', case: { steps: [{ do: 'Tap 支払' }] } });
  expect(cases[0]?.case.fields).toEqual({
    Day: '2024-01-01',
    Share: '25%',
    Phone: '13800138000',
    Sum: '0.3',
    Link: 'Spec',
    Done: 'TRUE',
    Lines: 'a\nb_x000D_',
  });
});

describe('what cannot be read is refused by name', () => {
  const sound = workbook([{ rows: ROWS }]);
  const old = Buffer.from('d0cf11e0a1b11ae1', 'hex');
  /** A workbook whose directory gives another size for its first part. */
  const declaring = (size: number) => {
    const file = Buffer.from(sound);
    file.writeUInt32LE(size, file.indexOf('PK\x01\x02') + 24);
    return file;
  };
  const repeating = `<worksheet><sheetData><row>${'<c t="s"><v>0</v></c>'.repeat(400)}</row>`;

  test.each<[string, () => string | Uint8Array]>([
    ['old Excel file', () => old],
    ['encrypted', () => Buffer.concat([old, Buffer.from('EncryptedPackage', 'utf16le')])],
    ['OpenDocument', () => zipSync({ mimetype: strToU8('application/vnd.oasis.opendocument.spreadsheet') })],
    ['no Excel workbook', () => zipSync({ 'notes.txt': strToU8('a') })],
    ['cut short', () => sound.slice(0, -40)],
    [
      'not whole',
      () => workbook([{ rows: ROWS }], { 'xl/worksheets/sheet1.xml': '<worksheet><sheetData><row>' }),
    ],
    ['as a zip bomb does', () => declaring(1 << 30)],
    ['its declared size', () => declaring(10)],
    [
      '40 million characters',
      () =>
        workbook([{ rows: [['a'.repeat(200_000)]] }], {
          'xl/worksheets/sheet1.xml': `${repeating}</sheetData></worksheet>`,
        }),
    ],
    ['HTML or XML', () => '<html><table></table></html>'],
    ['neither', () => Buffer.from('89504e470d0a1a0a0000000d', 'hex')],
    ['20 MiB', () => Buffer.alloc(21 << 20, 'a')],
    ['100,000 rows', () => 'a\n'.repeat(100_001)],
    ['500 columns', () => 'a,'.repeat(501)],
    ['20,000 cases', () => `ID,Steps\n${Array.from({ length: 20_001 }, (_, at) => `${at},a`).join('\n')}`],
    ['2,000 steps', () => `Title,Steps\nA,a\n${',b\n'.repeat(2000)}`],
    ['32,767 characters', () => `Title,Steps\nA,${'a'.repeat(40_000)}`],
    ['nested too deeply', () => workbook([{ rows: ROWS }], { 'xl/styles.xml': '<a>'.repeat(101) })],
    ['empty', () => ''],
    ['no case with steps', () => 'Title,Steps'],
  ])('%s', async (cause, make) => {
    expect(await read(make())).toMatchObject({
      cases: [],
      problems: [{ message: expect.stringContaining(cause) }],
    });
  });

  test('no damage makes the reader throw', async () => {
    const damage = fc.tuple(
      fc.constantFrom<Uint8Array>(sound, Buffer.from(csv(ROWS))),
      fc.nat(),
      fc.nat(255),
    );
    await fc.assert(
      fc.asyncProperty(damage, async ([file, at, byte]) => {
        const { cases, problems } = await read(Uint8Array.from(file).with(at % file.length, byte));
        expect(cases.length + problems.length).toBeGreaterThan(0);
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});
