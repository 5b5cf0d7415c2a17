import { createReadStream, createWriteStream, mkdtempSync, openAsBlob, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Zip, ZipPassThrough } from 'fflate';
import type { FarmClient } from '#client';
import { Branch, type Build, type BuildOrigin, Commit } from '#contracts';
import { type BuildFiles, readBuild } from '#importers';
import { Failure } from '../failure.ts';
import { lineOrMain } from './branch.ts';
import { ciBuild } from './ci-build.ts';
import { git } from './git.ts';
import { repositoryOf } from './identity.ts';

const CHANGED_MAIN = 'changed:main';

/** A build on this machine, and where it comes from. */
export interface LocalBuild extends BuildFiles {
  origin: BuildOrigin;
  scratch: string;
  /** Removes `scratch`, as the end of this process does. */
  discard: () => void;
}

export async function openBuild(files: string[], given: BuildOrigin): Promise<LocalBuild> {
  if (given.branch !== undefined && !Branch.safeParse(given.branch).success)
    throw new Failure('usage', `"${given.branch}" cannot be the name of a branch`);
  if (given.commit !== undefined && !Commit.safeParse(given.commit).success)
    throw new Failure('usage', `"${given.commit}" cannot be the id of a commit`);
  const scratch = mkdtempSync(join(tmpdir(), 'tapfarm-build-'));
  const discard = (): void => {
    process.off('exit', discard);
    rmSync(scratch, { recursive: true, force: true });
  };
  process.on('exit', discard);
  const read = await readBuild(files, scratch).catch((error: unknown) => {
    discard();
    throw error;
  });
  return { ...read, scratch, discard, origin: await originOf(files[0] ?? '.', given) };
}

/** What was given, or else what CI or the checkout that holds the file says. */
async function originOf(file: string, given: BuildOrigin): Promise<BuildOrigin> {
  const root = repositoryOf(dirname(file)) ?? repositoryOf('.');
  const ci = ciBuild(process.env);
  const { branch } = await lineOrMain(root, given.branch);
  if (given.commit !== undefined) return { branch, commit: given.commit };
  // A changed checkout is of no commit, except in CI, where the build itself may have changed it.
  const changed = root && !ci.branch && (await git(root, 'status', '--porcelain', '--untracked-files=no'));
  const commit = changed ? undefined : ((root && (await git(root, 'rev-parse', 'HEAD'))) ?? ci.commit);
  // Or the schedules that install the main line's newest build would test someone's unfinished work.
  const line = changed && given.branch === undefined ? (branch ?? CHANGED_MAIN) : branch;
  return { branch: line, commit: Commit.safeParse(commit).data };
}

/** A run's build is given for its batch's branch. One from a branch's checkout never becomes the main line's. */
export function onLine(local: LocalBuild, branch: string | undefined): LocalBuild {
  return { ...local, origin: { ...local.origin, branch: branch ?? local.origin.branch } };
}

/** Asks by hash first, and uploads only what the farm lacks. */
export async function sendBuild(
  client: FarmClient,
  local: LocalBuild,
): Promise<{ build: Build; uploaded: boolean }> {
  const { sha256, origin, apks, scratch } = local;
  const known = await client.builds.reuse(sha256, origin);
  if (known) return { build: known, uploaded: false };
  const file = (apks.length === 1 && apks[0]?.path) || join(scratch, 'build.zip');
  if (apks.length > 1) await pipeline(zipOf(apks), createWriteStream(file));
  return { build: await client.builds.upload(await openAsBlob(file), origin), uploaded: true };
}

/** APKs are packed already, so they are only put end to end. */
async function* zipOf(apks: LocalBuild['apks']): AsyncGenerator<Uint8Array> {
  const ready: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    ready.push(chunk);
  });
  for (const { name, path } of apks) {
    const entry = new ZipPassThrough(`${name}.apk`);
    zip.add(entry);
    for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) {
      entry.push(chunk);
      yield* ready.splice(0);
    }
    entry.push(new Uint8Array(), true);
  }
  zip.end();
  yield* ready;
}
