import { z } from 'zod';
import { AppId, type Orientation, PermissionGroup, type Step } from '#contracts';
import { type Command, command, Flag, noteUnused, Text } from './command.ts';
import type { Site } from './site.ts';

const CHROME = 'com.android.chrome';
const NO_KEYCHAIN = 'Android has no keychain, so this does nothing, in Maestro either';

/** By the display's rotation, in quarter turns from 0. */
const ORIENTATIONS: Record<string, Orientation> = {
  PORTRAIT: 'portrait',
  LANDSCAPE_LEFT: 'landscape',
  UPSIDE_DOWN: 'reverse_portrait',
  LANDSCAPE_RIGHT: 'reverse_landscape',
};

const Permissions = z.record(Text, Text);
const APP = { appId: Text.optional() };

/** A package name, or one variable that stands for the whole of it. */
export function appOf(source: string | undefined, site: Site): string {
  if (source === undefined) return site.scope.app;
  const text = site.text(source);
  if (AppId.safeParse(text).success) return text;
  const fixed = site.fixed(source);
  return (fixed === undefined ? undefined : site.check(AppId, fixed)) ?? site.scope.app;
}

function permissionsOf(asked: Record<string, string>, site: Site): Step['permissions'] {
  const permissions: Step['permissions'] = {};
  for (const [name, source] of Object.entries(asked)) {
    const here = site.at(name);
    const known = name.includes('.') || (name !== 'media' && PermissionGroup.safeParse(name).success);
    if (!known && name !== 'medialibrary') {
      here.note('Android has no such permission, so this does nothing, in Maestro either');
      continue;
    }
    const value = here.fixed(source);
    if (value !== undefined && !['allow', 'deny', 'unset'].includes(value))
      here.note('On Android anything but "allow" denies, in Maestro too');
    for (const group of known ? [name] : ['media', 'storage'])
      permissions[group] = value === 'allow' ? 'allow' : 'deny';
  }
  return Object.keys(permissions).length > 0 ? permissions : undefined;
}

const launchApp = command(
  {
    ...APP,
    clearState: Flag.optional(),
    clearKeychain: Flag.optional(),
    stopApp: Flag.default(true),
    permissions: Permissions.default({ all: 'allow' }),
    arguments: z
      .record(Text, z.union([Text, z.number(), z.boolean()], 'Use text, a number, true or false'))
      .optional(),
  },
  'appId',
  (options, site) => {
    noteUnused(options, site, { clearKeychain: NO_KEYCHAIN });
    const app = appOf(options.appId, site.at('appId'));
    const permissions = permissionsOf(options.permissions, site.at('permissions'));
    const extras = Object.entries(options.arguments ?? {}).map(([key, value]) => {
      const here = site.at('arguments', key);
      return [here.fixed(key) ?? key, typeof value === 'string' ? here.text(value) : value] as const;
    });
    return [
      {
        // Not `start: clear`, which would wipe the permissions just given.
        clear: options.clearState ? app : undefined,
        permissions,
        app: permissions && app,
        launch: app,
        start: options.stopApp ? 'restart' : 'keep',
        extras: extras.length > 0 ? Object.fromEntries(extras) : undefined,
      },
    ];
  },
);

const openLink = command(
  { link: Text, browser: Flag.optional(), autoVerify: Flag.optional() },
  'link',
  (options, site) => {
    noteUnused(options, site, {
      browser: 'The link goes to Chrome, and to no other browser if that is missing',
      autoVerify: options.browser
        ? "Not followed: Chrome's first-run pages are left to the flow"
        : "The link goes straight to the flow's app, so there is no chooser to tap",
    });
    const chosen = options.autoVerify ? site.scope.app : undefined;
    return [{ open: site.at('link').text(options.link), app: options.browser ? CHROME : chosen }];
  },
);

export const APP_COMMANDS: Record<string, Command> = {
  launchApp,
  stopApp: command(APP, 'appId', ({ appId }, site) => [{ stop: appOf(appId, site.at('appId')) }]),
  killApp: command(APP, 'appId', ({ appId }, site) => {
    site.note(
      'The app is forced to stop, so it does not get its saved state back as it would after "am kill"',
    );
    return [{ stop: appOf(appId, site.at('appId')) }];
  }),
  clearState: command(APP, 'appId', ({ appId }, site) => [{ clear: appOf(appId, site.at('appId')) }]),
  clearKeychain: command({}, undefined, (_, site) => site.note(NO_KEYCHAIN) ?? []),
  setPermissions: command({ ...APP, permissions: Permissions }, undefined, (options, site) => {
    const permissions = permissionsOf(options.permissions, site.at('permissions'));
    return permissions ? [{ permissions, app: appOf(options.appId, site.at('appId')) }] : [];
  }),
  openLink,
  setOrientation: command({ orientation: Text }, 'orientation', ({ orientation }, site) => [
    { orientation: site.at('orientation').choice(orientation, ORIENTATIONS) },
  ]),
};
