export { edited } from './actions/input.ts';
export * from './device.ts';
export { Engine } from './engine.ts';
export type { StepResult } from './journal.ts';
export { Halt, outcomeOf, StepFailure } from './outcome.ts';
export { pause } from './pause.ts';
export { NO_FOLDER, type TaskFolder } from './stage.ts';
export { type Untimed, withTimeLimit } from './time-limit.ts';
export * from './pilot.ts';
