import { type AdbServer, AndroidDevice, KnownSecrets, SecretMark, type SecretStore, Witness } from '#android';
import { CONNECTION_REMEDIES, type DeviceFacts, type DriverName, type Enrolled } from '#contracts';
import { type Control, DeviceFault, withTimeLimit } from '#engine';
import type { Care, Pace } from './care.ts';
import { Fitness } from './fitness.ts';
import type { Hold } from './hold.ts';
import { Pictures } from './live/pictures.ts';
import { Seat } from './seat.ts';
import { Strikes } from './strikes.ts';

/** One device on this host. */
export class Slot extends Seat {
  facts: DeviceFacts;
  server: AdbServer;
  readonly pictures = new Pictures();
  readonly fitness: Fitness;
  readonly strikes: Strikes;
  readonly pace: Pace;
  #device: AndroidDevice | undefined;
  /** These outlast `#device`, since a phone still shows what it did after a replug or a change of driver. */
  readonly #secrets: KnownSecrets;
  readonly #witness: Witness;
  /** The driver that it was last readied with while idle. */
  #warm: DriverName | undefined;

  constructor(
    facts: DeviceFacts,
    server: AdbServer,
    care: Care,
    storeFor: (mark: SecretMark) => SecretStore | undefined,
  ) {
    super();
    this.fitness = new Fitness(this, care);
    this.strikes = new Strikes(this, care);
    this.pace = care.pace;
    this.#secrets = new KnownSecrets(storeFor(new SecretMark(() => this.server.link(this.facts.serial))));
    this.#witness = new Witness(this.#secrets);
    this.facts = facts;
    this.server = server;
  }

  /** The device as it was last readied, if it has been. Use it within a turn. */
  get readied(): AndroidDevice | undefined {
    return this.#device;
  }

  /** The device for those who only look on. There is none for one that the farm has not taken. */
  get onShow(): { device: AndroidDevice; witness: Witness } | undefined {
    const [device, witness] = [this.#device, this.#witness];
    return device?.isTaken && this.facts.connection === 'online' ? { device, witness } : undefined;
  }

  /** Those that its newest holder has launched or touched. */
  get usedApps(): ReadonlySet<string> {
    return this.#witness.apps;
  }

  override get busy(): boolean {
    return super.busy || this.strikes.pending;
  }

  override admit(hold: Hold): void {
    this.fitness.holderCame();
    this.#witness.beginHolder();
    super.admit(hold);
  }

  /** The device, for a holder to prepare. Call it within a turn. */
  async device(driver: DriverName): Promise<AndroidDevice> {
    const { connection, serial } = this.facts;
    if (connection !== 'online')
      throw new DeviceFault('unreachable', `${serial} is ${connection}. ${CONNECTION_REMEDIES[connection]}`);
    if (this.#device?.driverName !== driver || this.#device.facts.serial !== serial) {
      await this.#device?.close();
      this.#device = new AndroidDevice(this.server, this.facts, driver, this.#secrets);
      this.#witness.listenTo(this.#device);
      this.#device.traffic.on('sending', (input) => {
        if (input.kind === 'key' && input.key === 'lock') this.fitness.holderLocks();
      });
    }
    return this.#device;
  }

  /** Call it within a turn. */
  async tidy(): Promise<void> {
    await this.#device?.tidy();
  }

  /** Makes sure that no other process has the device, before the farm's own input. Call it within a turn. */
  async take(): Promise<void> {
    if (!this.#device) throw new DeviceFault('unreachable', `${this.facts.serial} is not in use`);
    await this.#device.take();
  }

  /** For typing what no viewer may see. */
  unseen(work: () => Promise<void>): Promise<void> {
    return this.#witness.lookAway(work);
  }

  /** Opens a phone that was left to sleep, for a person or an assistant. What is left amiss, they can see. */
  async rouse(hold: Hold): Promise<void> {
    if (!this.fitness.isDozing) return;
    const open = (): Promise<void> => this.device(hold.grant.driver).then(() => this.fitness.makeReady(hold));
    await this.turn(open).catch(() => undefined);
  }

  /**
   * Looks after an enrolled device that nobody holds: keeps its driver running, so that no task waits for it, and
   * knows how it is. Lets go of any other device.
   */
  keep(enrolled: Enrolled | undefined, running: Control): void {
    this.fitness.pin.state = enrolled?.pin;
    this.fitness.handsOff = !enrolled || enrolled.hands_off === true;
    this.fitness.pin.settle(this.facts.stable_id);
    const driver = this.facts.connection === 'online' ? enrolled?.driver : undefined;
    if (!driver) {
      this.fitness.forget();
      this.strikes.excuse();
    }
    if (this.holds.size > 0) return;
    if (!enrolled) this.#secrets.letGo();
    const idle = this.whileIdle(running.signal);
    if (!driver) {
      if (this.#warm ?? this.#device) this.close().catch(() => undefined);
    } else if (driver !== this.#warm) {
      // If this fails, the first attempt tries again, and tells of it.
      this.#ready(driver, running, idle).catch(() => undefined);
    } else void this.fitness.whileIdle(idle);
    this.#warm = driver;
    if (!driver) return;
    void this.strikes.tend(enrolled?.probe === true, () =>
      this.#ready(driver, running, idle, (device, { signal }) => device.readScreen(signal)),
    );
  }

  /** A holder that has come meanwhile gets no input of the farm's own. */
  whileIdle(signal: AbortSignal): Control {
    const permit = (): void => {
      signal.throwIfAborted();
      if (this.holds.size > 0) throw new Error('It was leased meanwhile');
    };
    return { signal, permit };
  }

  #ready(
    driver: DriverName,
    running: Control,
    idle: Control,
    then?: (device: AndroidDevice, control: Control) => Promise<unknown>,
  ): Promise<void> {
    return this.turn(() =>
      withTimeLimit(running, this.pace.setUpMs, 'Setting up a device', async (control) => {
        const device = await this.device(driver);
        // First, since an app cannot run between a reboot and the first unlock.
        await this.fitness.whileIdle(idle, true);
        await device.prepare(control);
        await then?.(device, control);
      }),
    );
  }

  close(): Promise<void> {
    return this.turn(async () => {
      await this.#device?.close();
      this.#device = undefined;
    });
  }
}
