// PGlite carries on after Postgres has given up, and may then answer wrongly. Ending the process is safe,
// since the next start replays the log.
import { writeSync } from 'node:fs';
import type { PGlite } from '@electric-sql/pglite';

/** The status with which an ordinary SQL error unwinds out of Postgres's main loop. */
const SQL_ERROR_STATUS = 100;

/** Watches Postgres's log for what a full disk or a failed fsync leads to. */
export function exitIfFatal(line: string): boolean {
  if (/\b(FATAL|PANIC): /.test(line)) exit(line);
  return false;
}

/** PGlite swallows a WebAssembly trap, and the interrupted statement would seem to have succeeded. */
export function exitOnTrap({ Module: postgres }: PGlite): void {
  const step = postgres._PostgresMainLoopOnce;
  postgres._PostgresMainLoopOnce = (): void => {
    try {
      step();
    } catch (error) {
      if ((error as { status?: number }).status !== SQL_ERROR_STATUS) exit(String(error));
      throw error;
    }
  };
}

function exit(reason: string): never {
  writeSync(2, `tapfarm: the embedded database stopped: ${reason}\n`);
  process.exit(1);
}
