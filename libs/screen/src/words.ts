const INVISIBLE = /\p{Cf}/gu;
/** A space matters only between two words of a script that is written with spaces. */
const IDLE_SPACE =
  /(?<![\p{L}\p{N}\p{M}]) | (?![\p{L}\p{N}])|(?<=[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]) | (?=[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}])/gu;
const PLAIN_WORDS = /^(?:[!-~]|(?<=[A-Za-z\d]) (?=[A-Za-z\d])){0,200}$/;

/** Text as it is compared: in any letter case, spacing and style of quotes. */
export function normalise(text: string): string {
  // Most labels are plain words, which need none of the rest.
  if (PLAIN_WORDS.test(text)) return text.toLowerCase();
  return text
    .normalize('NFKC')
    .replace(INVISIBLE, '')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\s+/g, ' ')
    .toLowerCase()
    .replace(IDLE_SPACE, '');
}

/** Whether the label is the wanted text, or has a line that is. `wanted` is already normalised. */
export function saysWhole(label: string, wanted: string): boolean {
  if (label === '') return false;
  if (normalise(label) === wanted) return true;
  return label.includes('\n') && label.split('\n').some((line) => normalise(line) === wanted);
}

export function saysPart(label: string, wanted: string): boolean {
  return label !== '' && normalise(label).includes(wanted);
}

export function sameWords(label: string, wanted: string): boolean {
  return saysWhole(label, normalise(wanted));
}
