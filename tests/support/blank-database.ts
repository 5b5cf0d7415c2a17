// Creating a cluster is half of the work of a farm's first start. So a run of the tests creates one, and copies it.
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync } from 'node:fs';
import { join } from 'node:path';

let blank: Promise<string> | undefined;

/** It has no tables, so each farm still runs the migrations. */
async function makeBlank(shared: string) {
  const folder = join(shared, 'database');
  if (existsSync(folder)) return folder;
  const draft = mkdtempSync(`${folder}-`);
  const { startEmbeddedDb } = await import('#embedded-db');
  await (await startEmbeddedDb({ dataDir: draft })).stop();
  try {
    renameSync(draft, folder);
  } catch (error) {
    // Another worker may have been quicker.
    if (!existsSync(folder)) throw error;
  }
  return folder;
}

/** Puts an empty database where there is none. Outside Jest it does nothing, so benchmarks time a real first start. */
export async function layBlankDatabase(dataDir: string) {
  const shared = process.env.TAPFARM_TEST_SHARED;
  if (!shared || existsSync(dataDir)) return;
  const from = await (blank ??= makeBlank(shared));
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  cpSync(from, dataDir, { recursive: true });
}
