import { stripVTControlCharacters, styleText } from 'node:util';

export type Style = Parameters<typeof styleText>[0];

export interface Output {
  json?: boolean;
}

export function paint(style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return styleText(style, text, { stream });
}

/** Text from a file or a phone's screen, made unable to steer the terminal or a CI log. */
export function plain(text: string, keepLines: boolean = false): string {
  const printable = stripVTControlCharacters(text).replace(/\p{Cc}/gu, (char) =>
    keepLines && char === '\n' ? char : ' ',
  );
  // GitHub obeys a line that starts with "::", and "##[" anywhere.
  return printable.replace(/^(\s*):(?=:)/gm, '$1: ').replace(/##(?=(?:vso)?\[)/g, '## ');
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, undefined, 2));
}

export function printTable(headings: string[], rows: (string | number | null)[][]): void {
  const cells = [headings, ...rows].map((row) => row.map((cell) => plain(String(cell ?? '-'))));
  const widths = headings.map((_, column) =>
    cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  for (const [at, row] of cells.entries()) {
    const line = row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd();
    console.log(at === 0 ? paint('dim', line) : line);
  }
}

export function logLine(message: string): void {
  console.error(plain(message));
}

/** A path, for a command that a person will paste into their shell. */
export function quoted(path: string): string {
  if (/^[\p{L}\p{N}_./:@-]+$/u.test(path)) return path;
  return process.platform === 'win32' ? `"${path}"` : `'${path.replaceAll("'", String.raw`'\''`)}'`;
}
