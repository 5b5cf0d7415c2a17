import { type Control, DeviceFault, type Input, type Screenshot } from '#engine';
import type { Screen, ScreenContext } from '#screen';
import type { Link } from './adb/link.ts';
import { sh } from './adb/quote.ts';
import { input, KEY_CODES, retype } from './commands/input.ts';
import { screencap } from './commands/screencap.ts';
import { keyboardArea } from './commands/windows.ts';
import { type Driver, screenFrom } from './driver.ts';

const DUMP_FILE = '/data/local/tmp/tapfarm-dump.xml';
/** The command itself waits 10 s for a quiet screen. */
const DUMP_MS = 30_000;
/** `input swipe` lifts the finger while it moves, so only a slow one flings little. In pixels a millisecond. */
const SCROLL_SPEED = 1;

/** Drives a device with its stock commands, and installs nothing. */
export class ShellDriver implements Driver {
  readonly #link: Link;

  constructor(link: Link) {
    this.#link = link;
  }

  async start(): Promise<void> {}

  async readScreen(context: ScreenContext, signal: AbortSignal): Promise<Screen> {
    // A failed dump exits 0 and leaves the old file. The new one is removed too, as it holds what the screen said.
    const line = sh`rm -f ${DUMP_FILE}; uiautomator dump ${DUMP_FILE} && cat ${DUMP_FILE} && rm -f ${DUMP_FILE}`;
    const { stdout, output, exitCode } = await this.#link.shell(line, { signal, ms: DUMP_MS });
    const start = stdout.indexOf('<hierarchy');
    if (start < 0) throw dumpFault(output, exitCode);
    const screen = screenFrom(stdout.slice(start), context);

    // A dump holds one window, so it never shows the keyboard that covers it.
    const area = await keyboardArea(this.#link, signal);
    if (area)
      screen.windows.unshift({
        kind: 'keyboard',
        package: context.keyboardPackage ?? '',
        area,
        elements: [],
      });
    return screen;
  }

  screenshot(_when: 'next' | 'fresh', signal: AbortSignal): Promise<Screenshot> {
    return screencap(this.#link, signal);
  }

  send(what: Exclude<Input, { kind: 'launch' }>, control: Control): Promise<void> {
    switch (what.kind) {
      case 'tap':
        return input(this.#link, ['tap', ...what.point], control);
      case 'swipe':
      case 'scroll': {
        const travel = Math.hypot(what.to[0] - what.from[0], what.to[1] - what.from[1]);
        const ms = what.kind === 'swipe' ? what.ms : Math.round(travel / SCROLL_SPEED);
        return input(this.#link, ['swipe', ...what.from, ...what.to, ms], control, ms);
      }
      case 'key':
        return input(this.#link, ['keyevent', KEY_CODES[what.key]], control);
      case 'text':
        return retype(this.#link, what.field, what.text, control);
    }
  }

  async close(): Promise<void> {}
}

function dumpFault(output: string, exitCode: number): DeviceFault {
  if (exitCode === 137 || output.includes('already registered')) {
    return new DeviceFault(
      'refused',
      "Another tool, such as Appium, holds the device's UI automation. Stop it first",
    );
  }
  if (output.includes('could not get idle state')) {
    return new DeviceFault(
      'unreadable',
      'the screen never rests, which the shell driver needs. Use the server driver',
    );
  }
  return new DeviceFault('unreadable', output.trim().split('\n')[0] || 'uiautomator dump gave nothing');
}
