import { type Command, InvalidArgumentError, Option } from 'commander';

export const JSON_OUTPUT = ['--json', 'print the result as JSON'] as const;
export const DRIVERS = ['server', 'shell'];

/** Loads a command's code only when it runs, so that every other command, and the help, stays quick. */
export function lazy<Module extends Record<Name, (...args: never[]) => Promise<void>>, Name extends string>(
  load: () => Promise<Module>,
  name: Name,
): (...args: unknown[]) => Promise<void> {
  return async (...args) => (await load())[name](...(args as never[]));
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Use a whole number from ${least} to ${most}.`);
  };
}

/** What the farm counts from 1, such as a version or a task's number. */
export const serialNumber = wholeNumber(1, 2 ** 31 - 1);

/** An empty address would mean every network, and an empty path the current folder. */
export function notEmpty(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It cannot be empty.');
  return text;
}

/** An empty variable counts as unset, where commander would take it for the option's value. */
export function dropEmptyVariables({ options }: Command): void {
  for (const { envVar } of options) if (envVar && process.env[envVar] === '') delete process.env[envVar];
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export const APK = [
  '--apk <file>',
  'install this build first: an APK, each of its splits, or an archive of them',
  collect,
] as const;

/** The options that `chosenBuild` reads. */
export function withBuild(command: Command): Command {
  return command
    .option(...APK)
    .addOption(new Option('--build <id>', 'or this one, which the farm has').conflicts('apk'));
}

/** The options of plugins. `whom` is what may call them. */
export function withGrants(command: Command, whom: string): Command {
  return command
    .option('--grant <plugin[=json]>', `let each ${whom} call this plugin, with these parameters`, collect)
    .addOption(
      new Option('--target <target>', 'with computer, run with no phone').choices(['android', 'computer']),
    );
}

export function jpegFile(path: string): string {
  if (/\.jpe?g$/i.test(path)) return path;
  throw new InvalidArgumentError('The image is a JPEG, so end the name in .jpg.');
}
