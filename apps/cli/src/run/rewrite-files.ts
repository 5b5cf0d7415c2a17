import { access, constants } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import { appOf, canonical, type Case, keptIn, withKept } from '#contracts';
import { InputError, planRewrite, readText, type Rewrite } from '#importers';

/** Replaces each file in one go, once all are known to be writable and still as they were read. */
export async function writeRewrites(rewrites: Rewrite[]): Promise<void> {
  for (const { file, before } of rewrites) {
    const refusal = (message: string): InputError => new InputError([{ file, message }]);
    // Replacing a file would get round its being read-only.
    await access(file, constants.W_OK).catch(() => Promise.reject(refusal('It is read-only')));
    if ((await readText(file)) !== before) throw refusal('It has just been changed. Try again');
  }
  for (const { file, after } of rewrites) await writeFileAtomic(file, after);
}

/** Writes what a case had kept once it passed into its file, as that now is. Gives the files that changed. */
export async function saveKept(file: string, passed: Case): Promise<string[]> {
  // The app may have been that of a build, which the file does not name.
  const app = appOf(passed);
  const rewrites = await planRewrite(file, (source) => {
    const own = { ...source, app: source.app ?? app };
    const known = new Set(keptIn(own).map((kept) => canonical({ ...kept, reviewed: undefined })));
    const added = keptIn(passed).filter((kept) => !known.has(canonical({ ...kept, reviewed: undefined })));
    return { ...withKept(own, added), app: source.app };
  });
  await writeRewrites(rewrites);
  return rewrites.map((rewrite) => rewrite.file);
}
