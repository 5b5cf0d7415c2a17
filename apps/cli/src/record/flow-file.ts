import { accessSync, constants, existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Case } from '#contracts';
import { writeFlow } from '#importers';
import { Failure } from '../failure.ts';

function freeName(): string {
  let name = 'recording.yaml';
  for (let count = 2; existsSync(name); count++) name = `recording-${count}.yaml`;
  return name;
}

/** The file of a recording. It is whole at every moment, and untouched until there is something to put in it. */
export class FlowFile {
  readonly path: string;
  #mayReplace: boolean;
  #text: string | undefined;

  constructor(path: string = freeName(), overwrite = false) {
    this.path = path;
    this.#mayReplace = overwrite;
    if (!/\.ya?ml$/i.test(path))
      throw new Failure('usage', `A recording is a YAML file. Name it ${path}.yaml`);
    if (existsSync(path) && !(overwrite && statSync(path).isFile()))
      throw new Failure('usage', `${path} exists. Choose another name, or replace it with --overwrite`);
    try {
      accessSync(dirname(path), constants.W_OK);
    } catch {
      throw new Failure('usage', `${path} cannot be written: its folder is missing or read-only`);
    }
  }

  get written(): boolean {
    return this.#text !== undefined;
  }

  write(source: Case): void {
    const text = writeFlow(source);
    if (text === this.#text) return;
    if (this.#mayReplace) writeFileAtomic.sync(this.path, text);
    else writeFileSync(this.path, text, { flag: 'wx', flush: true });
    [this.#text, this.#mayReplace] = [text, true];
  }

  /** For a recording whose every step has been taken back. */
  remove(): void {
    if (this.written) rmSync(this.path, { force: true });
    this.#text = undefined;
  }
}
