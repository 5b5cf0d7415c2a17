import { strToU8, zipSync } from 'fflate';
import type { SheetOptions, SheetReading } from '#contracts';
import { loadSheets } from '../src/index.ts';

const MAIN = 'http://schemas.openxmlformats.org/spreadsheetml/2006/main';
const RELATIONS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

/** A text, or a cell's attributes and inner XML. */
export type Cell = string | [attributes: string, xml: string];

export interface Sheet {
  name?: string;
  rows: Cell[][];
  merges?: string[];
  hidden?: boolean;
  columns?: string;
}

/** A workbook as Excel lays one out, with shared strings. Styles 1 to 3 are a date, 000 and a percentage. */
export function workbook(sheets: Sheet[], more: Record<string, string> = {}) {
  const strings: string[] = [];
  const cellXml = (cell: Cell, reference: string) => {
    if (cell === '') return '';
    if (typeof cell !== 'string') return `<c r="${reference}" ${cell[0]}>${cell[1]}</c>`;
    const index = strings.push(cell.replaceAll('&', '&amp;').replaceAll('<', '&lt;')) - 1;
    return `<c r="${reference}" t="s"><v>${index}</v></c>`;
  };
  const sheetXml = ({ rows, merges = [], columns = '' }: Sheet) => {
    const lines = rows.map((cells, at) => {
      const written = cells.map((cell, column) => cellXml(cell, String.fromCharCode(65 + column) + (at + 1)));
      return `<row r="${at + 1}" spans="1:${cells.length}">${written.join('')}</row>`;
    });
    const merged = merges.map((range) => `<mergeCell ref="${range}"/>`).join('');
    return `<worksheet xmlns="${MAIN}"><dimension ref="A1"/>${columns}<sheetData>${lines.join('')}</sheetData>${merged && `<mergeCells>${merged}</mergeCells>`}</worksheet>`;
  };
  const related = (pairs: string[][]) =>
    `<Relationships>${pairs.map(([type, target], at) => `<Relationship Id="r${at}" Type="${RELATIONS}/${type}" Target="${target}"/>`).join('')}</Relationships>`;
  const listed = sheets.map(
    ({ name = 'Sheet1', hidden }, at) =>
      `<sheet name="${name}" r:id="r${at}"${hidden ? ' state="hidden"' : ''}/>`,
  );
  const parts = {
    '_rels/.rels': related([['officeDocument', 'xl/workbook.xml']]),
    'xl/workbook.xml': `<workbook xmlns="${MAIN}" xmlns:r="${RELATIONS}"><sheets>${listed.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': related([
      ...sheets.map((_, at) => ['worksheet', `worksheets/sheet${at + 1}.xml`]),
      ['sharedStrings', '/xl/sharedStrings.xml'],
      ['styles', 'styles.xml'],
    ]),
    'xl/styles.xml': `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="000"/></numFmts><cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="9"/></cellXfs></styleSheet>`,
    ...Object.fromEntries(sheets.map((sheet, at) => [`xl/worksheets/sheet${at + 1}.xml`, sheetXml(sheet)])),
    'xl/sharedStrings.xml': `<sst>${strings.map((text) => `<si><t>${text}</t></si>`).join('')}</sst>`,
    ...more,
  };
  // With the clock's time in it, a seeded test would damage other bytes on each run.
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])), {
    mtime: new Date(2000, 0),
  });
}

export function csv(rows: string[][], separator = ',') {
  const quoted = (cell: string) => (/[",;\t\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  return rows.map((cells) => cells.map(quoted).join(separator)).join('\r\n');
}

export async function read(file: Uint8Array | string | string[][], options?: SheetOptions) {
  const bytes = Array.isArray(file) ? csv(file) : file;
  return (await loadSheets()).readSheet(typeof bytes === 'string' ? Buffer.from(bytes) : bytes, options);
}

/** Each case's steps on one line: a check starts with ?, and a precondition with !. */
export function scripts({ cases, problems }: SheetReading) {
  if (problems.length > 0) throw new Error(JSON.stringify(problems));
  return cases.map(({ case: { steps } }) =>
    steps.map((step) => step.do ?? `${step.precondition ? '!' : '?'}${step.check}`).join(' | '),
  );
}
