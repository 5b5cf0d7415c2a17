export { sheetExcerpts } from './excerpts.ts';
export { writeSheet } from './export.ts';
export { readSheet } from './read.ts';
export { withResults } from './results.ts';
export { sheetTemplate } from './template.ts';
