import type { Key } from '#contracts';
import { type Command, command, NO_DIFFERENCE, noteUnused, Text } from './command.ts';
import { lookupMs, queryOf, SELECTOR_OPTIONS } from './selector.ts';
import { COPIED_TEXT } from './variables.ts';

const ERASED_BY_DEFAULT = 50;

const KEYS: Record<string, Key> = {
  Enter: 'enter',
  Backspace: 'delete',
  Back: 'back',
  Home: 'home',
  Lock: 'lock',
  Tab: 'tab',
  Escape: 'escape',
  'Volume Up': 'volume_up',
  'Volume Down': 'volume_down',
  'Remote Dpad Up': 'up',
  'Remote Dpad Down': 'down',
  'Remote Dpad Left': 'left',
  'Remote Dpad Right': 'right',
  'Remote Dpad Center': 'select',
};

export const TYPING_COMMANDS: Record<string, Command> = {
  inputText: command({ text: Text }, 'text', (options, site) => {
    noteUnused(options, site, { optional: NO_DIFFERENCE });
    return [{ append: site.at('text').text(options.text), optional: undefined }];
  }),
  eraseText: command({ charactersToErase: Text.optional() }, 'charactersToErase', (options, site) => {
    const erase =
      site.at('charactersToErase').number(options.charactersToErase, 0, 10_000) ?? ERASED_BY_DEFAULT;
    return erase > 0 ? [{ erase }] : (site.note('Left out: it erases nothing') ?? []);
  }),
  // Maestro's clipboard is its own, and never the device's.
  copyTextFrom: command(SELECTOR_OPTIONS, 'text', (options, site) => [
    {
      read: { from: queryOf(options, site, ['label', 'optional']), into: COPIED_TEXT },
      timeout_ms: lookupMs(options.optional),
    },
  ]),
  setClipboard: command({ text: Text }, 'text', ({ text }, site) => [
    { set: { [COPIED_TEXT]: site.at('text').text(text) } },
  ]),
  pasteText: command({}, undefined, () => [{ append: `\${${COPIED_TEXT}}` }]),
  pressKey: command({ key: Text }, 'key', ({ key }, site) => [{ key: site.at('key').choice(key, KEYS) }]),
  back: command({}, undefined, () => [{ key: 'back' }]),
  hideKeyboard: command({}, undefined, () => [{ hide_keyboard: true }]),
};
