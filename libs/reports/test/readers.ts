import { decodeHTML } from 'entities';
import ExcelJS from 'exceljs';
import { strFromU8, unzipSync } from 'fflate';
import { SaxesParser } from 'saxes';
import type { ReportFormat } from '#contracts';

export interface XmlElement {
  name: string;
  attributes: Record<string, string>;
  children: XmlElement[];
  text: string;
}

/** Every element, in order. It throws at whatever is not well-formed XML 1.0. */
export function elementsOf(xml: string) {
  const all: XmlElement[] = [];
  const open: XmlElement[] = [];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => {
    const element = { name, attributes: { ...attributes } as Record<string, string>, children: [], text: '' };
    open.at(-1)?.children.push(element);
    open.push(element);
    all.push(element);
  });
  parser.on('text', (text) => open.length > 0 && (open.at(-1)!.text += text));
  parser.on('closetag', () => open.pop());
  parser.write(xml).close();
  return all;
}

export function unzip(bytes: Uint8Array) {
  const files = unzipSync(new Uint8Array(bytes));
  return { files, names: Object.keys(files), text: (name: string) => strFromU8(files[name]!) };
}

export const picturesIn = (format: 'html' | 'docx' | 'xlsx', bytes: Buffer) =>
  format === 'html'
    ? String(bytes).split('data:image/jpeg').length - 1
    : unzip(bytes).names.filter((name) => /media\/./.test(name)).length;

export async function sheetsOf(bytes: Uint8Array) {
  const book = await new ExcelJS.Workbook().xlsx.load(Buffer.from(bytes) as never);
  return Object.fromEntries(
    book.worksheets.map((sheet) => [
      sheet.name,
      sheet.getRows(1, sheet.rowCount)!.map((row) => Array.from(row.values as ExcelJS.CellValue[]).slice(1)),
    ]),
  );
}

function pageText(html: string) {
  return decodeHTML(html.replace(/<style>[^]*?<\/style>/g, '').replace(/<[^>]*>/g, ' '));
}

/** What a reader sees, with single spaces. Each XML part is checked on the way. */
export async function textOf(format: ReportFormat, bytes: Uint8Array) {
  const whole = Buffer.from(bytes).toString();
  const zip = ['docx', 'xlsx', 'zip'].includes(format) ? unzip(bytes) : undefined;
  for (const name of zip?.names ?? []) if (/\.(?:xml|rels)$/.test(name)) elementsOf(zip!.text(name));
  const readers: Partial<Record<ReportFormat, () => unknown[] | Promise<unknown[]>>> = {
    docx: () => elementsOf(zip!.text('word/document.xml')).map(({ text }) => text),
    xlsx: async () => Object.values(await sheetsOf(bytes)).flat(2),
    html: () => [pageText(whole)],
    junit: () => elementsOf(whole).flatMap(({ attributes, text }) => [...Object.values(attributes), text]),
    zip: () => zip!.names.filter((name) => name.endsWith('.html')).map((name) => pageText(zip!.text(name))),
  };
  return ((await readers[format]?.()) ?? [whole]).join(' ').replace(/\s+/g, ' ');
}

/** The total, and then how many passed, failed, were inconclusive and were blocked, as an English report prints them. */
export async function countsOf(format: ReportFormat, bytes: Uint8Array) {
  const text = await textOf(format, bytes);
  const tiles = /(\d+) Total (\d+) Passed (\d+) Failed (\d+) Inconclusive (\d+) Blocked/;
  const patterns: Partial<Record<ReportFormat, RegExp>> = {
    xlsx: /Passed of all All (\d+) (\d+) (\d+) (\d+) (\d+)/,
    markdown: /--: \| \| (\d+) \| (\d+) \| (\d+) \| (\d+) \| (\d+)/,
    junit: /(\d+) \d+ \d+ [\d.]+ .*? passed (\d+) failed (\d+) inconclusive (\d+) blocked (\d+)/,
  };
  return (patterns[format] ?? tiles).exec(text)?.slice(1).map(Number);
}
