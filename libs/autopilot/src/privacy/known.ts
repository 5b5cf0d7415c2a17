import type { Finding, Kind } from './finding.ts';
import { CLOSES, OPENS } from './readable.ts';

interface Node {
  next: Map<string, Node>;
  kind?: Kind;
}

const SEPARATORS = ' \n-./()';
const MOST_SEPARATORS = 3;
/** A value this long is no accident, even inside another number. */
const UNMISTAKABLE = 9;
/** A value this short is also a price or a time when it has a dot, and a reference after a letter. */
const SHORT = 5;
const OPENS_HERE = new RegExp(OPENS, 'y');
const CLOSES_HERE = new RegExp(CLOSES, 'y');

/** Values to look for, however they are grouped. A trie keeps a search linear, however many there are. */
export class KnownValues {
  readonly #root: Node = { next: new Map() };

  add(kind: Kind, key: string): void {
    let node = this.#root;
    for (const char of key) {
      const child = node.next.get(char) ?? { next: new Map() };
      node.next.set(char, child);
      node = child;
    }
    node.kind ??= kind;
  }

  find(text: string): Finding[] {
    const found: Finding[] = [];
    for (let start = 0; start < text.length; start++) {
      let node = this.#root.next.get(text.charAt(start));
      for (let end = start + 1, length = 1; node; end++, length++) {
        if (node.kind && (length >= UNMISTAKABLE || standsAlone(text, start, end, length))) {
          const opened = text.charAt(start - 1) === '(' && text.slice(start, end).includes(')');
          found.push({ kind: node.kind, start: opened ? start - 1 : start, end });
        }
        const limit = Math.min(text.length, end + MOST_SEPARATORS);
        while (end < limit && SEPARATORS.includes(text.charAt(end))) end++;
        node = node.next.get(text.charAt(end));
      }
    }
    return found;
  }
}

function standsAlone(text: string, start: number, end: number, length: number): boolean {
  [OPENS_HERE.lastIndex, CLOSES_HERE.lastIndex] = [start, end];
  if (!OPENS_HERE.test(text) || !CLOSES_HERE.test(text)) return false;
  if (length <= SHORT + 1 && /[./]/.test(text.slice(start, end))) return false;
  return length > SHORT || !/[a-z]/.test(text.charAt(start - 1) + text.charAt(end));
}
