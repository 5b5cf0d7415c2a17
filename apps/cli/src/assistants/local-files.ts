import { openAsBlob, statSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import type { LocalFiles } from '#mcp-gateway';
import { download, placeNew } from '../download.ts';
import { Failure } from '../failure.ts';
import { localZone } from '../local-zone.ts';

/** A client starts its servers in a folder of its own choice, so a relative path could mean anything. */
function whole(path: string): string {
  const expanded = path.replace(/^~(?=$|[\\/])/, () => homedir());
  if (!isAbsolute(expanded)) throw new Failure('usage', `Give a whole path, and not "${path}"`);
  return expanded;
}

function existing(path: string): string {
  const file = whole(path);
  if (!statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new Failure('usage', `There is no file ${file}`);
  return file;
}

export const LOCAL_FILES: LocalFiles = {
  timeZone: localZone(),

  async open(path) {
    const realPath = await realpath(existing(path));
    return { content: await openAsBlob(realPath), realPath };
  },

  async save(given, name, fetch) {
    const folder = whole(given);
    const { Names } = await import('#reports');
    return download(await fetch(), folder, async (file) => {
      for (const names = new Names(); ;) {
        const path = join(folder, names.take(name));
        try {
          await placeNew(file, path);
          return path;
        } catch (error) {
          if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
        }
      }
    });
  },

  async sendBuild(farm, path, branch) {
    const { openBuild, sendBuild } = await import('../run/build.ts');
    const local = await openBuild([existing(path)], { branch });
    return (await sendBuild(farm, local).finally(local.discard)).build;
  },
};
