import type { Key } from '#contracts';
import { type Control, DeviceFault, type Edit } from '#engine';
import type { Link } from '../adb/link.ts';
import { sh, type ShellLine } from '../adb/quote.ts';

/** A key code, or for what has none, the command that does it. */
export const KEYS: Record<Key, number | ShellLine> = {
  home: 3,
  back: 4,
  up: 19,
  down: 20,
  left: 21,
  right: 22,
  select: 23,
  volume_up: 24,
  volume_down: 25,
  tab: 61,
  enter: 66,
  delete: 67,
  escape: 111,
  recents: 187,
  // Sleep and Wake up, since Power would do either.
  lock: 223,
  unlock: sh`input keyevent 224; cmd statusbar collapse; wm dismiss-keyguard`,
  notifications: sh`cmd statusbar expand-notifications`,
  quicksettings: sh`cmd statusbar expand-settings`,
};
/** A command cannot be taken back, so a cancel can stop typing only between two. */
const KEYS_AT_ONCE = 32;
const MOVE_END = 123;
/** Each character is two injected events, and each waits for the app. */
const MS_A_CHARACTER = 50;

export const INJECTION_REMEDY =
  'The device does not allow injected input. On Xiaomi, turn on "USB debugging (Security settings)" and restart it';

/** Runs Android's `input` command. */
export async function input(
  link: Link,
  [verb, ...words]: [verb: string, ...(string | number)[]],
  control: Control,
  extraMs = 0,
): Promise<void> {
  // Text may be a secret, which must be on no command line that adbd logs.
  const stdin = verb === 'text' ? words.join(' ') : undefined;
  const line = stdin === undefined ? sh`input ${verb} ${words}` : sh`input text "$(cat)"`;
  const { output, exitCode } = await link.send(line, control, {
    ms: link.limits.command_ms + extraMs,
    stdin,
  });
  if (output.includes('INJECT_EVENTS')) throw new DeviceFault('refused', INJECTION_REMEDY);
  // Through Android 11 it says this and exits 0. Android 7 has no draganddrop.
  if (/(?:^|: )(?:Unknown command|Invalid arguments for command): /m.test(output))
    throw new DeviceFault('refused', `This device's Android does not take "input ${verb}"`);
  // Its output is left out: it can repeat what was typed.
  if (exitCode !== 0 || output.includes('Exception')) {
    throw new DeviceFault('lost_reply', `"input ${verb}" failed with status ${exitCode}`);
  }
}

export async function keyByCommand(link: Link, key: Key, line: ShellLine, control: Control): Promise<void> {
  const { exitCode, output } = await link.send(line, control);
  if (output.includes('INJECT_EVENTS')) throw new DeviceFault('refused', INJECTION_REMEDY);
  if (exitCode !== 0)
    throw new DeviceFault('refused', `The key ${key} failed: ${output.trim().split('\n')[0]}`);
}

export function isTypable(text: string): boolean {
  return /^[\x20-\x7E]*$/.test(text);
}

/** Puts the caret at the end of the field, and erases back from there. */
export async function eraseByKeys(link: Link, { field, erase }: Edit, control: Control): Promise<void> {
  const count = erase === 'all' ? field.text.length : Math.min(erase, field.text.length);
  if (field.text === '') return;
  let lead = [MOVE_END];
  for (let left = count; left > 0 || lead.length > 0; left -= KEYS_AT_ONCE, lead = []) {
    const deletes = Array.from({ length: Math.min(left, KEYS_AT_ONCE) }, () => KEYS.delete);
    await input(link, ['keyevent', ...lead, ...deletes], control, deletes.length * MS_A_CHARACTER);
  }
}

/** Edits a field by key presses. Slowly is a command for each character, which no field takes out of order. */
export async function typeByKeys(link: Link, edit: Edit, control: Control, slowly: boolean): Promise<void> {
  await eraseByKeys(link, edit, control);
  // The command reads "%s" as a space, and has no escape for it.
  const pieces = new RegExp(`.{1,${slowly ? 1 : KEYS_AT_ONCE}}`, 'g');
  for (const part of edit.text.split(/(?<=%)(?=s)/).flatMap((run) => run.match(pieces) ?? [])) {
    await input(link, ['text', part.replaceAll(' ', '%s')], control, part.length * MS_A_CHARACTER);
  }
}
