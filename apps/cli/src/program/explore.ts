import { Argument, type Command, Option } from 'commander';
import { collect, JSON_OUTPUT, lazy, wholeNumber, withBuild, withGrants } from '../arguments.ts';

const serial = wholeNumber(1, 2_147_483_647);
const VARIABLE = ['--var <name=value>', 'set a variable', collect] as const;

export function addExplore(root: Command): void {
  const explore = root
    .command('explore')
    .description('hold a device, give it goals and steps line by line, and save any stretch as a case')
    .option('--device <serial>', 'this device; by default any idle one')
    .addOption(new Option('--pool <name>', 'any idle device of this pool').conflicts('device'))
    .option('--app <package>', "start this app afresh first; by default the build's");
  withGrants(withBuild(explore), 'goal')
    .option('--name <name>', 'what to call it, and the cases that are saved from it')
    .addOption(new Option('--mode <mode>', 'how goals are run; flash by default').choices(['flash', 'pro']))
    .option(...VARIABLE)
    .option('--idle <minutes>', 'end it after this long unused; 15 by default', wholeNumber(1, 60))
    .addOption(
      new Option('--attach <number>', 'go on with an open exploration of yours').conflicts([
        'device',
        'pool',
        'name',
        'idle',
        'grant',
        'target',
      ]),
    )
    .option('--json', 'print each thing that happens as a line of JSON')
    .addHelpText(
      'after',
      '\nType /help there for its commands. From a pipe, it stops at the first line that does not succeed, and exits as "run" does.',
    )
    .action(lazy(() => import('../commands/explore.ts'), 'explore'));

  const load = (): Promise<typeof import('../commands/explorations.ts')> =>
    import('../commands/explorations.ts');
  const explorations = root.command('explorations').description('what has been done on leased devices');
  const ofOne = (name: string, description: string): Command =>
    explorations
      .command(name)
      .description(description)
      .argument('<exploration>', 'its number, or its id')
      .option(...JSON_OUTPUT);

  explorations
    .command('list', { isDefault: true })
    .description('list or search explorations, newest first')
    .option('--text <text>', 'with this in its name, its holder or the words of an entry')
    .option('--limit <number>', 'how many to list; by default 50', wholeNumber(1, 200))
    .option('--before <number>', 'the next page', serial)
    .option(...JSON_OUTPUT)
    .action(lazy(load, 'list'));
  ofOne('show', 'print its entries, and what has been saved from it').action(lazy(load, 'show'));
  ofOne('save', 'save a stretch of its entries as a case')
    .option('--from <entry>', 'the first entry; 1 by default', serial)
    .option('--to <entry>', 'the last entry; the newest by default', serial)
    .option('--name <name>', 'what to call the case')
    .option('--number <number>', 'the case to save a new version of, or to make, such as TC-012')
    .option('--folder <folder>', 'where to file it')
    .option('--based-on <version>', 'refuse if the case has changed since this version', serial)
    .option('--branch <name>', 'on this branch, and not the main line')
    .option('--note <text>', 'why, for the list of versions')
    .option('--exact', 'give every goal as its exact steps, with no words')
    .option('--dry-run', 'print the case, and save nothing')
    .action(lazy(load, 'save'));
  withBuild(ofOne('rerun', 'run a saved stretch as a task, and wait for its verdict'))
    .addArgument(
      new Argument('[mode]', 'with flash or pro, the autopilot runs its words afresh').choices([
        'replay',
        'flash',
        'pro',
      ]),
    )
    .option('--case <number>', 'by default the last that was saved and is not archived')
    .option('--device <serial>', "by default any in the pool of the exploration's device")
    .option(...VARIABLE)
    .action(lazy(load, 'rerun'));
  withBuild(ofOne('batch', 'gather its saved cases into a draft batch'))
    .option('--name <name>', 'what to call the batch')
    .action(lazy(load, 'batch'));
  ofOne('end', 'free its device, and keep its entries').action(lazy(load, 'end'));
  ofOne('delete', "delete its entries and its goals' tasks; its cases and reruns stay")
    .option('--yes', 'delete it. Without this, only say what would go')
    .action(lazy(load, 'remove'));
}
