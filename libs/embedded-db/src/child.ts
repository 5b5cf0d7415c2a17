// The database's own process.
import { chmodSync, mkdirSync } from 'node:fs';
import { enableCompileCache } from 'node:module';
import { extname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { lockFile } from '#file-lock';
import type { ChildReport, ChildSettings } from './child-protocol.ts';
import { startMaintenance } from './maintenance.ts';
import { Session } from './session.ts';
import { openFront } from './wire/front.ts';

/** Longer than the watchdog lets an orphaned holder live. */
const LOCK_WAIT_MS = 3000;

async function report(message: ChildReport): Promise<void> {
  if (process.connected) await new Promise((done) => process.send?.(message, done));
}

async function serve(settings: ChildSettings, parentDone: Promise<unknown>): Promise<void> {
  mkdirSync(settings.dataDir, { recursive: true });
  if (!(await lockFile(join(settings.dataDir, 'lock'), LOCK_WAIT_MS))) return report({ kind: 'locked' });
  chmodSync(settings.dataDir, 0o700);

  enableCompileCache();
  const { openCluster } = await import('./storage/cluster.ts');
  const cluster = await openCluster(settings.dataDir);
  const session = new Session(cluster);
  const front = await openFront(session, settings);
  const stopMaintenance = startMaintenance(session, settings.maintenanceMs);
  await report({ kind: 'ready', ...front.address });

  await parentDone;
  stopMaintenance();
  front.close();
  // Open transactions roll back before this turn comes, and it is never given up.
  await session.acquire();
  await cluster.close();
}

// A console or a service manager signals every process at once, but the parent still needs its database
// while it shuts down.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});

const settings = JSON.parse(process.argv[2] ?? '') as ChildSettings;
const parentDone = process.connected
  ? new Promise((done) => process.once('disconnect', done))
  : Promise.resolve();
new Worker(new URL(`watchdog${extname(import.meta.url)}`, import.meta.url), {
  workerData: settings.parentPid,
});

try {
  await serve(settings, parentDone);
} catch (error) {
  await report({ kind: 'failed', reason: error instanceof Error ? error.message : String(error) });
  await parentDone;
  process.exit(1);
}
// Leaving first could overtake the report on its way to the parent.
await parentDone;
process.exit(0);
