// PGlite has none of Postgres's background processes, so their work is done here.
import { setImmediate as yieldToClients, setTimeout as sleep } from 'node:timers/promises';
import type { Session } from './session.ts';

/** A checkpoint lets old log be reused, and bounds what a start after a crash has to replay. */
const CHECKPOINT_AFTER_BYTES = 16 * 1024 * 1024;

const LOG_SINCE_CHECKPOINT = 'SELECT pg_current_wal_insert_lsn() - redo_lsn FROM pg_control_checkpoint()';

/** Roughly autovacuum's own rule: a tenth of the rows changed, or the oldest transaction id is getting old. */
const TABLES_DUE = `
  SELECT oid::regclass FROM pg_class
  WHERE relkind IN ('r', 'm', 't') AND relpersistence <> 't' AND (
    greatest(pg_stat_get_dead_tuples(oid), CASE WHEN relkind <> 't' AND relname <> 'pg_statistic' THEN pg_stat_get_mod_since_analyze(oid) END)
      > 500 + reltuples / 10
    OR age(relfrozenxid) > 200000000)`;

/** Returns the function that stops it. */
export function startMaintenance(session: Session, everyMs: number): () => void {
  let stopped = false;

  // Each statement queues like a client's, so nobody waits for more than one table.
  const inTurn = async (sql: string): Promise<string[][]> => {
    await yieldToClients();
    await session.acquire();
    try {
      await session.adopt(new Map());
      return await session.query(sql);
    } catch (error) {
      // A table may be dropped while it waits its turn.
      if ((error as { code?: string }).code !== '42P01')
        console.error(`tapfarm: database upkeep failed: ${String(error)}`);
      return [];
    } finally {
      session.release();
    }
  };

  void (async (): Promise<void> => {
    for (await sleep(everyMs); !stopped; await sleep(everyMs)) {
      const [logBytes] = (await inTurn(LOG_SINCE_CHECKPOINT)).flat();
      if (Number(logBytes) > CHECKPOINT_AFTER_BYTES) await inTurn('CHECKPOINT');
      await inTurn('SELECT pg_stat_force_next_flush()');
      for (const table of (await inTurn(TABLES_DUE)).flat()) await inTurn(`VACUUM (ANALYZE) ${table}`);
    }
  })();

  return () => {
    stopped = true;
  };
}
