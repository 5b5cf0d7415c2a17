import { type Control, DeviceFault, type Edit, edited, isFault } from '#engine';
import type { Element } from '#screen';
import type { Link } from '../adb/link.ts';
import { eraseByKeys, isTypable, typeByKeys } from '../commands/input.ts';
import { ServerError } from './server-http.ts';
import type { ServerSession } from './server-session.ts';

const PASTE = 279;

/** Edits the focused field in one piece, or else by keys, or else through the clipboard. */
export async function editField(
  session: ServerSession,
  link: Link,
  edit: Edit,
  control: Control,
): Promise<void> {
  const { field, erase, text, otherRoute } = edit;
  // What a password holds cannot be read, and so cannot be set again with more.
  const known = erase === 'all' || !field.password || field.text === '';
  // The server would take this ending as an order to press Enter.
  const settable = known && !otherRoute && !edited(edit).endsWith(String.raw`\n`);
  if (settable && (await setValue(session, '/element/active', undefined, edited(edit), control))) return;
  if (isTypable(text)) return typeByKeys(link, edit, control, otherRoute === true);
  if (edit.secret)
    throw new DeviceFault(
      'refused',
      'This field takes such text only from the clipboard, where no secret is put',
    );

  const { http, base } = session;
  await eraseByKeys(link, edit, control);
  await http.send(
    `${base}/appium/device/set_clipboard`,
    { content: Buffer.from(text).toString('base64') },
    control,
  );
  await http.send(`${base}/appium/device/press_keycode`, { keycode: PASTE }, control);
}

export async function setSlider(
  session: ServerSession,
  { bounds, className }: Element,
  value: number,
  control: Control,
): Promise<void> {
  // XPath has no escapes. A class name is the app's own text, so only what a class name can hold goes in.
  const selector = `//*[@bounds="[${bounds[0]},${bounds[1]}][${bounds[2]},${bounds[3]}]" and @class="${className.replace(/[^\w.$]/g, '')}"]`;
  if (!(await setValue(session, '/element', { strategy: 'xpath', selector }, String(value), control)))
    throw new DeviceFault('refused', 'This slider takes no value from outside. Move it with drag_scale');
}

/** False if the element refuses, and is left as it was. */
async function setValue(
  { http, base }: ServerSession,
  finder: string,
  locator: object | undefined,
  text: string,
  control: Control,
): Promise<boolean> {
  const gone = new DeviceFault('not_sent', 'The element went away just before its value was set');
  const { value } = await http
    .call<{ ELEMENT: string }>(base + finder, control.signal, locator)
    .catch((error: unknown) => {
      throw isFault(error, 'unreadable') ? gone : error;
    });
  try {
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
    if (error.code === 'stale element reference') throw gone;
    // Its message is left out: it can repeat what was typed.
    throw new DeviceFault('lost_reply', `the on-device server says "${error.code}"`);
  }
}
