/** A line for the device's shell. Only `sh` makes one, so that no text reaches a shell unquoted. */
export type ShellLine = string & { readonly quoted: unique symbol };

type Word = string | number;

const PLAIN = /^[\w@+:,./-]+$/;

function quote(word: Word): string {
  const text = String(word);
  return PLAIN.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

/** A template whose every value becomes exactly one word, and every list as many as it has. */
export function sh(parts: TemplateStringsArray, ...values: (Word | Word[])[]): ShellLine {
  const words = values.map((value) => (Array.isArray(value) ? value.map(quote).join(' ') : quote(value)));
  return String.raw({ raw: parts }, ...words) as ShellLine;
}
