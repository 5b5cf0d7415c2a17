import { distance } from 'fastest-levenshtein';
import {
  type App,
  BASE_APPS,
  buildApk,
  loadApp,
  Phone,
  RELEASES,
  serveAdbd,
  serveAdbServer,
} from '#simulator';
import { Failure } from '../failure.ts';
import { aborted, interruption } from '../interrupt.ts';
import { writeNew } from '../new-files.ts';
import { printTable } from '../terminal.ts';
import { Undo } from '../undo.ts';

interface SimulateOptions {
  phones: number;
  app?: string[];
  latency: 'none' | 'fast' | 'usb';
  port: number;
  adbd?: boolean;
  logInputs?: boolean;
  release?: string;
  listReleases?: boolean;
  apkOut?: string;
}

/** Above the 1 of a phone's own apps, and the same for all, so that any release installs over any other. */
const VERSION_CODE = 2;

const CHOICES = [
  ...Object.entries(BASE_APPS).map(([name, app]) => ({
    name,
    kind: 'base',
    description: `${app.label}, unchanged`,
    app,
  })),
  ...RELEASES,
];

function releaseNamed(name: string): App {
  const found = CHOICES.find((choice) => choice.name === name);
  if (found) return found.app;
  const typed = name.slice(0, 60);
  const gap = (other: string): number => (other.includes(typed) ? 0 : distance(typed, other));
  const nearest = CHOICES.map((choice) => choice.name).toSorted((a, b) => gap(a) - gap(b));
  throw new Failure(
    'usage',
    `There is no release "${typed}". The nearest are ${nearest.slice(0, 3).join(', ')}; --list-releases has all`,
  );
}

async function writeApk(path: string, release: string | undefined): Promise<void> {
  if (release === undefined) throw new Failure('usage', '--apk-out needs --release, to say what to write');
  const app = releaseNamed(release);
  const apk = buildApk({ app, versionCode: VERSION_CODE, versionName: `${VERSION_CODE}.0-${release}` });
  await writeNew(path, apk);
  console.log(`Wrote ${path}: ${app.package}, for simulated phones`);
}

export async function simulate(options: SimulateOptions): Promise<void> {
  if (options.listReleases)
    printTable(
      ['NAME', 'KIND', 'CHANGE'],
      CHOICES.map(({ name, kind, description }) => [name, kind, description]),
    );
  else if (options.apkOut !== undefined) await writeApk(options.apkOut, options.release);
  else await servePhones(options);
}

function servePhones({
  phones: count,
  app: paths = [],
  release,
  latency,
  port,
  adbd,
  logInputs,
}: SimulateOptions): Promise<void> {
  const chosen = release === undefined ? [] : [releaseNamed(release)];
  const kept = [BASE_APPS.shop, BASE_APPS.settings].filter((app) => app.package !== chosen[0]?.package);
  const interrupted = interruption();
  return Undo.after(async (undo) => {
    const added = await Promise.all(paths.map((path) => loadApp(path))).catch(({ message }: Error) => {
      throw new Failure('usage', message);
    });
    const phones = Array.from({ length: count }, (_, at) => {
      const phone = new Phone({
        serial: `sim-${at + 1}`,
        apps: [...kept, ...chosen, ...added],
        latency,
        seed: at,
      });
      undo.add(() => phone.close());
      if (logInputs)
        phone.on('input', (input) => console.log(JSON.stringify({ serial: phone.serial, ...input })));
      return phone;
    });

    const listen = async (opening: ReturnType<typeof serveAdbServer>): Promise<number> => {
      const listener = await opening.catch(({ message }: Error) => {
        throw new Failure('setup', `The phones cannot listen (${message}). Choose another --port`);
      });
      undo.add(() => listener.close());
      return listener.port;
    };
    const what = count === 1 ? 'A simulated phone is' : `${count} simulated phones are`;
    if (adbd) {
      const ports = await Promise.all(
        phones.map((phone, at) => listen(serveAdbd(phone, { port: port && port + at }))),
      );
      console.log(
        [`${what} waiting for adb:`, ...ports.map((each) => `adb connect 127.0.0.1:${each}`)].join('\n  '),
      );
    } else {
      const bound = await listen(serveAdbServer(phones, { port }));
      console.log(`${what} ready. For tapfarm or adb to use them, set\n  ANDROID_ADB_SERVER_PORT=${bound}`);
    }
    await aborted(interrupted);
  });
}
