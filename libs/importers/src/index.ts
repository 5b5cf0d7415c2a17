export { type ApkFacts, readApk } from './apk.ts';
export { readFlows } from './find-flows.ts';
export { type Flow, parseFlow } from './flow-file.ts';
export { type FileProblem, InputError } from './input-error.ts';
