import { spawnSync } from 'node:child_process';

/** Runs a script on this Node, and ends this process too if the script fails. */
export function runNode(args: string[], env: NodeJS.ProcessEnv = {}): void {
  const { status } = spawnSync(process.execPath, args, { stdio: 'inherit', env: { ...process.env, ...env } });
  if (status !== 0) process.exit(status ?? 1);
}
