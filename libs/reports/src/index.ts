// Nothing here loads a large library: each format that needs one is imported when it is written.
export { fileName, Names } from './file-names.ts';
export { junit } from './junit.ts';
export { markdown } from './markdown.ts';
export type { Result } from './result.ts';
export { isSnapshot, itemsOf, type Source, type Stored } from './source.ts';
export { writeReport, type Writing } from './write.ts';
export { sheetResults } from './sheet-results.ts';
export { oneLine } from './text.ts';
export { facts, type Voice, voiceOf } from './voice.ts';
