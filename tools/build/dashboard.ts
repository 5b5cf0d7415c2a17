import { cpSync, rmSync } from 'node:fs';
import { runNode } from './run-node.ts';

const EXPORTED = 'apps/dashboard/out';
const SERVED = 'dist/dashboard';

runNode(['node_modules/next/dist/bin/next', 'build', 'apps/dashboard'], {
  NEXT_TELEMETRY_DISABLED: '1',
  NODE_ENV: 'production',
});
rmSync(SERVED, { recursive: true, force: true });
cpSync(EXPORTED, SERVED, { recursive: true });
rmSync(EXPORTED, { recursive: true });
