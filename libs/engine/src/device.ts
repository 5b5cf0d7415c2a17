import type { Key, Point, Start } from '#contracts';
import type { Element, Screen } from '#screen';

/** The right to drive a device, which can end at any moment. */
export interface Control {
  signal: AbortSignal;
  /** Throws if the right has ended. A driver calls it with nothing awaited between it and the input. */
  permit(): void;
}

export type Input =
  | { kind: 'launch'; app: string; start: Start }
  | { kind: 'tap'; point: Point }
  | { kind: 'swipe'; from: Point; to: Point; ms: number }
  /** Moves content by about the finger's travel, with no fling to carry it past what is sought. */
  | { kind: 'scroll'; from: Point; to: Point }
  | { kind: 'key'; key: Key }
  /** Replaces the value of the field, which has the focus. */
  | { kind: 'text'; text: string; field: Element };

export interface Screenshot {
  jpeg: Uint8Array;
  takenAt: Date;
}

/** All that the engine needs of a phone. Every method fails with a DeviceFault, or the signal's reason. */
export interface Device {
  readScreen(signal: AbortSignal): Promise<Screen>;
  /** `next` is the first image to come. `fresh` is sure to have been taken after the call. */
  screenshot(when: 'next' | 'fresh', signal: AbortSignal): Promise<Screenshot>;
  /** The package that the window manager has in front. */
  foregroundApp(signal: AbortSignal): Promise<string | undefined>;
  /** Sends the input once, and never again. */
  send(input: Input, control: Control): Promise<void>;
}

/**
 * - `unreadable`: this read failed, and the next may not.
 * - `lost_reply`: the input may or may not have arrived.
 * - `unreachable`: nothing was sent; another attempt may do better.
 * - `refused`: it will not work until someone changes the set-up.
 */
export type FaultKind = 'unreadable' | 'lost_reply' | 'unreachable' | 'refused';

/** A fault of the device or the way to it, and so not of the app. */
export class DeviceFault extends Error {
  readonly kind: FaultKind;

  constructor(kind: FaultKind, message: string) {
    super(message);
    this.kind = kind;
  }
}
