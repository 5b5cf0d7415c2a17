export const KINDS = ['phone', 'email', 'id', 'card', 'code'] as const;
export type Kind = (typeof KINDS)[number];

/** A private value, by its place in folded text. */
export interface Finding {
  kind: Kind;
  start: number;
  end: number;
}

/** What a value has in common with every other way to write it. */
export function keyOf(folded: string): string {
  return folded.includes('@') ? folded : folded.replace(/[^a-z\d]/g, '');
}

/** The matches that `accepts` takes. One that it turns down may still hold the start of another. */
export function matchesOf(
  kind: Kind,
  pattern: RegExp,
  text: string,
  accepts: (value: string, start: number, end: number) => boolean,
): Finding[] {
  const found: Finding[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [start, end] = [match.index, pattern.lastIndex];
    if (accepts(match[0], start, end)) found.push({ kind, start, end });
    else pattern.lastIndex = start + 1;
  }
  return found;
}

/** In order, with no overlap: the earliest wins, then the longest, then the first given. */
export function apart(findings: Finding[]): Finding[] {
  let reached = 0;
  return findings
    .toSorted((a, b) => a.start - b.start || b.end - a.end)
    .filter(({ start, end }) => {
      if (start < reached) return false;
      reached = end;
      return true;
    });
}
