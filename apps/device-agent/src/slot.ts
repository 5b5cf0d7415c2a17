import { type AdbServer, AndroidDevice } from '#android';
import { CONNECTION_REMEDIES, type DeviceFacts, type DriverName } from '#contracts';
import { type Control, DeviceFault } from '#engine';
import type { Hold } from './hold.ts';

/** After a fault, a device sits out this long, so that one that is going cannot use up a task's attempts. */
const REST_MS = 3000;

/** One device on this host, and the turns that its holders take. */
export class Slot {
  facts: DeviceFacts;
  server: AdbServer;
  readonly holds = new Set<Hold>();
  #fence = 0;
  #turns: Promise<unknown> = Promise.resolve();
  #device: AndroidDevice | undefined;
  /** The driver that it was last readied with while idle. */
  #warm: DriverName | undefined;
  #restUntil = 0;

  constructor(facts: DeviceFacts, server: AdbServer) {
    this.facts = facts;
    this.server = server;
  }

  get busy(): boolean {
    return this.holds.size > 0 || performance.now() < this.#restUntil;
  }

  /** A lease ends those before it. One with a lower number than the last is already over. */
  admit(hold: Hold): void {
    const newest = hold.grant.fence >= this.#fence;
    for (const loser of newest ? this.holds : [hold]) loser.lose('A newer lease has the device');
    this.#fence = Math.max(this.#fence, hold.grant.fence);
    this.holds.add(hold);
  }

  rest(): void {
    this.#restUntil = performance.now() + REST_MS;
  }

  /** Runs the work once everything before it has ended, so that two never overlap on the device. */
  turn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#turns.then(work);
    this.#turns = result.catch(() => undefined);
    return result;
  }

  /** The device, for a holder to prepare. Call it within a turn. */
  async device(driver: DriverName): Promise<AndroidDevice> {
    const { connection, serial } = this.facts;
    if (connection !== 'online')
      throw new DeviceFault('unreachable', `${serial} is ${connection}. ${CONNECTION_REMEDIES[connection]}`);
    if (this.#device?.driverName !== driver || this.#device.facts.serial !== serial) {
      await this.#device?.close();
      this.#device = new AndroidDevice(this.server, this.facts, driver);
    }
    return this.#device;
  }

  /** Call it within a turn. */
  async tidy(): Promise<void> {
    await this.#device?.tidy();
  }

  /** Keeps an enrolled device's driver running, so that no task waits for it, and lets go of any other device. */
  keep(enrolledAs: DriverName | undefined, control: Control): void {
    const driver = this.facts.connection === 'online' ? enrolledAs : undefined;
    if (this.holds.size > 0 || (driver === this.#warm && (driver !== undefined || !this.#device))) return;
    this.#warm = driver;
    // If this fails, the first attempt tries again, and tells of it.
    (driver ? this.turn(async () => (await this.device(driver)).prepare(control)) : this.close()).catch(
      () => undefined,
    );
  }

  close(): Promise<void> {
    return this.turn(async () => {
      await this.#device?.close();
      this.#device = undefined;
    });
  }
}
