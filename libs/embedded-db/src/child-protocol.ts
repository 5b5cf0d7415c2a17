/** The child's one argument, as JSON. It holds no secret, since anyone can read a command line. */
export interface ChildSettings {
  dataDir: string;
  parentPid: number;
  idleTransactionMs: number;
  maintenanceMs: number;
}

/** The child's one message. The parent sends none: closing the channel means "stop". */
export type ChildReport =
  | { kind: 'ready'; host: string; port: number; password: string }
  | { kind: 'locked' }
  | { kind: 'failed'; reason: string };
