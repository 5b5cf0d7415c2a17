import { loadApp, Phone, serveAdbd, serveAdbServer, settingsApp, shopApp } from '#simulator';
import { Failure } from '../failure.ts';
import { aborted, interruption } from '../interrupt.ts';
import { Undo } from '../undo.ts';

interface SimulateOptions {
  phones: number;
  app?: string[];
  latency: 'none' | 'fast' | 'usb';
  port: number;
  adbd?: boolean;
  logInputs?: boolean;
}

export function simulate({
  phones: count,
  app: paths = [],
  latency,
  port,
  adbd,
  logInputs,
}: SimulateOptions): Promise<void> {
  const interrupted = interruption();
  return Undo.after(async (undo) => {
    const added = await Promise.all(paths.map((path) => loadApp(path))).catch(({ message }: Error) => {
      throw new Failure('usage', message);
    });
    const phones = Array.from({ length: count }, (_, at) => {
      const phone = new Phone({
        serial: `sim-${at + 1}`,
        apps: [shopApp, settingsApp, ...added],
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
