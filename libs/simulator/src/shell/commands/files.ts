import { posix } from 'node:path';
import { FileError, type FileEntry } from '../../phone/files.ts';
import { fail, print, readOptions, type Call, type Command } from '../command.ts';

/** Reports each path that fails, as toybox does, and goes on to the next. */
export async function forEachPath(
  call: Call,
  paths: string[],
  work: (path: string) => void | Promise<void>,
): Promise<number> {
  let status = 0;
  for (const path of paths) {
    try {
      await work(path);
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      status = fail(call, `${call.name}: ${path}: ${error.message}`);
    }
  }
  return status;
}

function existing({ device }: Call, path: string): FileEntry {
  const entry = device.files.stat(path);
  if (!entry) throw new FileError('No such file or directory');
  return entry;
}

const rm: Command = (call) => {
  const { operands, letter } = readOptions(call.args);
  return forEachPath(call, operands, (path) => {
    if (letter('f') && !call.device.files.stat(path)) return;
    if (!existing(call, path).data && !letter('r')) throw new FileError('Is a directory');
    call.device.files.remove(path);
  });
};

const mkdir: Command = (call) => {
  const { operands, letter } = readOptions(call.args);
  return forEachPath(call, operands, (path) => {
    if (!letter('p') && call.device.files.stat(path)) throw new FileError('File exists');
    if (!letter('p')) existing(call, posix.dirname(path));
    call.device.files.makeDirectories(path);
  });
};

const ls: Command = (call) => {
  const { operands, letter } = readOptions(call.args);
  const describe = (path: string, name: string): string => {
    const { data, mtime } = existing(call, path);
    const time = new Date(mtime * 1000).toISOString().slice(0, 16).replace('T', ' ');
    return letter('l')
      ? `${data ? '-rw-rw-rw-' : 'drwxrwx--x'} 1 shell shell ${data?.length ?? 4096} ${time} ${name}`
      : name;
  };
  return forEachPath(call, operands.length > 0 ? operands : ['/'], (path) => {
    const names = existing(call, path).data || letter('d') ? undefined : call.device.files.list(path);
    print(call, names?.map((name) => describe(`${path}/${name}`, name)) ?? describe(path, path));
  });
};

const copyOrMove: Command = (call) => {
  const { files } = call.device;
  const { operands } = readOptions(call.args);
  const target = operands.pop() ?? '';
  return forEachPath(call, operands, (path) => {
    const intoFolder = files.stat(target) !== undefined && !files.stat(target)?.data;
    files.write(intoFolder ? posix.join(target, posix.basename(path)) : target, files.read(path));
    if (call.name === 'mv') files.remove(path);
  });
};

const touch: Command = (call) => {
  const { files } = call.device;
  return forEachPath(call, call.args, (path) => files.write(path, files.stat(path)?.data ?? Buffer.alloc(0)));
};

const chmod: Command = (call) => {
  const [mode = '', ...paths] = readOptions(call.args).operands;
  return forEachPath(call, paths, (path) => {
    const entry = existing(call, path);
    if (/^[0-7]+$/.test(mode)) entry.mode = (entry.mode & ~0o777) | Number.parseInt(mode, 8);
  });
};

const test: Command = (call) => {
  const holds = (words: string[]): boolean => {
    const [first = '', second = '', third = ''] = words;
    if (first === '!') return !holds(words.slice(1));
    if (words.length < 2) return first !== '';
    const entry = second ? call.device.files.stat(second) : undefined;
    const difference = Number(first) - Number(third);
    const answers: Record<string, unknown> =
      words.length === 2
        ? {
            '-e': entry,
            '-f': entry?.data,
            '-d': entry && !entry.data,
            '-s': entry?.data?.length,
            '-n': second,
            '-z': !second,
          }
        : {
            '=': first === third,
            '!=': first !== third,
            '-eq': difference === 0,
            '-ne': difference !== 0,
            '-lt': difference < 0,
            '-gt': difference > 0,
          };
    return Boolean(answers[words.length === 2 ? first : second]);
  };
  return holds(call.name === '[' ? call.args.slice(0, -1) : call.args) ? 0 : 1;
};

export const FILE_COMMANDS = { '[': test, chmod, cp: copyOrMove, ls, mkdir, mv: copyOrMove, rm, test, touch };
