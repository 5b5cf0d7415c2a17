import type { Orientation } from '#contracts';
import { type Control, DeviceFault } from '#engine';
import type { Link } from '../adb/link.ts';
import { sh } from '../adb/quote.ts';
import { unconfirmed } from './launch.ts';

const QUARTERS: Record<Orientation, number> = {
  portrait: 0,
  landscape: 1,
  reverse_portrait: 2,
  reverse_landscape: 3,
};

/** Turns the display by its settings, and remembers what they were. */
export class Rotation {
  readonly #link: Link;
  #own: string[] | undefined;

  constructor(link: Link) {
    this.#link = link;
  }

  /** Rotation 0 is the display's natural one, which for many tablets is wide. */
  async turn(to: Orientation, naturallyWide: boolean, control: Control): Promise<void> {
    const asking = sh`settings get system accelerometer_rotation; settings get system user_rotation`;
    this.#own ??= (await this.#link.shell(asking, { signal: control.signal })).stdout.trim().split(/\s+/);
    const quarters = (QUARTERS[to] + (naturallyWide ? 3 : 0)) % 4;
    const { output } = await this.#link
      .send(
        sh`settings put system accelerometer_rotation 0; settings put system user_rotation ${quarters}`,
        control,
      )
      .catch(unconfirmed);
    if (output.includes('Exception'))
      throw new DeviceFault(
        'refused',
        'The device does not let adb change its rotation. Look for a permission-monitoring switch in its developer options',
      );
  }

  async restore(): Promise<void> {
    if (!this.#own) return;
    const [automatic = '0', quarters = '0'] = this.#own.map((value) => (/^\d$/.test(value) ? value : '0'));
    await this.#link.shell(
      sh`settings put system user_rotation ${quarters}; settings put system accelerometer_rotation ${automatic}`,
    );
    this.#own = undefined;
  }
}
