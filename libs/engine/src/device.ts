import type { ActionValues, Key, Orientation, Point, Step, Variables } from '#contracts';
import type { Element, Screen } from '#screen';

/** The right to drive a device, which can end at any moment. */
export interface Control {
  signal: AbortSignal;
  /** Throws if the right has ended. A driver calls it with nothing awaited between it and the input. */
  permit(): void;
}

/** A change to the field that has the focus: characters go from its end, then the text is added. */
export interface Edit {
  kind: 'text';
  field: Element;
  erase: number | 'all';
  text: string;
  /** It must not pass through the clipboard. */
  secret: boolean;
  /** The usual way has left the field wrong. */
  otherRoute?: boolean;
}

/** What a hand does. */
export type Touch =
  | { kind: 'tap'; point: Point }
  | { kind: 'double_tap'; point: Point }
  | { kind: 'long_press'; point: Point; ms: number }
  | { kind: 'swipe'; from: Point; to: Point; ms: number }
  /** Moves content by about the finger's travel, with no fling to carry it past what is sought. */
  | { kind: 'scroll'; from: Point; to: Point }
  | { kind: 'drag'; from: Point; to: Point; holdMs: number; ms: number }
  /** Each finger passes its points at an even pace. */
  | { kind: 'gesture'; fingers: Point[][]; ms: number }
  | { kind: 'key'; key: Key }
  | { kind: 'slide'; slider: Element; value: number }
  | Edit;

/** What Android is asked to do. */
type Order =
  | { kind: 'launch'; app: string; restart: boolean; extras: Step['extras'] }
  | { kind: 'open'; link: string; app: string | undefined }
  | { kind: 'stop' | 'clear'; app: string }
  | { kind: 'permissions'; app: string; wanted: ActionValues['permissions'] }
  | { kind: 'orientation'; to: Orientation };

export type Input = Touch | Order;

export interface Screenshot {
  jpeg: Uint8Array;
  takenAt: Date;
  /** Where `takenAt` is when it arrived: its capture began no sooner than this. */
  notBefore?: Date;
  /** It was asked for as `before`, and is `fresh`. */
  late?: boolean;
}

/**
 * `now` is the image nearest to the call, on either side. `fresh` is sure to have been taken after it.
 * `before` is one of the screen as last read that had arrived by the call, or if there is none, a late one.
 */
export type ImageTime = 'now' | 'fresh' | 'before';

/** What a driver may be unable to read. */
export type Sense = 'toasts' | 'slider values' | 'hints';

export interface Crash {
  kind: 'crash' | 'anr';
  app: string;
  cause: string;
  log: string;
}

export interface FolderEntry {
  name: string;
  size: number | 'folder';
}

/** Reads give nothing for what does not exist. Every transfer is checked by its digest on the device. */
export interface DeviceFiles {
  list(path: string, signal: AbortSignal): Promise<FolderEntry[] | undefined>;
  read(source: string, maxBytes: number, signal: AbortSignal): Promise<Uint8Array | undefined>;
  write(path: string, content: Uint8Array, overwrite: boolean, control: Control): Promise<void>;
  /** A PNG at the display's own size. */
  screenshot(signal: AbortSignal): Promise<Uint8Array>;
}

/** What the window manager has in front. */
export interface Foreground {
  app: string;
  /** As PACKAGE/CLASS. */
  activity: string;
  /** Its own window has the focus, and no dialog or panel of another's. */
  focused: boolean;
}

/** A holder may leave a secret on the screen. The next one, who never named it, must not be shown it. */
export interface DeviceSecrets {
  readonly any: boolean;
  beginHolder(): void;
  learn(secrets: Variables): void;
  /** Those of earlier holders that this screen shows. */
  leftOn(screen: Screen): Variables[];
}

/** All that the engine needs of a phone. Every method fails with a DeviceFault, or the signal's reason. */
export interface Device {
  readonly secrets?: DeviceSecrets;
  readonly files: DeviceFiles;
  /** The remedy, if its driver lacks this. */
  lacks(sense: Sense): string | undefined;
  readScreen(signal: AbortSignal): Promise<Screen>;
  /** Drops whatever could make a read stale. False if there is no such thing. */
  refresh(): boolean;
  screenshot(when: ImageTime, signal: AbortSignal): Promise<Screenshot>;
  foreground(signal: AbortSignal): Promise<Foreground | undefined>;
  /** The packages that have a launcher icon. */
  apps(signal: AbortSignal): Promise<string[]>;
  /** Whether a keyboard is open or on its way, by the input method's own account. */
  keyboardWanted(signal: AbortSignal): Promise<boolean>;
  /** Tells of every app's crashes and ANRs, or that it no longer can, until the function that it gives is called. */
  watchCrashes(listener: (news: Crash | DeviceFault) => void): () => void;
  /** Sends the input once, and never again. */
  send(input: Input, control: Control): Promise<void>;
}

/**
 * - `unreadable`: this read failed or timed out, and the next may not.
 * - `not_sent`: the input did not go out, and what it was aimed by no longer holds.
 * - `lost_reply`: the input may or may not have arrived.
 * - `unreachable`: nothing was sent; another attempt may do better.
 * - `refused`: it will not work until someone changes the set-up.
 */
export type FaultKind = 'unreadable' | 'not_sent' | 'lost_reply' | 'unreachable' | 'refused';

/** A fault of the device or the way to it, and so not of the app. */
export class DeviceFault extends Error {
  readonly kind: FaultKind;

  constructor(kind: FaultKind, message: string) {
    super(message);
    this.kind = kind;
  }
}

export function isFault(error: unknown, kind: FaultKind): error is DeviceFault {
  return error instanceof DeviceFault && error.kind === kind;
}
