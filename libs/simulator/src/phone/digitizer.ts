import type { Device } from './device.ts';
import type { Scene } from './display.ts';
import type { EventCode, InputNode, RawEvent } from './evdev.ts';
import { pause } from './latency.ts';
import { endOf, positionAt, type Point } from './stroke.ts';
import type { Finger } from './two-fingers.ts';

const SCAN_MS = 16;
const CONTACT_SIZE = 6;

/** The touchscreen's controller, which reports fingers in its own units and knows nothing of rotation. */
export class Digitizer {
  readonly #device: Device;
  readonly #node: InputNode;
  /** What each slot last reported. The kernel passes on only what differs, from one touch to the next too. */
  readonly #slots: Map<EventCode, number>[] = [];
  #down: boolean[] = [];
  #trackingId = 40;

  constructor(device: Device, node: InputNode) {
    this.#device = device;
    this.#node = node;
  }

  /** Reports the fingers in real time, counted from `start`. */
  async play(fingers: Finger[], start: number): Promise<void> {
    const { display, evdev, faults, power } = this.#device;
    const scene = display.scene();
    const ends = fingers.map(({ at, stroke }) => at + endOf(stroke).t);
    const scans = Array.from({ length: Math.ceil(Math.max(...ends) / SCAN_MS) }, (_, n) => n * SCAN_MS);
    const moments = [...scans, ...fingers.map(({ at }) => at), ...ends.flatMap((end) => [end - 1, end])];
    let overrun = faults.take('touch-overrun') !== undefined;
    for (const t of [...new Set(moments)].sort((a, b) => a - b)) {
      if (t > 0) await pause(start + t - performance.now(), power);
      const contacts = fingers.map(({ at, stroke }, n) =>
        t >= at && t < (ends[n] ?? 0) ? this.#raw(positionAt(stroke, t - at), scene) : undefined,
      );
      const events = this.#frame(contacts);
      evdev.report(this.#node, overrun ? [['SYN_DROPPED', 0]] : events, start + t);
      overrun = false;
    }
  }

  #axis(code: EventCode): InputNode['axes'][number] | undefined {
    return this.#node.axes.find((axis) => axis.code === code);
  }

  #raw({ x, y }: Point, { width, height, rotation }: Scene): RawEvent[] {
    let [across, down] = [x / width, y / height];
    for (let turns = rotation; turns > 0; turns--) [across, down] = [1 - down, across];
    const scaled = (code: EventCode, share: number): RawEvent => {
      const max = this.#axis(code)?.max ?? 0;
      return [code, Math.max(0, Math.min(max, Math.floor(share * (max + 1))))];
    };
    return [
      scaled('ABS_MT_POSITION_X', across),
      scaled('ABS_MT_POSITION_Y', down),
      ['ABS_MT_TOUCH_MAJOR', CONTACT_SIZE],
    ];
  }

  #frame(contacts: (RawEvent[] | undefined)[]): RawEvent[] {
    const slot = this.#axis('ABS_MT_SLOT');
    const touching = contacts.some(Boolean);
    const end: RawEvent = ['SYN_MT_REPORT', 0];
    const events = slot
      ? contacts.flatMap((contact, number) => this.#changes(slot, number, contact))
      : touching
        ? contacts.flatMap((contact) => (contact ? [...contact, end] : []))
        : [end];
    if (touching !== this.#down.some(Boolean)) events.push(['BTN_TOUCH', Number(touching)]);
    this.#down = contacts.map(Boolean);
    return events;
  }

  #changes(current: { value: number }, number: number, contact: RawEvent[] | undefined): RawEvent[] {
    const known = (this.#slots[number] ??= new Map<EventCode, number>());
    const events = (contact ?? []).filter(([code, value]) => known.get(code) !== value);
    for (const [code, value] of events) known.set(code, value);
    if (Boolean(contact) !== Boolean(this.#down[number]))
      events.unshift(['ABS_MT_TRACKING_ID', contact ? this.#trackingId++ & 0xffff : -1]);
    if (events.length > 0 && current.value !== number) {
      events.unshift(['ABS_MT_SLOT', number]);
      current.value = number;
    }
    return events;
  }
}
