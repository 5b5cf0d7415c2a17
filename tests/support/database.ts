import { join } from 'node:path';
import { Pool } from 'pg';
import { startEmbeddedDb } from '#embedded-db';
import { layBlankDatabase } from './blank-database.ts';
import type { Sandbox } from './sandbox.ts';

export async function startDatabase(sandbox: Sandbox) {
  const dataDir = join(sandbox.home, 'database');
  await layBlankDatabase(dataDir);
  const database = await startEmbeddedDb({ dataDir });
  sandbox.defer(() => database.stop());
  return database;
}

/** An embedded database for the sandbox's farm to use, which the caller can write to as well. */
export async function openDatabase(sandbox: Sandbox): Promise<Pool> {
  const { connection } = await startDatabase(sandbox);
  const pool = new Pool({ ...connection, max: 1 });
  sandbox.defer(() => pool.end());
  const { host, port, user, password, database: name } = connection;
  const query = new URLSearchParams({ host, port: String(port) });
  sandbox.env.DATABASE_URL = `postgresql://${user}:${password}@localhost/${name}?${query.toString()}`;
  return pool;
}
