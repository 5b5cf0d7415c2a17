import { posix } from 'node:path';
import { FileError, LINK_MODE, sizeOf, type FileEntry } from '../../phone/files.ts';
import { fail, print, readOptions, type Call, type Command } from '../command.ts';

/** Reports each path that fails, as toybox does, and goes on to the next. */
export async function forEachPath(
  call: Call,
  paths: string[],
  work: (path: string) => void | Promise<void>,
  mention = (path: string): string => path,
): Promise<number> {
  let status = 0;
  for (const path of paths) {
    try {
      await work(path);
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      status = fail(call, `${call.name}: ${mention(path)}: ${error.message}`);
    }
  }
  return status;
}

const existing = ({ device }: Call, path: string): FileEntry => device.files.existing(path);
const quoted = (path: string): string => `'${path}'`;

const rm: Command = (call) => {
  const { operands, letter } = readOptions(call.args);
  return forEachPath(call, operands, (path) => {
    if (letter('f') && call.device.files.isMissing(path)) return;
    if (!existing(call, path).data && !letter('r')) throw new FileError('Is a directory');
    call.device.files.remove(path);
  });
};

const mkdir: Command = (call) => {
  const { operands, letter } = readOptions(call.args);
  return forEachPath(
    call,
    operands,
    (path) => {
      if (!letter('p') && call.device.files.stat(path)) throw new FileError('File exists');
      if (!letter('p')) existing(call, posix.dirname(path));
      call.device.files.makeDirectories(path);
    },
    quoted,
  );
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
  const { operands, letter } = readOptions(call.args);
  const target = operands.pop() ?? '';
  if (operands.length === 0) return fail(call, `${call.name}: Needs 2 arguments`);
  const intoFolder = files.stat(target) !== undefined && !files.stat(target)?.data;
  if (operands.length > 1 && !intoFolder) return fail(call, `${call.name}: '${target}' not directory`);
  const transfer = (path: string): void => {
    const destination = intoFolder ? posix.join(target, posix.basename(path)) : target;
    // With -n, a file in the way is no error: the exit status does not tell whether anything moved.
    if (letter('n') && files.stat(destination)) return;
    if (call.name === 'mv') files.move(path, destination);
    else files.write(destination, files.read(path));
  };
  return forEachPath(call, operands, transfer, (path) => `bad ${quoted(path)}`);
};

function typeOf({ data, mode }: FileEntry): string {
  if (mode === LINK_MODE) return 'symbolic link';
  return data ? `regular ${data.length === 0 ? 'empty ' : ''}file` : 'directory';
}

const stat: Command = (call) => {
  // The format may be joined to its option, which may follow -L.
  const args = call.args.flatMap((word) => {
    const [matched, follow, format] = /^-(L?)c(.*)$/s.exec(word) ?? [];
    return matched ? [...(follow ? ['-L'] : []), '-c', ...(format ? [format] : [])] : [word];
  });
  const { operands, has, value } = readOptions(args, { '-c': 1 });
  if (operands.length === 0) return fail(call, 'stat: Needs 1 argument');
  const describe = (path: string): void => {
    const entry = (has('-L') ? undefined : call.device.files.lstat(path)) ?? existing(call, path);
    const fields: Record<string, string | number> = {
      a: (entry.mode & 0o777).toString(8),
      F: typeOf(entry),
      n: path,
      s: sizeOf(entry),
      Y: entry.mtime,
      '%': '%',
    };
    const format = value('-c') ?? '  File: %n\n  Size: %s\t %F';
    print(
      call,
      format.replaceAll(/%(.)/g, (_, letter: string) => String(fields[letter] ?? '?')),
    );
  };
  return forEachPath(call, operands, describe, quoted);
};

const pathPart: Command = (call) => {
  const [path] = readOptions(call.args).operands;
  if (path === undefined) return fail(call, `${call.name}: Needs 1 argument`);
  return print(call, call.name === 'dirname' ? posix.dirname(path) : posix.basename(path));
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
            '-r': entry,
            '-L': call.device.files.lstat(second)?.mode === LINK_MODE,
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

export const FILE_COMMANDS = {
  '[': test,
  basename: pathPart,
  chmod,
  cp: copyOrMove,
  dirname: pathPart,
  ls,
  mkdir,
  mv: copyOrMove,
  rm,
  stat,
  test,
  touch,
};
