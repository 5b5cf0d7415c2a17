import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import which from 'which';

/** adb on the PATH, or else in the Android SDK, where Android Studio leaves it. */
export function findAdb(env: NodeJS.ProcessEnv = process.env): string | undefined {
  const sdks = [
    env.ANDROID_HOME,
    env.ANDROID_SDK_ROOT,
    env.LOCALAPPDATA && join(env.LOCALAPPDATA, 'Android', 'Sdk'),
    join(homedir(), 'Library', 'Android', 'sdk'),
    join(homedir(), 'Android', 'Sdk'),
  ];
  const folders = [env.PATH, ...sdks.map((sdk) => sdk && join(sdk, 'platform-tools'))];
  return which.sync('adb', { nothrow: true, path: folders.filter(Boolean).join(delimiter) }) ?? undefined;
}
