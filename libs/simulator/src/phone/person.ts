import { KEYCODES } from '../keycodes.ts';
import { descend, type Node, type Window } from '../ui/view.ts';
import type { Device } from './device.ts';
import { Digitizer } from './digitizer.ts';
import { deliver } from './inputs.ts';
import { pause } from './latency.ts';
import type { Point, Stroke } from './stroke.ts';
import { navigatesByGesture } from './system-gestures.ts';
import { touch } from './touch.ts';
import { type Finger, twoFingers } from './two-fingers.ts';

/** An element's id, text, description or hint; or shares of the display's width and height. */
type Place = string | [x: number, y: number];

interface Pace {
  /** How long the finger moves, and how long it rests before and after. */
  ms?: number;
  holdMs?: number;
  restMs?: number;
}

const TAP_MS = 60;
const BETWEEN_TAPS_MS = 90;
const BUTTONS = {
  power: ['KEY_POWER', KEYCODES.POWER],
  volume_up: ['KEY_VOLUMEUP', KEYCODES.VOLUME_UP],
  volume_down: ['KEY_VOLUMEDOWN', KEYCODES.VOLUME_DOWN],
  back: ['KEY_BACK', KEYCODES.BACK],
  home: ['KEY_HOMEPAGE', KEYCODES.HOME],
} as const;
const BAR_BUTTONS = { back: 'back', home: 'home', recents: 'recent_apps' };
const KEY_NAMES: Record<string, string> = { ' ': 'Space', '\n': 'Enter', '\b': 'Delete' };

/** Someone who holds the phone. What they do reaches both the app and the kernel's input nodes. */
export class Person {
  readonly #device: Device;
  readonly #digitizer: Digitizer | undefined;

  constructor(device: Device) {
    this.#device = device;
    const { touchscreen } = device.evdev;
    this.#digitizer = touchscreen && new Digitizer(device, touchscreen);
  }

  tap(place: Place): Promise<void> {
    return this.#press(this.#find(place), TAP_MS);
  }

  async doubleTap(place: Place): Promise<void> {
    const [point, firstAt] = [this.#find(place), performance.now()];
    await this.#press(point, TAP_MS, firstAt);
    // A finger keeps its own time, however late this process wakes.
    const secondAt = firstAt + TAP_MS + BETWEEN_TAPS_MS;
    await pause(secondAt - performance.now(), this.#device.power);
    await this.#press(point, TAP_MS, secondAt);
  }

  longPress(place: Place, ms = 700): Promise<void> {
    return this.#press(this.#find(place), ms);
  }

  swipe(from: Place, to: Place, { ms = 250, holdMs = 0, restMs = 0 }: Pace = {}): Promise<void> {
    const [start, end] = [this.#find(from), this.#find(to)];
    const stroke: Stroke = [{ ...start, t: 0 }];
    if (holdMs > 0) stroke.push({ ...start, t: holdMs });
    stroke.push({ ...end, t: holdMs + ms });
    if (restMs > 0) stroke.push({ ...end, t: holdMs + ms + restMs });
    return this.#stroke(stroke);
  }

  /** Moves two fingers at once, each from one place to another. */
  twoFingers(one: [Place, Place], other: [Place, Place], ms = 400): Promise<void> {
    const finger = ([from, to]: [Place, Place], at: number): Finger => ({
      at,
      stroke: [
        { ...this.#find(from), t: 0 },
        { ...this.#find(to), t: ms },
      ],
    });
    const fingers = [finger(one, 0), finger(other, 20)] as const;
    return this.#play([...fingers], performance.now(), () =>
      deliver(this.#device, 'person', (delivery) => twoFingers(this.#device, delivery, ...fingers)),
    );
  }

  /** Touches the soft keyboard's keys. `\n` is the action key, and `\b` deletes. */
  async type(text: string): Promise<void> {
    const key = async (name: string): Promise<void> => {
      await this.#press(this.#find(name, 'keyboard'), TAP_MS);
      await pause(BETWEEN_TAPS_MS, this.#device.power);
    };
    for (const character of text) {
      if (character !== character.toLowerCase()) await key('Shift');
      await key(KEY_NAMES[character] ?? character);
    }
  }

  /** By the navigation bar's buttons, or by the gestures that stand for them. */
  navigate(to: keyof typeof BAR_BUTTONS): Promise<void> {
    if (!navigatesByGesture(this.#device)) return this.#press(this.#find(BAR_BUTTONS[to], 'system'), TAP_MS);
    if (to === 'back') return this.swipe([0.005, 0.4], [0.3, 0.41]);
    return this.swipe([0.5, 0.995], [0.5, 0.6], { restMs: to === 'recents' ? 400 : 0 });
  }

  /** Presses a hardware key. */
  async press(button: keyof typeof BUTTONS): Promise<void> {
    const { evdev, keys, power } = this.#device;
    const [code, keycode] = BUTTONS[button];
    const node = evdev.nodes.find((each) => each.keys.includes(code));
    if (node) evdev.report(node, [[code, 1]]);
    await pause(TAP_MS, power);
    if (node) evdev.report(node, [[code, 0]]);
    await deliver(this.#device, 'person', (delivery) => keys.press(delivery, keycode));
  }

  /** Switches auto-rotate on, and holds the phone so that the display has this rotation. */
  turn(rotation: 0 | 1 | 2 | 3): void {
    const { settings, display } = this.#device;
    settings.system.set('accelerometer_rotation', '1');
    display.held = rotation;
    display.changed();
  }

  #find(place: Place, type?: Window['type']): Point {
    const { width, height, windows } = this.#device.display.scene();
    if (typeof place !== 'string') return { x: place[0] * width, y: place[1] * height };
    const named = ({ id, text, desc, hint }: Node): boolean =>
      [id?.replace(/^.*:id\//, ''), text, desc, hint].includes(place);
    const node = windows
      .filter((window) => (type ? window.type === type : window.focusable))
      .toReversed()
      .flatMap(({ root }) => [...descend(root)])
      .find(named);
    if (!node) throw new Error(`Nothing on the screen is called "${place}"`);
    const { bounds } = node;
    return { x: bounds.x + bounds.width / 2, y: bounds.y + bounds.height / 2 };
  }

  /** No finger is quite still. */
  #press({ x, y }: Point, ms: number, downAt?: number): Promise<void> {
    const stroke: Stroke = [
      { x, y, t: 0 },
      { x: x + 2, y: y + 1, t: ms },
    ];
    return this.#stroke(stroke, downAt);
  }

  #stroke(stroke: Stroke, downAt: number = performance.now()): Promise<void> {
    return this.#play([{ at: 0, stroke }], downAt, () =>
      deliver(this.#device, 'person', (delivery) => touch(this.#device, delivery, stroke, downAt)),
    );
  }

  async #play(fingers: Finger[], start: number, drive: () => Promise<void>): Promise<void> {
    if (!this.#digitizer) throw new Error(`${this.#device.serial} has no touchscreen`);
    await Promise.all([this.#digitizer.play(fingers, start), drive()]);
  }
}
