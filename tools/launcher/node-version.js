/**
 * 22.18 is the first release that both satisfies our dependencies and runs TypeScript files unaided.
 * @param {string} version As in `process.versions.node`.
 * @returns {boolean}
 */
export function nodeIsRecent(version) {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  if (major === 22) return minor >= 18;
  if (major === 23) return minor >= 6;
  return major >= 24;
}
