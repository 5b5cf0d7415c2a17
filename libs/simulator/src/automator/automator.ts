import { once, setMaxListeners } from 'node:events';
import type { Duplex } from 'node:stream';
import type { Device, Service } from '../phone/device.ts';
import { pause } from '../phone/latency.ts';
import { streamFrames } from './mjpeg.ts';
import { DEFAULT_SETTINGS } from './session.ts';
import { WebDriver } from './web-driver.ts';

export const SERVER_PACKAGE = 'io.appium.uiautomator2.server';
export const SERVER_PID = 7310;
const HTTP_PORT = 6790;
const MJPEG_PORT = 7810;
const DOOMED_LIFE_MS = 200;

// What `am instrument` prints last.
const FINISHED = ['.', '', 'Time: 0', '', 'OK (1 test)', ''];
const CRASHED = ['INSTRUMENTATION_RESULT: shortMsg=Process crashed.', 'INSTRUMENTATION_CODE: 0'];
const ALREADY_REGISTERED = 'java.lang.IllegalStateException: UiAutomationService already registered!';

/** The process of Appium's UiAutomator2 server, which lives as long as the `am instrument` that started it. */
export class Automator {
  readonly #device: Device;
  /** Open streams, with the port of each. */
  readonly #streams = new Map<Duplex, number>();
  #process: AbortController | undefined;
  #readsLeft = Infinity;

  constructor(device: Device) {
    this.#device = device;
  }

  get running(): boolean {
    return this.#process !== undefined;
  }

  /** Resolves when the instrumentation ends, with its last lines. */
  async instrument(target: string, hangUp: AbortSignal, out: (text: string) => void): Promise<string[]> {
    const device = this.#device;
    if (target !== SERVER_PACKAGE) return ['', 'Time: 0', '', 'OK (0 tests)', ''];
    // Starting an instrumentation first stops its target.
    this.kill();
    if (device.accessibility.holder)
      return [`INSTRUMENTATION_RESULT: shortMsg=${ALREADY_REGISTERED}`, 'INSTRUMENTATION_CODE: 0'];
    const process = new AbortController();
    const { signal } = process;
    const ended = once(signal, 'abort');
    const end = (output: string[]): void => (this.#process === process ? this.#end(output) : undefined);
    setMaxListeners(0, signal);
    hangUp.addEventListener('abort', () => end(CRASHED), { signal });
    this.#process = process;
    device.accessibility.holder = 'server';
    device.accessibility.stuck = undefined;

    // Only the end of the process cuts this pause short.
    await pause(device.latency.draw('serverStart'), signal).catch(() => undefined);
    if (hangUp.aborted || device.faults.take('server-start-failure')) end(CRASHED);
    if (!signal.aborted) {
      out('\nio.appium.uiautomator2.server.test.AppiumUiAutomator2Server:');
      const version = device.packages.get(SERVER_PACKAGE)?.versionName;
      const driver = new WebDriver(device, { pid: SERVER_PID, version, signal, exit: () => end(FINISHED) });
      const http = this.#service(HTTP_PORT, (stream) => driver.accept(stream));
      const mjpeg = this.#service(
        MJPEG_PORT,
        (stream) => void streamFrames(device, stream, () => driver.session?.settings ?? DEFAULT_SETTINGS),
      );
      device.ports
        .set(HTTP_PORT, () => http)
        .set(MJPEG_PORT, () => (device.faults.take('no-mjpeg') ? undefined : mjpeg));
      const crash = device.faults.take('server-crash');
      this.#readsLeft = crash?.reads ?? Infinity;
      if (crash && crash.reads === undefined) setTimeout(end, crash.ms ?? DOOMED_LIFE_MS, CRASHED).unref();
    }
    await ended;
    return signal.reason === FINISHED ? FINISHED : ['', ...CRASHED];
  }

  kill(): void {
    this.#end(CRASHED);
  }

  beforeRead(): void {
    if (this.#readsLeft-- <= 0) this.kill();
  }

  packageStopped(name: string): void {
    if (name === SERVER_PACKAGE || name === `${SERVER_PACKAGE}.test`) this.kill();
  }

  dropViewers(): void {
    for (const [stream, port] of this.#streams) if (port === MJPEG_PORT) stream.destroy();
  }

  #service(port: number, serve: Service): Service {
    return (stream) => {
      this.#streams.set(stream, port);
      stream.once('close', () => this.#streams.delete(stream));
      serve(stream);
    };
  }

  #end(output: string[]): void {
    const process = this.#process;
    if (!process) return;
    this.#process = undefined;
    this.#device.accessibility.holder = undefined;
    this.#device.accessibility.stuck = undefined;
    this.#device.ports.delete(HTTP_PORT);
    this.#device.ports.delete(MJPEG_PORT);
    for (const stream of this.#streams.keys()) stream.destroy();
    process.abort(output);
  }
}
