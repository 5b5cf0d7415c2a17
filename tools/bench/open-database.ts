import { join } from 'node:path';
import { Pool } from 'pg';
import { startEmbeddedDb } from '#embedded-db';
import type { Sandbox } from '../../tests/support/sandbox.ts';

/** An embedded database for the sandbox's farm to use, which the benchmark can write to as well. */
export async function openDatabase(sandbox: Sandbox): Promise<Pool> {
  const database = await startEmbeddedDb({ dataDir: join(sandbox.home, 'database') });
  const pool = new Pool({ ...database.connection, max: 1 });
  sandbox.defer(() => pool.end().then(() => database.stop()));
  const { host, port, user, password, database: name } = database.connection;
  const query = new URLSearchParams({ host, port: String(port) });
  sandbox.env.DATABASE_URL = `postgresql://${user}:${password}@localhost/${name}?${query.toString()}`;
  return pool;
}
