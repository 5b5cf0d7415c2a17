import { type Point, SERVER_MIN_API } from '#contracts';
import { type Control, DeviceFault, type Input, type Screenshot } from '#engine';
import type { Screen, ScreenContext } from '#screen';
import type { Link } from '../adb/link.ts';
import { sh } from '../adb/quote.ts';
import { INJECTION_REMEDY, KEY_CODES, retype } from '../commands/input.ts';
import { screencap } from '../commands/screencap.ts';
import { type Driver, screenFrom } from '../driver.ts';
import { FrameStream } from './frame-stream.ts';
import { installServer, SERVER_APP } from './install-server.ts';
import { ServerError } from './server-http.ts';
import { ServerSession } from './server-session.ts';

const SCROLL_MS = 240;
/** Android takes a finger that has rested for 40 ms to have stopped, and flings nothing. */
const REST_BEFORE_LIFT_MS = 100;
/** How often one holder may have a dead server started again. */
const RESTARTS = 2;
const DEAD_SESSION = /invalid session id|UiAutomation not connected/;

/** Drives a device through Appium's UiAutomator2 server, which stays running between holders. */
export class ServerDriver implements Driver {
  readonly #link: Link;
  readonly #apiLevel: number;
  readonly #frames: FrameStream;
  #session: ServerSession | undefined;
  #control: Control | undefined;
  #restartsLeft = 0;

  constructor(link: Link, apiLevel: number) {
    this.#link = link;
    this.#apiLevel = apiLevel;
    this.#frames = new FrameStream(link);
  }

  async start(control: Control): Promise<void> {
    if (this.#apiLevel < SERVER_MIN_API) {
      throw new DeviceFault('refused', 'The server driver needs Android 8 or later. Use the shell driver');
    }
    this.#control = control;
    this.#restartsLeft = RESTARTS;
    if (!this.#session?.alive) {
      await installServer(this.#link, control);
      // The package manager can take a moment to know a new runner, so a first failure gets one more try.
      this.#session = await ServerSession.start(this.#link, this.#apiLevel, control).catch(() =>
        ServerSession.start(this.#link, this.#apiLevel, control),
      );
    }
    this.#frames.wake();
  }

  async #running(): Promise<ServerSession> {
    if (this.#session?.alive) return this.#session;
    if (!this.#control || this.#restartsLeft-- <= 0) {
      throw new DeviceFault('unreachable', 'The on-device server keeps dying. The shell driver needs none');
    }
    this.#session = await ServerSession.start(this.#link, this.#apiLevel, this.#control);
    return this.#session;
  }

  async readScreen(context: ScreenContext, signal: AbortSignal): Promise<Screen> {
    const session = await this.#running();
    try {
      return screenFrom((await session.http.call<string>(`${session.base}/source`, signal)).value, context);
    } catch (error) {
      // A closed port may be a dead server or a device that has gone. The restart will tell which.
      const closed = error instanceof DeviceFault && error.kind === 'unreachable';
      if (!closed && !(error instanceof ServerError && DEAD_SESSION.test(error.message))) throw error;
      session.close();
      throw new DeviceFault('unreadable', error.message);
    }
  }

  async screenshot(when: 'next' | 'fresh', signal: AbortSignal): Promise<Screenshot> {
    // Frames carry no time, and the one on its way may have been taken before the call.
    return (await this.#frames.frame(when === 'fresh' ? 1 : 0)) ?? screencap(this.#link, signal);
  }

  async send(input: Exclude<Input, { kind: 'launch' }>, control: Control): Promise<void> {
    const session = await this.#running();
    const send = (path: string, body: object, extraMs?: number): Promise<void> =>
      session.http.send(session.base + path, body, control, extraMs).catch(inputFault);
    switch (input.kind) {
      case 'tap':
        return send('/appium/gestures/click', { offset: { x: input.point[0], y: input.point[1] } });
      case 'swipe':
        return send('/actions', stroke(input.from, input.to, input.ms, 0), input.ms);
      case 'scroll':
        return send('/actions', stroke(input.from, input.to, SCROLL_MS, REST_BEFORE_LIFT_MS));
      case 'key':
        return send('/appium/device/press_keycode', { keycode: KEY_CODES[input.key] });
      case 'text':
        if (await setText(session, input.text, control)) return;
        return retype(this.#link, input.field, input.text, control);
    }
  }

  async close(): Promise<void> {
    this.#frames.close();
    if (!this.#session) return;
    this.#session.close();
    // Its ports are open to the device's network, so it must not be left running.
    await this.#link.shell(sh`am force-stop ${SERVER_APP}`, { ms: 2000 }).catch(() => undefined);
  }
}

/** Sets the focused field's value in one piece. False if the field was left as it was. */
async function setText({ http, base }: ServerSession, text: string, control: Control): Promise<boolean> {
  // The server would take this ending as an order to press Enter.
  if (text.endsWith(String.raw`\n`)) return false;
  try {
    const { value } = await http.call<{ ELEMENT: string }>(`${base}/element/active`, control.signal);
    await http.send(
      `${base}/element/${encodeURIComponent(value.ELEMENT)}/value`,
      { text, replace: true },
      control,
    );
    return true;
  } catch (error) {
    if (!(error instanceof ServerError)) throw error;
    // PIN pads and custom views take key presses only.
    if (error.code === 'invalid element state') return false;
    if (error.code === 'no such element' || error.code === 'stale element reference') {
      throw new DeviceFault('unreachable', 'The field lost the focus just before it was typed in');
    }
    throw new DeviceFault('lost_reply', `the on-device server says "${error.code}"`);
  }
}

/** A refusal can come after part of a gesture has gone out, so it proves nothing either way. */
function inputFault(error: unknown): never {
  if (!(error instanceof ServerError)) throw error;
  if (error.message.includes('INJECT_EVENTS')) throw new DeviceFault('refused', INJECTION_REMEDY);
  throw new DeviceFault('lost_reply', error.message);
}

function stroke([x1, y1]: Point, [x2, y2]: Point, ms: number, restMs: number): object {
  const actions = [
    { type: 'pointerMove', duration: 0, x: x1, y: y1 },
    { type: 'pointerDown' },
    { type: 'pointerMove', duration: ms, x: x2, y: y2 },
    ...(restMs > 0 ? [{ type: 'pause', duration: restMs }] : []),
    { type: 'pointerUp' },
  ];
  return { actions: [{ type: 'pointer', id: 'finger', parameters: { pointerType: 'touch' }, actions }] };
}
