export { chooseModel, transportOf } from './choice.ts';
export { settingsFromEnvironment } from './environment.ts';
export { Relay, type RelayOptions } from './relay.ts';
export { costOf, type Tokens } from './tally.ts';
