import { readFile, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { z } from 'zod';
import { parseCapture } from './capture.ts';
import { parseApp, recordedActionsSchema, type App } from './schema.ts';

async function readData(path: string): Promise<unknown> {
  // JSON is YAML too.
  const [{ parse }, text] = await Promise.all([import('yaml'), readFile(path, 'utf8')]);
  try {
    return parse(text);
  } catch (error) {
    throw new Error(`${path} is not valid: ${error instanceof Error ? error.message : String(error)}`, {
      cause: error,
    });
  }
}

async function loadCaptures(folder: string): Promise<App> {
  const file = join(folder, 'actions.json');
  const parsed = recordedActionsSchema.min(1).safeParse(await readData(file));
  if (!parsed.success) throw new Error(`${file} is not valid:\n${z.prettifyError(parsed.error)}`);
  const names = [...new Set(parsed.data.flatMap(({ from, to }) => [from, to]))];
  const screens = await Promise.all(
    names.map(async (name) => {
      if (name !== basename(name)) throw new Error(`${file} names ${name}, which is not in its folder`);
      const xml = await readFile(join(folder, name), 'utf8');
      const roots = parseCapture(xml);
      if (roots.length === 0) throw new Error(`${join(folder, name)} holds no UI hierarchy`);
      return { name, xml, roots };
    }),
  );
  const extents = screens.flatMap(({ roots }) => roots.map((root) => root.bounds));
  const app = {
    package: screens[0]?.roots.at(-1)?.captured?.package,
    label: basename(resolve(folder)),
    width: Math.max(...extents.map(({ x, width }) => x + width)),
    height: Math.max(...extents.map(({ y, height }) => y + height)),
    start: names[0],
    captures: Object.fromEntries(screens.map(({ name, xml }) => [name, xml])),
    actions: parsed.data,
  };
  return parseApp(app, folder);
}

/** Loads an app from a YAML or JSON file, or from a folder of captured screens with an `actions.json`. */
export async function loadApp(path: string): Promise<App> {
  return (await stat(path)).isDirectory() ? loadCaptures(path) : parseApp(await readData(path), path);
}
