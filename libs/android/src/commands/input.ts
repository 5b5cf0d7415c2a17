import type { Key } from '#contracts';
import { type Control, DeviceFault } from '#engine';
import type { Element } from '#screen';
import { COMMAND_MS, type Link } from '../adb/link.ts';
import { sh } from '../adb/quote.ts';

export const KEY_CODES: Record<Key, number> = {
  back: 4,
  home: 3,
  enter: 66,
  recents: 187,
  tab: 61,
  delete: 67,
};
const MOVE_END = 123;
/** Each character is two injected events, and each waits for the app. */
const MS_A_CHARACTER = 50;

export const INJECTION_REMEDY =
  'The device does not allow injected input. On Xiaomi, turn on "USB debugging (Security settings)" and restart it';

/** Runs Android's `input` command. */
export async function input(
  link: Link,
  words: (string | number)[],
  control: Control,
  extraMs = 0,
): Promise<void> {
  const { output, exitCode } = await link.send(sh`input ${words}`, control, { ms: COMMAND_MS + extraMs });
  if (output.includes('INJECT_EVENTS')) throw new DeviceFault('refused', INJECTION_REMEDY);
  // Its output is left out: it can repeat what was typed.
  if (exitCode !== 0 || output.includes('Exception')) {
    throw new DeviceFault('lost_reply', `"input ${words[0]}" failed with status ${exitCode}`);
  }
}

/** Replaces a field's value by key presses. */
export async function retype(link: Link, field: Element, text: string, control: Control): Promise<void> {
  if (!/^[\x20-\x7E]*$/.test(text)) {
    throw new DeviceFault(
      'refused',
      'Key presses can type only printable ASCII, on one line. Other text needs the server driver, and a field that takes set-text',
    );
  }
  if (field.text !== '') {
    const deletes = Array.from({ length: field.text.length }, () => KEY_CODES.delete);
    await input(link, ['keyevent', MOVE_END, ...deletes], control, deletes.length * MS_A_CHARACTER);
  }
  // The command reads "%s" as a space, and has no escape for it.
  for (const part of text.split(/(?<=%)(?=s)/).filter(Boolean)) {
    await input(link, ['text', part.replaceAll(' ', '%s')], control, part.length * MS_A_CHARACTER);
  }
}
