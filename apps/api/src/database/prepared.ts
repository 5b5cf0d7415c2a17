const MOST_STATEMENTS = 300;
/** Lists of values make a new text for each length, which would never be used again. */
const MOST_VALUES = 24;
/** The best plan for these does not depend on the values. */
const PLANNED_ONCE = [
  /^(?:\s*WITH \w+ AS \(\s*)?INSERT /,
  /^SELECT pg_advisory/,
  // By one key, or by the one task or attempt that a few rows belong to.
  /WHERE \(*[\w".]*\b(?:id|hash|name|taskId|attemptId)"? (?:= \$|IN \(\$\d+\))/,
];

const names = new Map<string, string>();

/** Names the statements that are worth preparing, which halves their cost. The empty name prepares nothing. */
export function statementName({ sql, args }: { sql: string; args: unknown[] }): string {
  const known = names.get(sql);
  if (known !== undefined) return known;
  if (names.size >= MOST_STATEMENTS || args.length > MOST_VALUES) return '';
  if (!PLANNED_ONCE.some((pattern) => pattern.test(sql))) return '';
  const name = `s${names.size}`;
  names.set(sql, name);
  return name;
}
