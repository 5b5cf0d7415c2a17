import { EventEmitter } from 'node:events';
import {
  DEFAULT_LIMITS,
  type DeviceFacts,
  type DriverName,
  type Health,
  type Installation,
  type Limits,
  type Recorded,
} from '#contracts';
import {
  type Control,
  type Crash,
  type Device,
  DeviceFault,
  type Foreground,
  type ImageTime,
  type Input,
  type Screenshot,
  type Sense,
} from '#engine';
import type { FileLock } from '#file-lock';
import type { Screen, ScreenContext } from '#screen';
import type { AdbServer } from './adb/adb-server.ts';
import type { Link } from './adb/link.ts';
import { sh } from './adb/quote.ts';
import { AndroidFiles } from './android-files.ts';
import { keyByCommand, KEYS } from './commands/input.ts';
import { clearApp, launchApp, openLink, stopApp, launchableApps } from './commands/launch.ts';
import { versionName } from './commands/packages.ts';
import { setPermissions } from './commands/permissions.ts';
import { Rotation } from './commands/rotation.ts';
import { foreground, keyboardWanted, screenContext } from './commands/windows.ts';
import { CrashLog } from './crash-log.ts';
import { lockDevice } from './device-lock.ts';
import type { Driver } from './driver.ts';
import { type Apk, type AppBuild, installBuild, type InstallOptions, wholeBuild } from './install/install.ts';
import { KnownSecrets } from './recordings/known-secrets.ts';
import { followLog, type LogEntry } from './recordings/log-stream.ts';
import { Logcat } from './recordings/logcat.ts';
import { hasServer } from './server/install-server.ts';
import { ServerDriver } from './server/server-driver.ts';
import { ShellDriver } from './shell-driver.ts';
import { TouchWatch } from './touch-watch.ts';
import { Viewfinder } from './viewfinder.ts';

/** Older devices have no exit codes over adb, and no `cmd`. */
export const MIN_API = 24;
/** How long the shell driver stands in for a server that kept dying, before that gets another chance. */
const FALLBACK_MS = 1_800_000;

/** A phone or emulator, as the engine sees it. Nothing touches the device before `prepare`. */
export class AndroidDevice implements Device {
  readonly facts: DeviceFacts;
  /** The driver that was asked for. */
  readonly driverName: DriverName;
  readonly files: AndroidFiles;
  readonly touches: TouchWatch;
  readonly secrets: KnownSecrets;
  readonly viewfinder = new Viewfinder();
  /** What passes between a holder and the device. A read comes with the time at which it was asked for. */
  readonly traffic = new EventEmitter<{
    read: [Screen, number];
    sending: [Input];
    sent: [Input];
    image: [Screenshot];
  }>();
  readonly #server: AdbServer;
  readonly #link: Link;
  readonly #crashes: CrashLog;
  readonly #rotation: Rotation;
  #driver: Driver;
  #fallbackUntil: number | undefined;
  #lock: FileLock | undefined;
  #context: ScreenContext = {};

