import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { realFsync, syncFolder, syncTree } from './durability.ts';
import { exitIfFatal, exitOnTrap } from './fatal-errors.ts';

const SETTINGS = [
  'fsync=on',
  // The default, fdatasync, does nothing in PGlite.
  'wal_sync_method=fsync',
  'shared_buffers=32MB',
  'min_wal_size=32MB',
  'max_wal_size=128MB',
  'timezone=UTC',
  // Postgres sees only part of its stack here. It must stop a deep recursion before V8 does, with a trap.
  'max_stack_depth=100kB',
  // So that all it ever logs is its own death, and never a statement with its data.
  'log_min_messages=fatal',
  'log_min_error_statement=panic',
];

/** Opens the Postgres cluster in a data folder that the caller has locked, creating it the first time. */
export async function openCluster(dataDir: string): Promise<PGlite> {
  const cluster = join(dataDir, 'pgdata');
  if (!existsSync(cluster)) {
    // A kill halfway through would leave a cluster that looks whole, so it is made under another name.
    const draft = join(dataDir, 'pgdata.new');
    await createCluster(draft);
    await rename(draft, cluster);
    await syncFolder(dataDir);
  } else if (!existsSync(join(cluster, 'PG_VERSION'))) {
    // PGlite would write a new, empty cluster over whatever is left.
    throw new Error(
      `${cluster} is damaged: it has no PG_VERSION. Restore it from a backup, or move it away.`,
    );
  }
  const pglite = await PGlite.create({
    dataDir: cluster,
    extensions: { realFsync },
    startParams: [
      ...PGlite.defaultStartParams.filter((flag) => flag !== '-F'),
      ...SETTINGS.flatMap((setting) => ['-c', setting]),
    ],
    onStderr: exitIfFatal,
  });
  exitOnTrap(pglite);
  return pglite;
}

async function createCluster(folder: string): Promise<void> {
  await rm(folder, { recursive: true, force: true });
  const draft = await PGlite.create({ dataDir: folder });
  // Nothing could ever vacuum the templates, so they would hold back the transaction counter for good.
  await draft.exec('UPDATE pg_database SET datistemplate = false');
  for (const template of ['template0', 'template1']) await draft.exec(`DROP DATABASE ${template}`);
  await draft.close();
  await syncTree(folder);
}
