import type { Database } from '../database/database.ts';
import { usedOf } from '../deletion/blob-uses.ts';
import { apkIsUsed } from './builds.ts';
import type { Stored } from './inventory.ts';

export type Upload = Stored & { kind: 'upload' };

/** The files and APKs from before a time that nothing names. A spreadsheet stays, since its id is good for ever. */
export async function unneededUploads(
  db: Database,
  projectId: string,
  uploads: Stored[],
  end: Date,
): Promise<Upload[]> {
  const old = (extension: string): Stored[] =>
    uploads.filter(({ name, at }) => name.endsWith(extension) && at < end);
  const unneeded: Stored[] = [];
  for (const apk of old('.apk'))
    if (!(await apkIsUsed(db, projectId, apk.name.slice(0, 64)))) unneeded.push(apk);

  const files = old('.bin');
  const used = await usedOf(
    db,
    projectId,
    files.map(({ name }) => name),
  );
  return [...unneeded, ...files.filter(({ name }) => !used.has(name))].map((upload) => ({
    ...upload,
    kind: 'upload',
  }));
}
