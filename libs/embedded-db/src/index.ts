export { DataDirLockedError } from './errors.ts';
export { startEmbeddedDb, type EmbeddedDb, type EmbeddedDbExit, type EmbeddedDbOptions } from './start.ts';
