import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

export const PEERS = {
  'maestro-runner': '1.1.27',
  appium: '4.1.0',
  'appium-uiautomator2-driver': '10.8.7',
};

/** Installs the peers under `cache`, apart from the project's dependencies, and gives their folder. */
export async function installPeers(cache: string): Promise<string> {
  const folder = join(cache, Object.values(PEERS).join('_'));
  const stamp = join(folder, 'installed');
  if (existsSync(stamp)) return folder;
  console.log(`Installing the peers in ${folder}`);
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies: PEERS }));
  // No script runs, so none of their code does while there is a network.
  const args = ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund'];
  if (spawnSync('npm', args, { cwd: folder, stdio: 'inherit' }).status !== 0)
    throw new Error('the peers could not be installed. --no-peers runs without them.');
  await writeFile(stamp, '');
  return folder;
}
