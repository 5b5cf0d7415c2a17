import { fork } from 'node:child_process';
import { once } from 'node:events';
import { Failure } from '../failure.ts';
import type { Undo } from '../undo.ts';

/** Starts the demo's phones, and gives the port of their adb server. Drawing their screens needs a core of its own. */
export async function startDemoPhones(undo: Undo): Promise<number> {
  const child = fork(new URL('demo-phones-process.js', import.meta.url), {
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    // Ctrl-C is for the farm, which stops its attempts before their phones go.
    detached: process.platform !== 'win32',
  });
  const exited = once(child, 'exit');
  undo.add(() => {
    child.kill();
    return exited;
  });
  const [port] = (await Promise.race([once(child, 'message'), exited.then(() => [])])) as [number?];
  if (port === undefined) throw new Failure('setup', 'The simulated phones did not start');
  return port;
}
