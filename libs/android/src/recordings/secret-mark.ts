import { DeviceFault } from '#engine';
import type { Link } from '../adb/link.ts';
import { AndroidFiles } from '../android-files.ts';

const PATH = '/data/local/tmp/tapfarm-secrets';
const MARK_MS = 15_000;

/**
 * A note on a device that it has had secrets, which names the file that knows them and says nothing else. It goes
 * where the device goes, and outlasts that file.
 */
export class SecretMark {
  readonly #link: () => Link;
  #name: string | undefined;

  constructor(link: () => Link) {
    this.#link = link;
  }

  /** Refuses a device whose secrets are in any file but this one. */
  async check(known: string | undefined, advice: string = ''): Promise<void> {
    const mark = await new AndroidFiles(this.#link()).read(PATH, 1024, AbortSignal.timeout(MARK_MS));
    this.#name = mark && Buffer.from(mark).toString();
    if (this.#name === undefined || this.#name === known) return;
    const adb = `adb -s ${this.#link().serial} shell`;
    throw new DeviceFault(
      'refused',
      `The device has had secrets that this process does not know, and so could not mask. ${advice}To free it, clear each app that had one by "${adb} pm clear APP", then run "${adb} rm ${PATH}"`,
    );
  }

  /** Says whether the mark is new. */
  async leave(name: string): Promise<boolean> {
    if (this.#name === name) return false;
    const control = { signal: AbortSignal.timeout(MARK_MS), permit: () => undefined };
    await new AndroidFiles(this.#link()).write(PATH, Buffer.from(name), true, control);
    this.#name = name;
    return true;
  }
}
