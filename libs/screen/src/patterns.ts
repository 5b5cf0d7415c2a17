import { RE2JS } from 're2js';
import { compilePattern } from '#contracts';

const MAX_KEPT = 200;
const compiled = new Map<string, RE2JS>();

/** A test of whole texts. A wait asks for the same pattern at every poll, so the latest are kept. */
export function patternTest(source: string): (text: string) => boolean {
  const pattern = compiled.get(source) ?? compile(source);
  compiled.delete(source);
  compiled.set(source, pattern);
  if (compiled.size > MAX_KEPT) compiled.delete(compiled.keys().next().value ?? source);
  return (text) => pattern.testExact(text);
}

function compile(source: string): RE2JS {
  try {
    return compilePattern(source);
  } catch {
    // A case's patterns are checked when it is read, but a variable's value can still break one.
    return compilePattern(RE2JS.quote(source));
  }
}

/** The first match in the text, or its first group if the pattern has one. */
export function firstMatch(source: string, text: string): string | undefined {
  const matcher = compilePattern(source).matcher(text);
  return matcher.find() ? (matcher.group(Math.min(1, matcher.groupCount())) ?? '') : undefined;
}
