import { Logger } from '@nestjs/common';
import { Redis } from 'ioredis';
import { SetupError } from '../config.ts';

export async function connectRedis(url: string): Promise<Redis> {
  // Commands fail at once during an outage, rather than pile up. The reconciler makes up for them.
  const redis = new Redis(url, { lazyConnect: true, enableOfflineQueue: false, maxRetriesPerRequest: 0 });
  let fault: string | undefined;
  let started = false;
  redis.on('ready', () => (fault = undefined));
  redis.on('error', (error: NodeJS.ErrnoException) => {
    const reason = error.message || error.code;
    if (started && fault === undefined) Logger.warn(`The connection was lost: ${reason}`, 'Redis');
    fault = reason;
  });
  await redis.connect().catch(() => {
    redis.disconnect();
    throw new SetupError(`Redis does not answer (${fault}). Check REDIS_URL`);
  });
  started = true;
  return redis;
}
