import { analyse } from 'chardet';
import { CsvError, parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { decode } from '../../decode.ts';
import { type Budget, type Grid, MAX_COLUMNS, MAX_ROWS, Refusal, type Row, tidy, tooLarge } from './grid.ts';

export interface CsvFile {
  grid: Grid;
  /** Every row as it was written, the empty ones too. */
  records: string[][];
  delimiter: string;
  /** Set if nothing in the file says what its encoding is. */
  guessedEncoding?: string;
}

const DELIMITERS = [',', ';', '\t', '|'];
const SAMPLE = 64 << 10;

/** What a spreadsheet program would run. An apostrophe in front keeps it text, and comes off again on reading. */
const FORMULA = /^'*\s*[=+\-@＝＋－＠]/;

/** `score` says how much a row looks like the headers, which is what tells the separator. */
export function readCsv(
  bytes: Uint8Array,
  encoding: string | undefined,
  score: (cells: string[]) => number,
  budget: Budget,
): CsvFile {
  const { text: whole, guessedEncoding } = textOf(bytes, encoding);
  if (whole.includes('\0')) throw new Refusal('This is neither an .xlsx workbook nor CSV text');
  if (/^\s*<(?:\?xml|!doctype|html|table|meta)/i.test(whole))
    throw new Refusal('This is HTML or XML, whatever its name says. Open it, and save it as .xlsx or CSV');
  const [hint = '', hinted] = /^"?sep=(.)"?(?:\r\n?|\n)/i.exec(whole) ?? [];
  const delimiter = hinted ?? delimiterOf(whole.slice(0, SAMPLE), score);
  const text = withoutEmptyEnd(whole.slice(hint.length), delimiter);

  const records = recordsOf(text, delimiter, budget);
  const rows = records.flatMap((record, index): Row[] => {
    const cells: Row['cells'] = [];
    for (const [column, cell] of record.entries()) {
      const shown = tidy(cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell);
      if (shown !== '') cells[column] = shown;
    }
    return cells.length > 0 ? [{ index, cells }] : [];
  });
  const grid = { rows, merges: [], widths: records.map(({ length }) => length) };
  return { grid, records, delimiter, guessedEncoding };
}

export function asCsvText(text: string): string {
  return FORMULA.test(text) ? `'${text}` : text;
}

/** Excel needs the mark to read Unicode, and splits on tabs only in UTF-16. */
export function writeCsv(records: string[][], delimiter: string = ','): Buffer {
  // Another locale's separator, left unquoted, would start a cell of its own there, and perhaps a formula.
  const text = stringify(records, { delimiter, record_delimiter: 'windows', quoted_match: /[\r\n,;\t]/ });
  return Buffer.from(`\uFEFF${text}`, delimiter === '\t' ? 'utf16le' : 'utf8');
}

/** Excel's plain "CSV" is in the code page of the machine that saved it, which the file does not name. */
function textOf(bytes: Uint8Array, asked: string | undefined): { text: string; guessedEncoding?: string } {
  const text = decode(bytes, asked);
  if (text !== undefined) return { text: text.replace(/^\uFEFF/, '') };
  if (asked !== undefined)
    throw new Refusal(`The file cannot be read in the encoding "${asked}". Save it as CSV UTF-8`);
  // A short Chinese file is too little for chardet, and its headers leave no doubt.
  for (const chinese of ['gb18030', 'big5']) {
    const read = decode(bytes, chinese);
    if (read && /步[骤驟]|[预預]期|用例/.test(read.slice(0, SAMPLE))) return { text: read };
  }
  for (const { name } of analyse(Buffer.from(bytes.subarray(0, 16 * SAMPLE).filter(Boolean)))) {
    const read = decode(bytes, name);
    if (read !== undefined) return { text: read, guessedEncoding: name };
  }
  throw new Refusal("The file's encoding is unknown. Save it as CSV UTF-8");
}

/** Excel writes out every row that was ever formatted. */
function withoutEmptyEnd(text: string, delimiter: string): string {
  let end = text.length;
  while (end > 0 && `${delimiter}\r\n\x1A`.includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

function delimiterOf(sample: string, score: (cells: string[]) => number): string {
  const merits = DELIMITERS.map((delimiter) => {
    const options = { ...dialect(delimiter), relax_quotes: true, skip_records_with_error: true, to: 60 };
    return Math.max(0, ...parse(sample, options).map((cells) => score(cells) * 1000 + cells.length));
  });
  return DELIMITERS[merits.indexOf(Math.max(...merits))] ?? ',';
}

function dialect(delimiter: string): { delimiter: string } {
  const tolerant = {
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    ignore_last_delimiters: MAX_COLUMNS + 1,
    ltrim: delimiter !== '\t',
  };
  return { delimiter, ...tolerant };
}

function recordsOf(text: string, delimiter: string, budget: Budget): string[][] {
  let [row, seen] = [0, 0];
  const unclosed = (at: number): Refusal =>
    new Refusal('A cell opens a quotation mark and does not close it, or the file is cut short', { row: at });
  const inspect = (record: string[]): string[] => {
    if (++row > MAX_ROWS || /[^,;|\s]/.test(record[MAX_COLUMNS] ?? '')) throw tooLarge();
    for (const cell of record) budget.spend(cell);
    // A quote that ends too early is kept as text, and may have swallowed whole rows.
    for (const cell of record.filter((each) => /^"[^"]*[\r\n]/.test(each)))
      if ((seen = text.indexOf(cell.replaceAll('"', '""'), seen)) < 0) throw unclosed(row);
    return record.slice(0, MAX_COLUMNS);
  };
  try {
    return parse(text, { ...dialect(delimiter), relax_quotes: true, on_record: inspect });
  } catch (error) {
    throw error instanceof CsvError ? unclosed(row + 1) : error;
  }
}
