import { fstatSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, join } from 'node:path';
import { FarmClient } from '#client';
import type { DeviceAgent, DeviceSource } from '#device-agent';
import { Failure } from '../failure.ts';
import { addressesToConnect } from '../farm/adb-connect.ts';
import { publicUrlOf } from '../farm/connect.ts';
import { DataFolder } from '../farm/data-folder.ts';
import { startDemoPhones } from '../farm/demo-phones.ts';
import { hostPlugins, type PluginOptions } from '../farm/host-plugins.ts';
import { openLog } from '../farm/log.ts';
import { serve } from '../farm/serve.ts';
import { readSettings, type ServeOptions } from '../farm/settings.ts';
import { aborted, interruption } from '../interrupt.ts';
import { packagePath, VERSION } from '../package-files.ts';
import { logLine, paint } from '../terminal.ts';
import { Undo } from '../undo.ts';

interface UpOptions extends ServeOptions, PluginOptions {
  demo?: boolean;
  adb: boolean;
  enrolEmulators?: boolean;
  connect?: string[];
}

/** Its device agent has stopped by then, so little that is in flight can still finish. */
const PATIENCE = { delayMs: 0, limitMs: 2000 };

export function up(options: UpOptions): Promise<void> {
  const interrupted = interruption();
  return Undo.after(async (undo) => {
    const settings = readSettings(options);
    const connect = addressesToConnect(options.connect);
    const log = openLog(options.demo);
    const plugins = await hostPlugins(options);
    const folder = await DataFolder.open(options.dataDir);
    const demoPort = options.demo ? startDemoPhones(undo) : undefined;
    // Its failure is met below, where it is awaited.
    demoPort?.catch(() => undefined);
    const { api, url, database, broken } = await serve(
      options,
      settings,
      folder,
      { log, patience: PATIENCE },
      undo,
    );

    const [{ DeviceAgent }, { userAdbAddress }] = await Promise.all([
      import('#device-agent'),
      import('#android'),
    ]);
    const sources: DeviceSource[] = [];
    if (demoPort) sources.push({ adb: { port: await demoPort }, enrolEmulators: true });
    if (options.adb)
      sources.push({ adb: userAdbAddress(), enrolEmulators: options.enrolEmulators === true, connect });
    const name =
      hostname()
        .split('.')[0]
        ?.replace(/[^\w-]/g, '')
        .slice(0, 64) || 'local';
    const token = await api.localHost(await folder.keep('folder-id'), name);
    const secretsDir = join(folder.path, 'device-secrets');
    const agent: DeviceAgent = new DeviceAgent({
      url,
      token,
      version: VERSION,
      sources,
      secretsDir,
      ...plugins,
      database,
      log: log.warn,
      note: log.info,
    });
    undo.add(() => agent.stop());
    await agent.start();

    const client = new FarmClient({ url, token: api.operatorToken });
    const ended = Promise.race([aborted(interrupted), broken, agent.refused]);
    const leaving = new AbortController();
    undo.add(() => leaving.abort());
    const greeted = agent.joined.then(() =>
      greet(client, folder, options, settings.firstToken, leaving.signal),
    );
    const fault = await Promise.race([ended, greeted.then(() => ended)]);
    if (fault !== undefined) throw new Failure('setup', fault);
    log.warn('Stopping');
  });
}

async function greet(
  client: FarmClient,
  folder: DataFolder,
  { demo }: UpOptions,
  firstToken: string | undefined,
  leaving: AbortSignal,
): Promise<void> {
  const [{ devices }, { tasks }, { printDevices }] = await Promise.all([
    client.devices(),
    client.tasks({ limit: 1 }),
    import('./devices.ts'),
  ]);
  console.log(`\n${paint('bold', `Tapfarm is ready at ${client.url}`)}\nIts data is in ${folder.path}\n`);
  printDevices(devices);
  if (
    firstToken !== undefined &&
    !(await new FarmClient({ url: client.url, token: firstToken }).me().catch(() => false))
  ) {
    logLine(
      '\nTAPFARM_TOKEN is no token of this farm. Only a new farm takes it as its first; "tapfarm tokens add" makes others',
    );
  }

  if (demo && tasks.length === 0) {
    const [{ readFlows }, { runOnFarm }, { Progress }] = await Promise.all([
      import('#importers'),
      import('../run/on-farm.ts'),
      import('../run/progress.ts'),
    ]);
    console.log('\nRunning the examples on the simulated phones\n');
    // With an id, each is a case of the library, and its run is in that case's history.
    const flows = (await readFlows([packagePath('examples')])).map((flow) => ({
      ...flow,
      case: { id: `tapfarm-examples/${basename(flow.file)}`, ...flow.case },
    }));
    for (const flow of flows) await client.saveCase({ case: flow.case, folder: 'Examples' });
    const progress = new Progress(flows.length);
    progress.summarise(await runOnFarm(client, flows, { variables: {} }, progress, { leave: leaving }));
  }
  if (printsToJournal()) return;
  const link = (await publicUrlOf(client)) + (await client.signInLink()).path;
  console.log(`\nSign in to the dashboard: ${paint('cyan', link)}`);
  console.log(
    paint('dim', 'The link works once; "tapfarm dashboard" prints another. Ctrl-C stops the farm.'),
  );
}

/** A link that signs in as an admin does not belong in a log. systemd names the stream that it reads. */
function printsToJournal(): boolean {
  const { dev, ino } = fstatSync(process.stdout.fd);
  return process.env.JOURNAL_STREAM === `${dev}:${ino}`;
}
