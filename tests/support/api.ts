import { join } from 'node:path';
import { type ApiConfig, startApi } from '#api';
import { ROOT, type Sandbox } from './sandbox.ts';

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
