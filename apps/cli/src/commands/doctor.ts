import { AdbServer, DeviceScanner, userAdbAddress } from '#android';
import { FarmClient } from '#client';
import { CONNECTION_REMEDIES, NO_MODEL } from '#contracts';
import { Relay } from '#relay';
import { EXIT } from '../failure.ts';
import { findFarm } from '../farm/connect.ts';
import { VERSION } from '../package-files.ts';
import { modelFromEnvironment } from '../run/model-settings.ts';
import { paint, plain, printJson } from '../terminal.ts';

interface Finding {
  about: string;
  /** A note is something missing that not everyone needs. */
  state: 'ok' | 'note' | 'problem';
  message: string;
}

const PROBE_MS = 240_000;
const MARKS = { ok: paint('green', '✓'), note: paint('yellow', '!'), problem: paint('red', '✗') };

async function checkImages(): Promise<Finding[]> {
  const { default: sharp } = await import('sharp');
  await sharp({ create: { width: 8, height: 8, channels: 3, background: 'white' } })
    .jpeg()
    .toBuffer();
  return [{ about: 'images', state: 'ok', message: `sharp ${sharp.versions.sharp} can write screenshots` }];
}

async function checkAdb(): Promise<Finding[]> {
  const address = userAdbAddress();
  const devices = await new DeviceScanner(new AdbServer(address)).scan().catch((error: Error) => error);
  if (devices instanceof Error)
    return [{ about: 'adb', state: address.program ? 'problem' : 'note', message: devices.message }];
  const none: Finding = {
    about: 'devices',
    state: 'note',
    message: 'None. Start an emulator, or attach a phone with USB debugging on',
  };
  return [
    {
      about: 'adb',
      state: 'ok',
      message: `A server answers on port ${address.port}${address.program ? `; adb is ${address.program}` : ''}`,
    },
    ...(devices.length === 0 ? [none] : []),
    ...devices.map(({ serial, connection, model, android }): Finding =>
      connection === 'online'
        ? { about: serial, state: 'ok', message: `${model}, Android ${android}` }
        : { about: serial, state: 'problem', message: `${connection}. ${CONNECTION_REMEDIES[connection]}` },
    ),
  ];
}

async function checkFarm(): Promise<Finding[]> {
  const address = findFarm();
  if (!address)
    return [
      {
        about: 'farm',
        state: 'note',
        message: 'None is running here. "tapfarm up" starts one; TAPFARM_URL names another',
      },
    ];
  const client = new FarmClient(address);
  const [me, { hosts }, { devices }] = await Promise.all([client.me(), client.hosts(), client.devices()]);
  const usable = devices.filter(({ state }) => state === 'idle' || state === 'busy').length;
  return [
    {
      about: 'farm',
      state: 'ok',
      message: `${client.url}, as ${me.name} (${me.role}) in the project ${me.project}`,
    },
    ...hosts.map(({ name, connected }): Finding =>
      connected
        ? { about: `host ${name}`, state: 'ok', message: 'Connected' }
        : { about: `host ${name}`, state: 'problem', message: 'Not connected. Start its device agent' },
    ),
    usable > 0
      ? { about: 'farm devices', state: 'ok', message: `${usable} can take tasks` }
      : {
          about: 'farm devices',
          state: 'problem',
          message: 'None can take tasks. "tapfarm devices" says why',
        },
  ];
}

/** The farm's model if there is a farm, and else the one that `run --local` would use. */
async function checkModel(): Promise<Finding[]> {
  const address = findFarm();
  const client = address && new FarmClient(address);
  const local = client ? undefined : modelFromEnvironment();
  if (!(client ? (await client.model()).settings : local))
    return [{ about: 'model', state: 'note', message: `None. ${NO_MODEL}` }];
  const relay = local && new Relay(local);
  const probe = await (relay?.probe(AbortSignal.timeout(PROBE_MS)).finally(() => relay.close()) ??
    client?.probeModel());
  return (probe?.findings ?? []).map((finding) => ({ ...finding, about: `model ${finding.about}` }));
}

export async function doctor({ json }: { json?: boolean }): Promise<void> {
  const checks = Object.entries({
    images: checkImages,
    adb: checkAdb,
    farm: checkFarm,
    model: checkModel,
  }).map(([about, check]) =>
    check().catch(({ message }: Error): Finding[] => [{ about, state: 'problem', message }]),
  );
  const findings: Finding[] = [
    { about: 'tapfarm', state: 'ok', message: `${VERSION}, on Node ${process.versions.node}` },
    ...(await Promise.all(checks)).flat(),
  ];
  if (findings.some(({ state }) => state === 'problem')) process.exitCode = EXIT.undecided;
  if (json) return printJson({ findings });
  for (const { about, state, message } of findings)
    console.log(`${MARKS[state]} ${plain(`${about}: ${message}`)}`);
}
