import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { SERVER_APK_PATH, TEST_APK_PATH } from 'appium-uiautomator2-server';
import type { Control } from '#engine';
import type { Link } from '../adb/link.ts';
import { sh } from '../adb/quote.ts';
import { type Apk, installBuild, isInstalled, wholeBuild } from '../install/install.ts';

export const SERVER_APP = 'io.appium.uiautomator2.server';
export const SERVER_TEST_APP = `${SERVER_APP}.test`;

let apks: Promise<Apk[]> | undefined;

async function describeApk(app: string, path: string): Promise<Apk> {
  return { app, sha256: hash('sha256', await readFile(path)), file: () => Promise.resolve(path) };
}

function pinned(): Promise<Apk[]> {
  return (apks ??= Promise.all([
    describeApk(SERVER_APP, SERVER_APK_PATH),
    describeApk(SERVER_TEST_APP, TEST_APK_PATH),
  ]));
}

/** Whether the device has the very server that is pinned. */
export async function hasServer(link: Link, signal: AbortSignal): Promise<boolean> {
  const current = await Promise.all((await pinned()).map((apk) => isInstalled(link, apk.app, [apk], signal)));
  return current.every(Boolean);
}

/** Puts the pinned server on the device, unless that is what it has. */
export async function installServer(link: Link, control: Control): Promise<void> {
  if (await hasServer(link, control.signal)) return;
  // The two must share a signature, and Android refuses to put an older one over a newer.
  await link.send(sh`pm uninstall ${SERVER_TEST_APP}; pm uninstall ${SERVER_APP}`, control, { ms: 60_000 });
  for (const apk of await pinned()) await installBuild(link, wholeBuild(apk), control);
}
