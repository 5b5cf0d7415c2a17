/** Format characters, bidi controls among them. The joiners stay, as emoji and Persian need them. */
const INVISIBLE = /(?![\u200C\u200D])\p{Cf}/gu;
/** What JSON leaves as it is, but a terminal would obey, or a tokenizer take for the start of a special token. */
const UNSAFE = /[\p{Cc}\p{Zl}\p{Zp}]|(?<=<)[|｜]/gu;
const PLAIN = /^[ !#-;=-[\]-~]*$/;
const NAME = /^[\w.-]{1,80}$/;

/** Text as a JSON string on one line. What is past `most` characters is counted after the closing quote. */
export function quote(text: string, most: number): string {
  if (text.length <= most && PLAIN.test(text)) return `"${text}"`;
  const whole = text.replace(INVISIBLE, '');
  const splitsPair = (whole.codePointAt(most - 1) ?? 0) > 0xff_ff;
  const kept = whole.slice(0, splitsPair ? most - 1 : most);
  const quoted = JSON.stringify(kept).replace(UNSAFE, escape);
  return kept.length < whole.length ? `${quoted}…+${whole.length - kept.length}` : quoted;
}

/** An id or a package. Apps choose these too, so only a plain one goes without quotes. */
export function quoteName(name: string): string {
  return NAME.test(name) ? name : quote(name, 80);
}

function escape(char: string): string {
  return `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
