import { randomUUID } from 'node:crypto';
import { EventEmitter, setMaxListeners } from 'node:events';
import type { Duplex } from 'node:stream';
import type { App } from '../app/schema.ts';
import { Automator } from '../automator/automator.ts';
import { LAUNCHER, SYSTEM_UI } from '../ui/system-ui.ts';
import { Accessibility } from './accessibility.ts';
import { Activities } from './activities.ts';
import { Display, type Panel } from './display.ts';
import { DoubleTaps } from './double-taps.ts';
import { Evdev, type Touchscreen } from './evdev.ts';
import { FaultQueue } from './faults.ts';
import { Files } from './files.ts';
import type { InputRecord } from './inputs.ts';
import { Keys } from './keys.ts';
import type { Latency } from './latency.ts';
import { Log } from './log.ts';
import { Packages } from './packages.ts';

export type Connection = 'device' | 'offline' | 'unauthorized' | 'unplugged';

/** Takes over a stream that has been opened to it. */
export type Service = (stream: Duplex) => void;

export interface CommandRecord {
  at: number;
  via: 'shell' | 'server' | 'sync';
  /** The shell line, `METHOD /path`, or the sync request and its path. */
  line: string;
  body?: string;
}

export interface DeviceEvents {
  input: [InputRecord];
  command: [CommandRecord];
  connection: [Connection];
}

interface DeviceSetup {
  serial: string;
  apiLevel: number;
  panel: Panel;
  apps: App[];
  latency: Latency;
  keyboardDelayMs: number;
  touchscreen: Touchscreen | false;
  navigation: 'buttons' | 'gestures';
  properties: Record<string, string>;
}

const KEPT_COMMANDS = 5000;

/** The inside of a phone: its system services, which reach each other through this object. */
export class Device extends EventEmitter<DeviceEvents> {
  readonly serial: string;
  readonly apiLevel: number;
  readonly latency: Latency;
  readonly keyboardDelayMs: number;
  clipboard = '';
  batteryPercent = 100;
  freeMb = 40_000;
  readonly properties: Map<string, string>;
  readonly settings = {
    system: new Map(
      Object.entries({ accelerometer_rotation: '0', user_rotation: '0', screen_off_timeout: '1800000' }),
    ),
    secure: new Map(Object.entries({ default_input_method: 'com.android.inputmethod.latin/.LatinIME' })),
    global: new Map(Object.entries({ adb_enabled: '1', airplane_mode_on: '0', wifi_on: '1' })),
  };
  readonly dozeWhitelist = new Set<string>();
  readonly inputs: InputRecord[] = [];
  readonly commands: CommandRecord[] = [];
  /** Listening TCP ports. A listener returns undefined to refuse. */
  readonly ports = new Map<number, () => Service | undefined>();
  readonly faults = new FaultQueue();
  readonly doubleTaps = new DoubleTaps();
  readonly files = new Files();
  readonly log = new Log().setMaxListeners(0);
  readonly accessibility: Accessibility = new Accessibility(this);
  readonly activities: Activities = new Activities(this);
  readonly automator: Automator = new Automator(this);
  readonly keys: Keys = new Keys(this);
  readonly display: Display;
  readonly evdev: Evdev;
  readonly packages: Packages;
  readonly #power = new AbortController();
  /** Aborted when the phone is closed. */
  readonly power: AbortSignal = this.#power.signal;
  readonly #streams = new Set<Duplex>();
  #connection: Connection = 'device';
  #reconnect: NodeJS.Timeout | undefined;

  constructor(setup: DeviceSetup) {
    super();
    this.setMaxListeners(0);
    setMaxListeners(0, this.power);
    this.serial = setup.serial;
    this.apiLevel = setup.apiLevel;
    this.latency = setup.latency;
    this.keyboardDelayMs = setup.keyboardDelayMs;
    this.properties = new Map(Object.entries(setup.properties));
    this.settings.secure.set(
      'android_id',
      Buffer.from(this.property('ro.serialno')).toString('hex').slice(-16),
    );
    this.renewBootId();
    // Android 10 brought gestures, and this setting with them.
    if (setup.apiLevel >= 29)
      this.settings.secure.set('navigation_mode', setup.navigation === 'gestures' ? '2' : '0');
    this.evdev = new Evdev(setup.touchscreen);
    this.display = new Display(this, setup.panel);
    this.packages = new Packages(this, setup.apps);
    this.log.write('events', 'I', 'boot_progress_enable_screen', '9120');
    this.log.write('system', 'I', 'ActivityManager', 'Finished processing BOOT_COMPLETED for u0');
  }

  get connection(): Connection {
    return this.#connection;
  }

  property(name: string): string {
    return this.properties.get(name) ?? '';
  }

  renewBootId(): void {
    this.files.writeAsSystem('/proc/sys/kernel/random/boot_id', Buffer.from(`${randomUUID()}\n`));
  }

  foreground(): { package: string; name: string } {
    const { front: task, prompt, overview } = this.activities;
    const { shade } = this.display;
    if (this.display.lock !== 'none')
      return { package: SYSTEM_UI, name: this.display.awake ? 'keyguard' : 'off' };
    if (shade) return { package: SYSTEM_UI, name: shade === 'settings' ? 'quicksettings' : shade };
    if (prompt)
      return { package: prompt.packageName, name: prompt === task?.prompt ? 'permission' : 'chooser' };
    if (!task) return { package: LAUNCHER, name: overview ? 'recents' : 'home' };
    return {
      package: task.app.package,
      name: task.hung ? 'anr' : task.drawn ? task.process.screen : 'splash',
    };
  }

  noteCommand(via: CommandRecord['via'], line: string, body?: string): void {
    const record: CommandRecord = { at: Date.now(), via, line, ...(body ? { body } : {}) };
    if (this.commands.push(record) > KEPT_COMMANDS) this.commands.shift();
    this.emit('command', record);
  }

  /** Ties a stream to the cable, so that it ends when the connection does. */
  track(stream: Duplex): void {
    this.#streams.add(stream);
    stream.once('close', () => this.#streams.delete(stream));
  }

  /** With `ms`, the phone comes back by itself. */
  setConnection(connection: Connection, ms?: number): void {
    if (this.power.aborted) return;
    clearTimeout(this.#reconnect);
    if (ms !== undefined) this.#reconnect = setTimeout(() => this.setConnection('device'), ms).unref();
    if (connection === this.#connection) return;
    this.#connection = connection;
    if (connection !== 'device') for (const stream of this.#streams) stream.destroy();
    this.emit('connection', connection);
  }

  close(): void {
    this.setConnection('unplugged');
    this.#power.abort();
    this.activities.endAll();
  }
}
