import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Pool } from 'pg';
import { SetupError } from '../config.ts';

const MIGRATION_LOCK = 7_410_001;

/** Applies what is new in one transaction, under a lock, so that replicas may start together. */
export async function migrate(pool: Pool, folder: string): Promise<void> {
  const entries = await readdir(folder, { withFileTypes: true });
  const known = entries
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name)
    .sort();
  const client = await pool.connect().catch((error: unknown) => {
    const { message, code } = error as NodeJS.ErrnoException;
    throw new SetupError(`The database does not answer (${message || code}). Check DATABASE_URL`);
  });
  // Read first: the embedded database serves nobody else while a transaction is open.
  const scripts = await Promise.all(
    known.map((name) => readFile(join(folder, name, 'migration.sql'), 'utf8')),
  );
  try {
    await client.query(`BEGIN; SELECT pg_advisory_xact_lock(${MIGRATION_LOCK})`);
    await client.query('CREATE TABLE IF NOT EXISTS "Migration" (name text PRIMARY KEY)');
    const applied = (await client.query<{ name: string }>('SELECT name FROM "Migration"')).rows.map(
      ({ name }) => name,
    );
    if (applied.some((name) => !known.includes(name))) {
      throw new SetupError('This database was written by a newer Tapfarm. Upgrade this one');
    }
    for (const [at, name] of known.entries()) {
      if (applied.includes(name)) continue;
      await client.query(scripts[at] ?? '');
      await client.query('INSERT INTO "Migration" VALUES ($1)', [name]);
    }
    await client.query('COMMIT');
    client.release();
  } catch (error) {
    // Closing the connection rolls back.
    client.release(true);
    throw error;
  }
}
