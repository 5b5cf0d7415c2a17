export {
  type Control,
  type Device,
  DeviceFault,
  type FaultKind,
  type Input,
  type Screenshot,
} from './device.ts';
export { Engine } from './engine.ts';
export { Halt, outcomeOf } from './outcome.ts';
export { pause } from './pause.ts';
export type { StepResult } from './run-step.ts';
export { withTimeLimit } from './time-limit.ts';
