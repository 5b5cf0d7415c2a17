import { type Control, DeviceFault, type Input, type Screenshot } from '#engine';
import { parseScreen, type Screen, type ScreenContext, TreeError } from '#screen';

/** What differs between the two ways of reading and touching a device. */
export interface Driver {
  /** Makes it ready. Cheap when it already is. */
  start(control: Control): Promise<void>;
  readScreen(context: ScreenContext, signal: AbortSignal): Promise<Screen>;
  screenshot(when: 'next' | 'fresh', signal: AbortSignal): Promise<Screenshot>;
  send(input: Exclude<Input, { kind: 'launch' }>, control: Control): Promise<void>;
  close(): Promise<void>;
}

export function screenFrom(xml: string, context: ScreenContext): Screen {
  try {
    return parseScreen(xml, context);
  } catch (error) {
    throw error instanceof TreeError
      ? new DeviceFault('unreadable', `The UI tree is not whole. ${error.message}`)
      : error;
  }
}
