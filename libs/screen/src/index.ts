export * from './compare.ts';
export { uncoveredPart, windowsOver } from './cover.ts';
export { describeElement, labelsOn, viewOf } from './describe.ts';
export * from './geometry.ts';
export { type Aim, aim, present, sight, type Sighting } from './locate.ts';
export { parseScreen, type ScreenContext } from './parse-screen.ts';
export { TreeError } from './read-tree.ts';
export { rewriteLabels } from './rewrite-labels.ts';
export * from './screen.ts';
