import { addAbortSignal } from 'node:stream';
import type { Bounds } from '#contracts';
import { EXIT, type Link, packets } from './adb/link.ts';
import { sh } from './adb/quote.ts';
import { thumbnail } from './commands/screencap.ts';
import { parseDensity, parseNavigationBar } from './commands/windows.ts';

/** How the device reads a finger. */
interface Manner {
  /** Pixels in a dp. */
  scale: number;
  longPressMs: number;
  /** Back and Home are swipes from an edge. */
  gestures: boolean;
  /** The package of the home screen. */
  launcher: string | undefined;
}

/** What a recorder needs to follow a person's hands. It only looks. */
export class TouchWatch {
  readonly #link: Link;

  constructor(link: Link) {
    this.#link = link;
  }

  /** What `getevent` says of the input nodes, its errors included. */
  async nodes(signal: AbortSignal): Promise<string> {
    return (await this.#link.shell(sh`getevent -lp`, { signal })).output;
  }

  /** What `getevent` prints of all nodes, until it ends or the connection does. */
  async *events(signal: AbortSignal): AsyncGenerator<string> {
    // Through Android 9 it holds its output back, unless it writes to a terminal.
    const stream = await this.#link.hold(sh`getevent -lt`, signal, 'pty');
    for await (const { stream: id, data } of packets(addAbortSignal(signal, stream))) {
      if (id !== EXIT) yield data.toString('latin1');
    }
  }

  async manner(signal: AbortSignal): Promise<Manner> {
    const line = sh`wm density; echo press=$(settings get secure long_press_timeout); echo mode=$(settings get secure navigation_mode); cmd package resolve-activity --brief -a android.intent.action.MAIN -c android.intent.category.HOME`;
    const { stdout } = await this.#link.shell(line, { signal });
    return {
      scale: (parseDensity(stdout) ?? 420) / 160,
      longPressMs: Number(/^press=(\d+)/m.exec(stdout)?.[1] ?? 400),
      gestures: /^mode=2\b/m.test(stdout),
      launcher: /^(\w+(?:\.\w+)+)\//m.exec(stdout)?.[1],
    };
  }

  async navigationBar(signal: AbortSignal): Promise<Bounds | undefined> {
    return parseNavigationBar((await this.#link.shell(sh`dumpsys window windows`, { signal })).stdout);
  }

  thumbnail(size: [width: number, height: number], signal: AbortSignal): Promise<Uint8Array> {
    return thumbnail(this.#link, size, signal);
  }
}
