import type { Device } from '../phone/device.ts';
import { bridge } from './bridge.ts';
import { listen, type Listener } from './listen.ts';
import { openService } from './services.ts';

/** Its message goes to the client after `FAIL`. */
export class Refusal extends Error {}

/** The listeners that `adb forward` makes. */
export class Forwards {
  readonly #byLocal = new Map<string, { device: Device; remote: string; listener: Listener }>();

  /** Returns the local TCP port, or 0 for a Unix socket. */
  async add(device: Device, local: string, remote: string, rebind: boolean): Promise<number> {
    if (this.#byLocal.has(local) && !rebind) throw new Refusal('cannot rebind existing socket');
    if (this.#byLocal.has(local)) await this.remove(local);
    const [, port, path] = /^(?:tcp:(\d+)|localfilesystem:(.+))$/.exec(local) ?? [];
    if (port === undefined && path === undefined)
      throw new Refusal(`cannot bind listener: unknown socket specification: ${local}`);
    const listener = await listen(path ?? Number(port), (socket) => {
      const service = openService(device, remote);
      if (service) void bridge(socket, service);
      else socket.destroy();
    }).catch((error: unknown) => {
      throw new Refusal(`cannot bind listener: ${error instanceof Error ? error.message : String(error)}`);
    });
    this.#byLocal.set(path === undefined ? `tcp:${listener.port}` : local, { device, remote, listener });
    return listener.port;
  }

  async remove(local: string): Promise<void> {
    const forward = this.#byLocal.get(local);
    if (!forward) throw new Refusal(`listener '${local}' not found`);
    this.#byLocal.delete(local);
    await forward.listener.close();
  }

  /** Removes one phone's forwards, or everyone's. */
  async removeAll(owner?: Device): Promise<void> {
    const doomed = [...this.#byLocal].filter(([, { device }]) => device === (owner ?? device));
    await Promise.all(doomed.map(([local]) => this.remove(local)));
  }

  list(): string {
    return [...this.#byLocal]
      .map(([local, { device, remote }]) => `${device.serial} ${local} ${remote}\n`)
      .join('');
  }
}
