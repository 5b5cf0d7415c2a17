import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { ConsoleLogger, Logger } from '@nestjs/common';
import { Bus } from '../bus/bus.ts';
import { nestLogger } from '../monitoring/log.ts';
import { BlobWatch } from './blob-watch.ts';
import { FolderBlobs } from './folder-blobs.ts';

test("the farm's log has the end of an outage, as it has the start", async () => {
  const home = await mkdtemp(join(tmpdir(), 'tapfarm-blobs-'));
  const [root, errors, back] = [join(home, 'blobs'), [] as string[], Promise.withResolvers<string>()];
  const error = (message: string) => void errors.push(message);
  Logger.overrideLogger(nestLogger({ error, warn: error, info: back.resolve, debug: () => undefined }));
  const blobs = new FolderBlobs(root);
  const watch = new BlobWatch(blobs, new Bus(undefined));
  try {
    await writeFile(root, 'A file, where the folder should be');
    await expect(watch.keep('tree', () => blobs.write('a/b', Buffer.from('c')))).rejects.toThrow('Try again');
    expect(errors).toEqual([expect.stringContaining('takes nothing')]);
    await rm(root);
    expect(await back.promise).toBe('The blob store takes evidence again');
  } finally {
    watch.onModuleDestroy();
    Logger.overrideLogger(new ConsoleLogger());
    await rm(home, { recursive: true });
  }
});
