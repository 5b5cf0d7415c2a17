/** Apps group digits as they please, and may change the letter case. */
const SEPARATORS = String.raw`[\s\-()./,:]{0,2}`;

/** Gives the way to put `[secret NAME]` wherever one of these is in a text. */
export function secretMask(secrets: [name: string, value: string][]): (text: string) => string {
  const rules = secrets
    // A secret that holds another goes first, or its remainder would show.
    .toSorted(([, a], [, b]) => b.length - a.length)
    .map(([name, value]) => ({ pattern: patternOf(value), mask: `[secret ${name}]` }));
  return (text) => rules.reduce((masked, { pattern, mask }) => masked.replace(pattern, () => mask), text);
}

function patternOf(secret: string): RegExp {
  const digits = secret.replace(/[\s\-().]/g, '');
  if (/^\d{4,}$/.test(digits)) return new RegExp(digits.split('').join(SEPARATORS), 'g');
  return new RegExp((secret.trim() || secret).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'gi');
}
