import type { Duplex } from 'node:stream';
import { type Control, DeviceFault, pause } from '#engine';
import { type Link, packets } from '../adb/link.ts';
import { sh } from '../adb/quote.ts';
import { FRAME_RATE } from './frame-stream.ts';
import { SERVER_APP, SERVER_TEST_APP } from './install-server.ts';
import { ServerHttp } from './server-http.ts';

const START_MS = 30_000;
const WAKE_MS = 86_400_000;
const RENEW_WAKE_MS = 3_600_000;
const RUNNER = `${SERVER_TEST_APP}/androidx.test.runner.AndroidJUnitRunner`;

const SETTINGS = {
  // The engine does its own waiting, on what it needs and no more.
  waitForIdleTimeout: 0,
  waitForSelectorTimeout: 0,
  actionAcknowledgmentTimeout: 0,
  enableMultiWindows: true,
  mapTestTagToResourceId: true,
  shutdownOnPowerDisconnect: false,
  // The default of 70 cuts deep React Native trees without a word.
  snapshotMaxDepth: 500,
  // Each read clears the accessibility cache first, or Compose can leave the last page in it.
  deferAccessibilityCacheReset: false,
  mjpegServerFramerate: FRAME_RATE,
  mjpegServerScreenshotQuality: 70,
  mjpegBilinearFiltering: true,
};

/** One run of the on-device server. It lives as long as the `am instrument` stream stays open. */
export class ServerSession {
  readonly http: ServerHttp;
  alive = true;
  /** The start of each request's path. */
  base = '';
  #output = '';
  #awakeSince = Date.now();
  readonly #stream: Duplex;

  private constructor(link: Link, stream: Duplex) {
    this.http = new ServerHttp(link);
    this.#stream = stream;
    void this.#drain();
  }

  static async start(link: Link, apiLevel: number, control: Control): Promise<ServerSession> {
    // A server that outlived its host would answer, but read nothing.
    await link.send(
      sh`am force-stop ${SERVER_APP}; am force-stop ${SERVER_TEST_APP}; dumpsys deviceidle whitelist ${`+${SERVER_APP}`}; dumpsys deviceidle whitelist ${`+${SERVER_TEST_APP}`}`,
      control,
    );
    // This lifts the limit for the server alone, where the global setting would for the app under test too.
    const flags = apiLevel >= 28 ? ['-w', '--no-hidden-api-checks'] : ['-w'];
    const stream = await link.hold(
      sh`am instrument ${flags} -e disableAnalytics true ${RUNNER}`,
      control.signal,
    );
    const session = new ServerSession(link, stream);
    try {
      await session.#open(control.signal);
      return session;
    } catch (error) {
      session.close();
      throw error;
    }
  }

  async #open(signal: AbortSignal): Promise<void> {
    const deadline = performance.now() + START_MS;
    while (!(await this.http.call('/status', signal).catch(() => undefined))) {
      if (!this.alive || performance.now() > deadline) {
        const said = this.#output.trim().split('\n', 3).join(' ') || 'it gave no reason';
        throw new DeviceFault('unreachable', `The on-device server did not start: ${said}`);
      }
      await pause(50, signal);
    }
    const { sessionId } = await this.http.call('/session', signal, {
      capabilities: { firstMatch: [{}], alwaysMatch: {} },
    });
    this.base = `/session/${encodeURIComponent(sessionId)}`;
    await this.http.call(`${this.base}/appium/settings`, signal, { settings: SETTINGS });
  }

  /** The server keeps the screen on for a day from its start. Setting that again renews it, and wakes the screen. */
  async keepAwake(signal: AbortSignal): Promise<void> {
    if (Date.now() - this.#awakeSince < RENEW_WAKE_MS) return;
    await this.http.call(`${this.base}/appium/settings`, signal, { settings: { wakeLockTimeout: WAKE_MS } });
    this.#awakeSince = Date.now();
  }

  async #drain(): Promise<void> {
    for await (const { data } of packets(this.#stream)) {
      if (data.length > 1) this.#output = (this.#output + data.toString()).slice(-1000);
    }
    this.close();
  }

  close(): void {
    this.alive = false;
    this.#stream.destroy();
    this.http.close();
  }
}
