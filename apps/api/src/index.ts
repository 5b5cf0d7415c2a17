import type { AddressInfo } from 'node:net';
import { AccessService } from './access/access.service.ts';
import { AppModule } from './app.module.ts';
import { type ApiConfig, SetupError } from './config.ts';
import { Announcer } from './events/announcer.ts';
import { createApp } from './server/create-app.ts';
import { Drain, type Patience } from './server/drain.ts';
import { mountMonitoring } from './server/mount-monitoring.ts';
import { Setup } from './setup.ts';
import { openStores, type Stores } from './stores.ts';

export {
  type AccessSettings,
  type AdmissionRule,
  type ApiConfig,
  type Log,
  type OidcSettings,
  type S3Settings,
} from './config.ts';
export { ownUrl } from './http/own-url.ts';
export type { Patience } from './server/drain.ts';

export interface RunningApi {
  port: number;
  /** A farm admin's token, derived from the secret key. */
  operatorToken: string;
  /** A host token for a device agent that runs beside this API. */
  localHost(folderId: string, name: string): Promise<string>;
  /** By default, it waits for no request. */
  stop(patience?: Patience): Promise<void>;
}

export async function startApi(config: ApiConfig): Promise<RunningApi> {
  const stores = await openStores(config);
  return serveOn(stores, config).catch(async (error: unknown) => {
    // Open connections would keep the process alive.
    await stores.close();
    throw error;
  });
}

async function serveOn(stores: Stores, config: ApiConfig): Promise<RunningApi> {
  const app = await createApp(AppModule.on(config, stores), config);
  const fastify = app.getHttpAdapter().getInstance();
  const drain = new Drain(fastify);
  app.useGlobalInterceptors(drain);
  mountMonitoring(fastify, stores, app.get(AccessService), drain, config);
  const close = async (patience?: Patience): Promise<void> => {
    if (patience) await drain.run(patience);
    await app.close();
    await app.get(Announcer).idle();
  };
  const stop = (patience?: Patience): Promise<void> => close(patience).finally(() => stores.close());
  try {
    const setup = app.get(Setup);
    const operatorToken = await setup.run();
    await app.listen(config.port, config.host);
    const { port } = app.getHttpServer().address() as AddressInfo;
    return { port, operatorToken, localHost: (folderId, name) => setup.localHost(folderId, name), stop };
  } catch (error) {
    await close();
    const { syscall, code } = error as NodeJS.ErrnoException;
    if (syscall !== 'listen' && syscall !== 'getaddrinfo') throw error;
    throw new SetupError(
      code === 'EADDRINUSE'
        ? `Port ${config.port} is in use. Stop what holds it, or choose another with --port`
        : `The farm cannot listen on ${config.host}, port ${config.port} (${code}). Check --host and --port`,
    );
  }
}
