import { readFileSync } from 'node:fs';
import { findPackageJSON } from 'node:module';
import { dirname, join } from 'node:path';

const MANIFEST = findPackageJSON(import.meta.url) ?? '';

/** A path in the installed package. */
export function packagePath(relative: string): string {
  return join(dirname(MANIFEST), relative);
}

export const VERSION = (JSON.parse(readFileSync(MANIFEST, 'utf8')) as { version: string }).version;
