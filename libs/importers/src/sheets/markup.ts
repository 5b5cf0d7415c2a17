import { Parser } from 'htmlparser2';

const BLOCKS = /^(?:p|div|li|ol|ul|tr|table|pre|blockquote|h[1-6])$/;
const NOTHING = /^(?:[-–—/\\]+|n\/a|na|none|nil|无|暂无|無)[.。]?$/i;

/** What people write in a cell rather than leave it empty. */
export function isNothing(text: string): boolean {
  return text === '' || NOTHING.test(text);
}

/**
 * A cell's words, without the HTML that some tools export or the no-break spaces of pasted text. A tag within a
 * sentence stays, since a tester may well mean to type it.
 */
export function wordsOfCell(cell: string): string {
  const isHtml = /^<(?:p|div|ol|ul|span|table|h[1-6])[\s>]/i.test(cell) && /<\/\w+>$|<br ?\/?>$/i.test(cell);
  const text = isHtml ? fromHtml(cell) : withBreaks(cell.replaceAll('\u00A0', ' ')).trim();
  return isNothing(text) ? '' : text;
}

/** A written-out break counts where it ends a line, or where a list on one line goes on after it. */
function withBreaks(cell: string): string {
  const isOneLineList = !cell.includes('\n') && /^1[.、)] ?[^" ]/.test(cell);
  return cell.replace(isOneLineList ? /(?:<br ?\/?>|\\n)(?= ?\d{1,2}[.、)])/gi : /<br ?\/?>\n/gi, '\n');
}

function fromHtml(html: string): string {
  const pieces: string[] = [];
  /** For each open list, how many items it has had. A list with bullets has NaN. */
  const lists: number[] = [];
  let fresh = true;
  const add = (text: string): void => {
    if (!fresh || text.trim() !== '') pieces.push(fresh ? text.trimStart() : text);
    fresh &&= text.trim() === '';
  };
  const end = (): void => {
    if (!fresh) pieces.push('\n');
    fresh = true;
  };
  new Parser({
    onopentag(name, { alt, start }) {
      if (name === 'br' || BLOCKS.test(name)) end();
      if (name === 'ol' || name === 'ul') lists.push(name === 'ol' ? Number(start ?? 1) - 1 : NaN);
      else if (name === 'img') add(`![${alt ?? ''}]()`);
      else if (name === 'td' || name === 'th') add(fresh ? '' : ' | ');
      else if (name === 'li') {
        const count = (lists.pop() ?? NaN) + 1;
        const indent = '  '.repeat(Math.min(lists.length, 5));
        pieces.push(
          `${pieces.at(-1)?.endsWith('\n') === false ? '\n' : ''}${indent}${count ? `${count}.` : '-'} `,
        );
        lists.push(count);
      }
    },
    ontext: (text) => add(text.replace(/\s+/g, ' ')),
    onclosetag(name) {
      if (name === 'ol' || name === 'ul') lists.pop();
      if (BLOCKS.test(name)) end();
    },
  }).end(html);
  return pieces
    .join('')
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n')
    .trim();
}

/** Whether a picture is all that there is to it. */
export function isPicture(words: string): boolean {
  return /^!\[[^\]]*\]\([^)]*\)$/.test(words);
}
