export * from './compare.ts';
export { uncoveredPart, windowsOver } from './cover.ts';
export { describeElement, labelsOn, shortId, viewOf, viewOfElement } from './describe.ts';
export * from './geometry.ts';
export { type Aim, aim, aimAt, sight, type Sighting } from './locate.ts';
export { present } from './match.ts';
export { parseScreen, type ScreenContext } from './parse-screen.ts';
export { firstMatch } from './patterns.ts';
export { TreeError } from './read-tree.ts';
export * from './relocate/index.ts';
export { rewriteLabels } from './rewrite-labels.ts';
export * from './screen.ts';
export {
  checkedState,
  controlOf,
  hasRowsAbreast,
  isEnabled,
  isSlider,
  isSpinner,
  isSideways,
  switchOf,
} from './state.ts';
export { type Rendering, ScreenText } from './text/screen-text.ts';
export { sameWords } from './words.ts';
