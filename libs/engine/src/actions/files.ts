import { hash } from 'node:crypto';
import { type ActionValues, type KeptFile, MAX_FILE_BYTES, MAX_TEXT_BYTES, TRANSFER_MS } from '#contracts';
import { type Control, isFault } from '../device.ts';
import { Halt, StepFailure, timedOut } from '../outcome.ts';
import { pause } from '../pause.ts';
import type { StepRun } from '../step-run.ts';
import { withTimeLimit } from '../time-limit.ts';

const POLL_MS = 200;

function transfer<Result>(run: StepRun, work: (control: Control) => Promise<Result>): Promise<Result> {
  return withTimeLimit(run.setting.control, TRANSFER_MS, 'A file step', work);
}

/** The app may still be writing what the last input asked for. */
async function awaitFile<Result>(
  run: StepRun,
  path: string,
  get: (signal: AbortSignal) => Promise<Result | undefined>,
): Promise<Result> {
  await run.letLastInputFinish();
  const deadline = performance.now() + run.waitMs;
  for (; ; await pause(POLL_MS, run.signal)) {
    const late = performance.now() >= deadline;
    const found = await transfer(run, ({ signal }) => get(signal)).catch((error: unknown) => {
      if (late || !isFault(error, 'unreadable')) throw error;
    });
    if (found !== undefined) return found;
    if (late) throw timedOut(run.waitMs, path, 'it does not exist');
  }
}

export function describeFile(name: string, content: Uint8Array): KeptFile {
  return { name, size: content.length, sha256: hash('sha256', content) };
}

function requireFreeName(run: StepRun, name: string): void {
  if (run.stage.redactor.text(name) !== name) throw new Halt('blocked', "A file's name cannot hold a secret");
  if (run.stage.folder.has(name) && !run.step.overwrite)
    throw new Halt(
      'blocked',
      `The task's folder already has ${name}. Use another name, or "overwrite: true"`,
    );
}

async function keep(run: StepRun, name: string, content: Uint8Array): Promise<void> {
  const file = describeFile(name, content);
  await transfer(run, ({ signal }) => run.stage.folder.write(file, content, signal));
  (run.found.files ??= []).push(file);
}

export async function screenshot(run: StepRun, given: string): Promise<void> {
  const { device, redactor } = run.stage;
  const name = /\.png$/i.test(given) ? given : `${given}.png`;
  requireFreeName(run, name);
  if (redactor.shows(await run.settle()) || run.typedSecret)
    throw new Halt('blocked', 'The screen shows a secret, so no screenshot of it is kept');
  await keep(run, name, await transfer(run, ({ signal }) => device.files.screenshot(signal)));
}

export async function listFiles(run: StepRun, path: string): Promise<void> {
  const entries = await awaitFile(run, path, (signal) => run.stage.device.files.list(path, signal));
  const lines = entries.map(({ name, size }) => (size === 'folder' ? `${name}/` : `${name}\t${size}`));
  run.found.output = lines.sort().join('\n');
  if (run.found.output.length > MAX_TEXT_BYTES)
    run.notes.add(`It has ${entries.length} entries, and the list is cut`);
}

export async function readFile(run: StepRun, { from, into }: ActionValues['read_file']): Promise<void> {
  const content = await awaitFile(run, from, (signal) =>
    run.stage.device.files.read(from, MAX_TEXT_BYTES, signal),
  );
  let text: string;
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(content);
  } catch {
    throw new StepFailure(`${from} is not UTF-8 text. To keep it as it is, use pull`);
  }
  if (into !== undefined) run.setting.scope.set(into, text);
  run.found.output = text;
  noteChecked(run, content);
}

export async function writeFile(run: StepRun, { to, text }: ActionValues['write_file']): Promise<void> {
  const content = Buffer.from(text);
  if (content.length > MAX_TEXT_BYTES)
    throw new Halt('blocked', 'write_file takes at most 64 KiB. For more, use push');
  await write(run, to, content);
  noteChecked(run, content);
}

/** A short secret could be guessed from its hash. */
function noteChecked(run: StepRun, content: Uint8Array): void {
  const { size, sha256 } = describeFile('', content);
  run.notes.add(run.stage.redactor.isIn(content) ? `${size} bytes` : `${size} bytes, SHA-256 ${sha256}`);
}

async function write(run: StepRun, to: string, content: Uint8Array): Promise<void> {
  await run.letLastInputFinish();
  await transfer(run, (control) =>
    run.stage.device.files.write(to, content, run.step.overwrite === true, control),
  );
  run.sent++;
}

export async function push(run: StepRun, { from, to }: ActionValues['push']): Promise<void> {
  const { folder } = run.stage;
  if (!folder.has(from)) throw new Halt('blocked', `The task's folder has no ${from}`);
  const content = await transfer(run, ({ signal }) => folder.read(from, signal));
  await write(run, to.endsWith('/') ? to + from.slice(from.lastIndexOf('/') + 1) : to, content);
  (run.found.files ??= []).push(describeFile(from, content));
}

export async function pull(run: StepRun, { from, to }: ActionValues['pull']): Promise<void> {
  requireFreeName(run, to);
  const content = await awaitFile(run, from, (signal) =>
    run.stage.device.files.read(from, MAX_FILE_BYTES, signal),
  );
  if (run.stage.redactor.isIn(content))
    throw new Halt('blocked', `${from} holds a secret, so it is not kept`);
  await keep(run, to, content);
}
