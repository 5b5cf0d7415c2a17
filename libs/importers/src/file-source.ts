import type { Dirent, Stats } from 'node:fs';
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { InputError } from './input-error.ts';
import { decodeText, MAX_FLOW_BYTES, TOO_LARGE } from './yaml-text.ts';

/** The only way from a flow to any file. Each fails as its namesake in node:fs does. */
export interface FileSource {
  realpath(path: string): Promise<string>;
  stat(path: string): Promise<Pick<Stats, 'size' | 'isFile' | 'isDirectory'>>;
  readdir(path: string): Promise<Pick<Dirent, 'name' | 'isDirectory'>[]>;
  readFile(path: string): Promise<Uint8Array>;
  /** Ends the refusal of a file that is not there. */
  advice?: string;
}

export const DISK: FileSource = {
  realpath,
  stat,
  readFile,
  readdir: (path) => readdir(path, { withFileTypes: true }),
};

export async function readText(file: string, source: FileSource = DISK): Promise<string> {
  const refusal = (message: string): InputError => new InputError([{ file, message }]);
  const facts = await source.stat(file);
  if (!facts.isFile()) throw refusal('It is not a file');
  if (facts.size > MAX_FLOW_BYTES) throw refusal(TOO_LARGE);
  return decodeText(file, await source.readFile(file));
}
