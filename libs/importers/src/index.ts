import type * as Sheets from './sheets/index.ts';

export { type BuildFiles, readBuild } from './apk.ts';
export { readText } from './file-source.ts';
export { readFlows, surveyFlows } from './find-flows.ts';
export type { Flow } from './flow.ts';
export { inFileThread } from './in-thread.ts';
export { describeFileProblem, type FileProblem, InputError } from './input-error.ts';
export { isWithin, pushedFiles } from './pushed-files.ts';
export { planRewrite } from './rewrite-flow.ts';
export { diffOf, type Revise, type Rewrite } from './rewrite-text.ts';
export type { SentFlows } from './sent-flows.ts';
export { writeFlow } from './write-flow.ts';
export { MAX_FLOW_BYTES, parseYaml } from './yaml-text.ts';

/** Loaded when asked for, so that running a flow file does not wait for it. */
export function loadSheets(): Promise<typeof Sheets> {
  return import('./sheets/index.ts');
}