  constructor(
    server: AdbServer,
    facts: DeviceFacts,
    driverName: DriverName,
    secrets: KnownSecrets = new KnownSecrets(),
  ) {
    this.secrets = secrets;
    this.facts = facts;
    this.driverName = driverName;
    this.#server = server;
    this.#link = server.link(facts.serial);
    this.files = new AndroidFiles(this.#link);
    this.touches = new TouchWatch(this.#link);
    this.#crashes = new CrashLog(this.#link);
    this.#rotation = new Rotation(this.#link);
    this.#driver = this.#make(driverName);
  }

  #make(name: DriverName): Driver {
    return name === 'server'
      ? new ServerDriver(this.#link, this.facts.api_level ?? 0)
      : new ShellDriver(this.#link);
  }

  /** Whether the shell driver is standing in for the server. */
  get fellBack(): boolean {
    return this.#fallbackUntil !== undefined;
  }

  /** Whether this process has the device, and so may touch it. */
  get isTaken(): boolean {
    return this.#lock !== undefined;
  }

  /** The first part of `prepare`, after which the device may be touched. */
  async take(): Promise<void> {
    const { serial, api_level: apiLevel } = this.facts;
    if (apiLevel !== null && apiLevel < MIN_API) {
      throw new DeviceFault(
        'refused',
        `${serial} has API level ${apiLevel}. Tapfarm needs Android 7 or later`,
      );
    }
    await this.secrets.recall();
    this.#lock ??= await lockDevice(this.#server, serial);
  }

  /** Call it for each new holder. */
  async prepare(control: Control, limits: Limits = {}): Promise<void> {
    await this.take();
    this.viewfinder.reset();
    this.#link.limits = { ...DEFAULT_LIMITS, ...limits };
    await this.#chooseDriver();
    [this.#context] = await Promise.all([
      screenContext(this.#link, control.signal),
      this.#driver.start(control),
      this.#crashes.start(),
    ]);
  }

  async #chooseDriver(): Promise<void> {
    const gaveUp = this.#driver instanceof ServerDriver && this.#driver.gaveUp;
    if (!gaveUp && performance.now() < (this.#fallbackUntil ?? Infinity)) return;
    await this.#driver.close();
    this.#driver = this.#make(gaveUp ? 'shell' : 'server');
    this.#fallbackUntil = gaveUp ? performance.now() + FALLBACK_MS : undefined;
  }

  /** It changes nothing. */
  async health(signal: AbortSignal): Promise<Health> {
    if (!(await this.#link.shell(sh`true`, { signal }).catch(() => undefined))) return 'silent';
    const driver = this.#driver;
    if (this.driverName === 'shell' || (driver instanceof ServerDriver && (await driver.answers(signal))))
      return 'well';
    if (!(await hasServer(this.#link, signal))) return 'no_server';
    return this.fellBack ? 'fell_back' : 'server_dead';
  }

  /** Call it only if `health` has found the server installed, and not running. */
  async restartServer(control: Control): Promise<void> {
    await this.take();
    await this.#driver.close();
    this.#driver = this.#make('server');
    this.#fallbackUntil = undefined;
    await this.prepare(control);
  }

  /** Puts back the settings that a holder's steps changed. What cannot be put back now, the next call will. */
  async tidy(): Promise<void> {
    await this.#rotation.restore().catch(() => undefined);
  }

  /** Installs what the device needs of a build, unless it has these very bytes. */
  install(build: AppBuild | Apk, control: Control, options?: InstallOptions): Promise<Installation> {
    return installBuild(this.#link, 'apks' in build ? build : wholeBuild(build), control, options);
  }

  /** Collects what the system and these apps log from now on. */
  logcat(apps: ReadonlySet<string>): Logcat {
    return new Logcat(this.#link, apps);
  }

  /** What the system and these apps log from now on, with nothing masked. */
  followLog(apps: ReadonlySet<string>, signal: AbortSignal): AsyncGenerator<LogEntry[]> {
    return followLog(this.#link, apps, signal);
  }

  /** Tells of each frame of the screen, if the driver has a stream, until the function that it gives is called. */
  watchFrames(listener: (frame: Screenshot) => void): (() => void) | undefined {
    return this.#driver.watchFrames?.(listener);
  }

  /** Where a recording is made. What the device does not tell is left out. */
  async describe(app: string | undefined, signal: AbortSignal): Promise<Recorded> {
    const { model, android } = this.facts;
    const { display } = this.#context;
    const version = app && (await versionName(this.#link, app, signal).catch(() => undefined));
    return {
      ...(model && { device: model }),
      ...(display && { resolution: `${display.width}x${display.height}` }),
      ...(android && { android }),
      ...(version && { app_version: version }),
    };
  }

  async readScreen(signal: AbortSignal): Promise<Screen> {
    const askedAt = Date.now();
    this.viewfinder.reading(this.#driver);
    const screen = await this.#driver.readScreen(this.#context, signal);
    this.viewfinder.read(screen, askedAt);
    this.secrets.see(screen);
    this.traffic.emit('read', screen, askedAt);
    return screen;
  }

  lacks(sense: Sense): string | undefined {
    return this.#driver.lacks[sense];
  }

  refresh(): boolean {
    return this.#driver.refresh();
  }

  async screenshot(when: ImageTime, signal: AbortSignal): Promise<Screenshot> {
    const driver = this.#driver;
    const image =
      when === 'before'
        ? (this.viewfinder.image(driver, this.secrets.any) ?? {
            ...(await driver.screenshot('fresh', signal)),
            late: true,
          })
        : await driver.screenshot(when, signal);
    this.traffic.emit('image', image);
    return image;
  }

  foreground(signal: AbortSignal): Promise<Foreground | undefined> {
    return foreground(this.#link, signal);
  }

  apps(signal: AbortSignal): Promise<string[]> {
    return launchableApps(this.#link, signal);
  }

  keyboardWanted(signal: AbortSignal): Promise<boolean> {
    return keyboardWanted(this.#link, signal);
  }

  watchCrashes(listener: (news: Crash | DeviceFault) => void): () => void {
    return this.#crashes.watch(listener);
  }

  async send(input: Input, control: Control): Promise<void> {
    this.secrets.hear(input);
    await this.secrets.stored();
    this.viewfinder.reset();
    this.traffic.emit('sending', input);
    await this.#send(input, control).finally(() => this.traffic.emit('sent', input));
  }

  async #send(input: Input, control: Control): Promise<void> {
    const link = this.#link;
    switch (input.kind) {
      case 'launch':
        return launchApp(link, input, control);
      case 'open':
        return openLink(link, input.link, input.app, control);
      case 'stop':
        return stopApp(link, input.app, control);
      case 'clear':
        return clearApp(link, input.app, control);
      case 'permissions':
        return setPermissions(link, input.app, input.wanted, control);
      case 'orientation': {
        const { width = 0, height = 0 } = this.#context.display ?? {};
        return this.#rotation.turn(input.to, width > height, control);
      }
      case 'key': {
        const code = KEYS[input.key];
        if (typeof code === 'number') return this.#driver.send({ kind: 'key', code }, control);
        return keyByCommand(link, input.key, code, control);
      }
      default:
        return this.#driver.send(input, control);
    }
  }

  async close(): Promise<void> {
    if (!this.#lock) return;
    this.#crashes.close();
    await Promise.all([this.tidy(), this.#driver.close()]);
    this.#lock.release();
    this.#lock = undefined;
  }
}
