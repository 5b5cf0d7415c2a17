import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { createRequire } from 'node:module';
import { pipeline } from 'node:stream/promises';
import { AppId, clip } from '#contracts';
import { InputError } from './input-error.ts';

export interface ApkFacts {
  app: string;
  sha256: string;
  versionCode: number | null;
  versionName: string | null;
}

/** The little that is used of a package that ships no types. */
interface ApkReader {
  open(file: string): Promise<{ readManifest(): Promise<Record<string, unknown>> }>;
}

/** What an APK's manifest says of it. `name` is how the user knows the file. */
export async function readApk(file: string, name: string = file): Promise<ApkFacts> {
  const reader = createRequire(import.meta.url)('@devicefarmer/adbkit-apkreader') as ApkReader;
  try {
    const { package: app, versionCode, versionName } = await (await reader.open(file)).readManifest();
    if (!AppId.safeParse(app).success) throw new Error('its manifest names no package');
    const hash = createHash('sha256');
    await pipeline(createReadStream(file), hash);
    return {
      app: app as string,
      sha256: hash.digest('hex'),
      versionCode: typeof versionCode === 'number' && versionCode < 2 ** 31 ? versionCode : null,
      versionName: typeof versionName === 'string' ? clip(versionName, 200) : null,
    };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const problem =
      code === 'ENOENT'
        ? 'There is no such file'
        : `It is not an APK (${message}). App bundles and split sets must be made into one APK first`;
    throw new InputError([{ file: name, message: problem }]);
  }
}
