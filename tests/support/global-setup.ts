import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Makes a folder for what the suites of one run share. */
export default function globalSetup() {
  const folder = mkdtempSync(join(tmpdir(), 'tapfarm-tests-'));
  process.env.TAPFARM_TEST_SHARED = folder;
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
}
