import { once } from 'node:events';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import type { Jobs } from './thread.ts';

const inTurn = pLimit(1);

/** For a server: reads or writes users' files on a thread of its own, one at a time, in bounded memory. */
export function inFileThread<Name extends keyof Jobs>(
  name: Name,
  ...args: Parameters<Jobs[Name]>
): Promise<Awaited<ReturnType<Jobs[Name]>>> {
  const done = inTurn(async () => {
    const worker = new Worker(new URL(`thread${extname(import.meta.url)}`, import.meta.url), {
      workerData: { name, args },
      resourceLimits: { maxOldGenerationSizeMb: 1024 },
    });
    try {
      const answer: unknown[] = await once(worker, 'message', { signal: AbortSignal.timeout(120_000) });
      return answer[0];
    } finally {
      void worker.terminate();
    }
  });
  return done as Promise<Awaited<ReturnType<Jobs[Name]>>>;
}
