import { join } from 'node:path';
import { type ApiConfig, startApi } from '#api';
import { startEmbeddedDb } from '#embedded-db';
import { layBlankDatabase } from './blank-database.ts';
import { ROOT, type Sandbox } from './sandbox.ts';

export async function startDatabase(sandbox: Sandbox) {
  const dataDir = join(sandbox.home, 'database');
  await layBlankDatabase(dataDir);
  const database = await startEmbeddedDb({ dataDir });
  sandbox.defer(() => database.stop());
  return database;
}

/** An API in the test's own process. */
export async function startOwnApi(sandbox: Sandbox, config: Partial<ApiConfig>) {
  const api = await startApi({
    host: '127.0.0.1',
    port: 0,
    version: 'test',
    migrationsDir: join(ROOT, 'prisma/migrations'),
    dashboardDir: join(ROOT, 'dist/dashboard'),
    blobs: { folder: join(sandbox.home, 'blobs') },
    secretKey: 'a key for this test alone',
    ...config,
  } as ApiConfig);
  sandbox.defer(() => api.stop());
  return api;
}
