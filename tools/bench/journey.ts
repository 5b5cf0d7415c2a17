import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, realpath, rm } from 'node:fs/promises';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { userAdbAddress } from '#android';
import { installPeers } from './journey/peers.ts';
import type { Plan, Profile } from './journey/race.ts';

export interface JourneyOptions {
  rounds: number;
  latency?: Profile;
  peers: boolean;
}

const CACHE = join(envPaths('tapfarm', { suffix: '' }).cache, 'bench');

/** With these before it, a command has a network of its own, in which there is only loopback. */
const UNSHARE = [
  '--map-root-user',
  '--net',
  'sh',
  '-c',
  'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"',
  'sh',
];

function canIsolate(): boolean {
  const { status, error, stderr } = spawnSync('unshare', [...UNSHARE, 'true'], { encoding: 'utf8' });
  if (status === 0) return true;
  console.log(
    `No network namespace can be made here (${error?.message ?? stderr.trim()}), so no peer is run.\n` +
      'They need Linux, with unshare, ip and user namespaces.',
  );
  return false;
}

/** Times one journey through an app on a simulated phone, as Tapfarm and its peers drive it. */
export async function benchJourney({ rounds, latency, peers }: JourneyOptions): Promise<void> {
  const { program } = userAdbAddress();
  if (!program)
    throw new Error('the journey needs adb. Install the Android platform tools, or set ANDROID_HOME.');
  const isolated = canIsolate();
  const plan: Plan = {
    rounds,
    profiles: latency ? [latency] : ['fast', 'usb'],
    adb: await realpath(program),
    peers: peers && isolated ? await installPeers(join(CACHE, 'peers')) : undefined,
    logs: join(CACHE, 'logs'),
  };
  await rm(plan.logs, { recursive: true, force: true });
  await mkdir(plan.logs, { recursive: true });

  const args = [
    ...process.execArgv,
    join(import.meta.dirname, 'journey/race-process.ts'),
    JSON.stringify(plan),
  ];
  const race = isolated
    ? spawn('unshare', [...UNSHARE, process.execPath, ...args], { stdio: 'inherit' })
    : spawn(process.execPath, args, { stdio: 'inherit' });
  const stop = (): void => void race.kill();
  process.once('SIGTERM', stop);
  await once(race, 'exit');
  process.off('SIGTERM', stop);
  if (race.exitCode !== 0) throw new Error(`the journey did not end well. Its logs are in ${plan.logs}`);
}
