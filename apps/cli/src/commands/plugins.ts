import { cp, readdir, readFile, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { z } from 'zod';
import { describeDuration, describeProblem, PluginName, PluginParameters, problemsOf } from '#contracts';
import { checkPlugin, MANIFEST_FILE, type PluginCheck, type PluginFile } from '#plugins';
import { EXIT, Failure } from '../failure.ts';
import { interruption } from '../interrupt.ts';
import { packagePath } from '../package-files.ts';
import { paint, plain, printJson, quoted } from '../terminal.ts';

const COLOURS = { passed: 'green', failed: 'red', not_run: 'dim' } as const;
const Arguments = z.record(z.string(), z.unknown());

interface CheckFlags {
  config?: string;
  parameters?: string;
  call?: string[];
  json?: boolean;
}

export async function create(
  folder: string,
  { name = basename(resolve(folder)) }: { name?: string },
): Promise<void> {
  const { error } = PluginName.safeParse(name);
  if (error)
    throw new Failure('usage', `"${name}" cannot name a plugin. ${error.issues[0]?.message}, as --name`);
  const present = await readdir(folder).catch(({ code }: NodeJS.ErrnoException) =>
    code === 'ENOENT' ? [] : undefined,
  );
  if (present?.length !== 0) throw new Failure('usage', `${folder} is taken. Name a new or empty folder`);
  await cp(packagePath('templates/plugin'), folder, { recursive: true });
  const manifest = join(folder, MANIFEST_FILE);
  await writeFile(manifest, (await readFile(manifest, 'utf8')).replace('"my-plugin"', `"${name}"`));
  console.log(
    plain(`Wrote the plugin "${name}" to ${folder}. Check it with: tapfarm plugins check ${quoted(folder)}`),
  );
}

export async function check(
  subject: string,
  { config, parameters = '{}', call = [], json }: CheckFlags,
): Promise<void> {
  const calls = call.map((text) => {
    const [, tool = '', args = '{}'] = /^([^=]*)(?:=(.*))?$/s.exec(text) ?? [];
    return { tool, args: jsonOption('--call', Arguments, args) };
  });
  const options = { config, calls, parameters: jsonOption('--parameters', PluginParameters, parameters) };
  const found = await checkPlugin(subject, { ...options, signal: interruption() });
  const ok = [found.static, found.handshake, found.call].every(({ status }) => status !== 'failed');
  process.exitCode = ok ? EXIT.passed : EXIT.failed;
  if (!json) return print(found);
  const results = found.call.results.map(({ images, attachments, readOnly, durationMs, ...result }) => ({
    ...result,
    read_only: readOnly,
    duration_ms: durationMs,
    files: [...images, ...attachments].map(factsOf),
  }));
  printJson({ ok, ...found, call: { ...found.call, results } });
}

function print(found: PluginCheck): void {
  for (const name of ['static', 'handshake', 'call'] as const) {
    const { status, summary, problems, warnings } = found[name];
    console.log(
      `${name.padEnd(10)} ${paint(COLOURS[status], status.replace('_', ' ').padEnd(8))} ${plain(summary)}`,
    );
    for (const problem of problems) console.log(`  ${paint('red', 'problem:')} ${plain(problem)}`);
    for (const warning of warnings) console.log(`  ${paint('yellow', 'warning:')} ${plain(warning)}`);
  }
  for (const { tool, outcome, durationMs, text, images, attachments } of found.call.results) {
    const files = [...images, ...attachments].map(
      ({ name, content }) => `[${name}, ${content.length} bytes]`,
    );
    console.log(`\n${plain(tool)}: ${outcome} in ${describeDuration(durationMs)}`);
    console.log(plain([text, ...files].join('\n'), true).replace(/^/gm, '  '));
  }
}

function factsOf({ name, mimeType, content }: PluginFile): object {
  return { name, mime_type: mimeType, bytes: content.length };
}

function jsonOption<Value>(option: string, schema: z.ZodType<Value>, text: string): Value {
  try {
    return schema.parse(JSON.parse(text));
  } catch (error) {
    const why =
      error instanceof z.ZodError
        ? problemsOf(error.issues).map(describeProblem).join('. ')
        : (error as Error).message;
    throw new Failure('usage', `${option} takes a JSON object. ${why}`);
  }
}
