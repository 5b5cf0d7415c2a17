import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** A path in the installed package. This file runs from dist/apps/cli/src. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(`../../../../${relative}`, import.meta.url));
}

export const VERSION = (JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as { version: string })
  .version;
