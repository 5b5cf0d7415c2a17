import { createHash } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import type { DeviceFacts, DriverName } from '#contracts';
import { type Control, type Device, DeviceFault, type Input, type Screenshot } from '#engine';
import { type FileLock, lockFile } from '#file-lock';
import type { Screen, ScreenContext } from '#screen';
import type { AdbServer } from './adb/adb-server.ts';
import type { Link } from './adb/link.ts';
import { sh } from './adb/quote.ts';
import { launchApp } from './commands/launch.ts';
import { type Apk, install, isInstalled } from './commands/packages.ts';
import { foregroundApp, parseDisplaySize } from './commands/windows.ts';
import type { Driver } from './driver.ts';
import { ServerDriver } from './server/server-driver.ts';
import { ShellDriver } from './shell-driver.ts';

/** Older devices have no exit codes over adb, and no `cmd`. */
const MIN_API = 24;

/** A phone or emulator, as the engine sees it. Nothing touches the device before `prepare`. */
export class AndroidDevice implements Device {
  readonly facts: DeviceFacts;
  readonly driverName: DriverName;
  readonly #lockName: string;
  readonly #link: Link;
  readonly #driver: Driver;
  #lock: FileLock | undefined;
  #context: ScreenContext = {};

  constructor(server: AdbServer, facts: DeviceFacts, driverName: DriverName) {
    this.facts = facts;
    this.driverName = driverName;
    this.#lockName = createHash('sha256').update(`${server.address.port} ${facts.serial}`).digest('hex');
    this.#link = server.link(facts.serial);
    this.#driver =
      driverName === 'server'
        ? new ServerDriver(this.#link, facts.api_level ?? 0)
        : new ShellDriver(this.#link);
  }

  /** Call it for each new holder. */
  async prepare(control: Control): Promise<void> {
    const { serial, api_level: apiLevel } = this.facts;
    if (apiLevel !== null && apiLevel < MIN_API) {
      throw new DeviceFault(
        'refused',
        `${serial} has API level ${apiLevel}. Tapfarm needs Android 7 or later`,
      );
    }
    this.#lock ??= await this.#takeLock();
    const [{ stdout }] = await Promise.all([
      this.#link.shell(sh`wm size; settings get secure default_input_method`, { signal: control.signal }),
      this.#driver.start(control),
    ]);
    this.#context = { display: parseDisplaySize(stdout), keyboardPackage: /^([\w.]+)\//m.exec(stdout)?.[1] };
  }

  /** Leases keep a farm's holders apart. This keeps apart a farm and `run --local`, or two of either. */
  async #takeLock(): Promise<FileLock> {
    const folder = join(tmpdir(), `tapfarm-devices-${userInfo().uid}`);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const lock = await lockFile(join(folder, this.#lockName), 1000);
    if (lock) return lock;
    throw new DeviceFault(
      'unreachable',
      `Another Tapfarm process holds ${this.facts.serial}. If that is a farm, run through it, or withdraw the device with "tapfarm devices withdraw"`,
    );
  }

  /** Installs a build, unless the device has these very bytes. The app's data is kept. */
  async install(apk: Apk, control: Control): Promise<void> {
    if (!(await isInstalled(this.#link, apk, control.signal))) await install(this.#link, apk, control);
  }

  readScreen(signal: AbortSignal): Promise<Screen> {
    return this.#driver.readScreen(this.#context, signal);
  }

  screenshot(when: 'next' | 'fresh', signal: AbortSignal): Promise<Screenshot> {
    return this.#driver.screenshot(when, signal);
  }

  foregroundApp(signal: AbortSignal): Promise<string | undefined> {
    return foregroundApp(this.#link, signal);
  }

  send(input: Input, control: Control): Promise<void> {
    return input.kind === 'launch'
      ? launchApp(this.#link, input.app, input.start, control)
      : this.#driver.send(input, control);
  }

  async close(): Promise<void> {
    if (!this.#lock) return;
    await this.#driver.close();
    this.#lock.release();
    this.#lock = undefined;
  }
}
