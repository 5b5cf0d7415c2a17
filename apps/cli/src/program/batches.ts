import { type Command, InvalidArgumentError, Option } from 'commander';
import {
  collect,
  JSON_OUTPUT,
  lazy,
  serialNumber,
  wholeNumber,
  withBuild,
  withGrants,
} from '../arguments.ts';

const load = (): Promise<typeof import('../commands/batches.ts')> => import('../commands/batches.ts');
const loadControl = (): Promise<typeof import('../commands/batches-control.ts')> =>
  import('../commands/batches-control.ts');

const RESULTS = ['passed', 'failed', 'inconclusive', 'blocked', 'not_run', 'pending'];
const WAIT = ['--wait', 'wait until it is final, and exit by its verdict'] as const;
const REQUEST_ID = ['--request-id <id>', 'given again, it gives the same batch'] as const;
const YES = ['--yes', 'delete it. Without this, only say what would go'] as const;

function decimal(text: string): number {
  if (/^-?\d+(?:\.\d+)?$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Use a number.');
}

function withSelection(command: Command): Command {
  return command
    .option('--case <case>', 'a saved case, or with NUMBER@VERSION, one of its versions', collect)
    .option('--folder <folder>', 'the cases in this folder, or within it', collect)
    .option('--tag <tag>', 'the cases with this tag', collect)
    .option('--without-tag <tag>', 'but none with this tag', collect)
    .option('--sheet <id>', 'the cases of this import of a spreadsheet')
    .option('--all', 'every case in the library');
}

/** The options that `planOf` reads. */
export function withPlanOptions(command: Command): Command {
  withSelection(command)
    .option('--from <file>', "a JSON file that holds a batch's request; the other options override it")
    .option('--build <id>', 'install this build first')
    .option('--branch <name>', 'the line that its cases are taken from, and learn on')
    .option('--device <serial>', 'run on this device')
    .addOption(new Option('--pool <name>', 'run on any device of this pool').conflicts('device'))
    .option(
      '--matrix <selector>',
      'run every case on each of these, such as pool=tablets,min_api=30',
      collect,
    )
    .option('--var <name=value>', 'set a variable', collect)
    .option('--limit <name=number>', 'set a limit, such as task_ms=600000', collect)
    .addOption(new Option('--mode <mode>', 'how steps in words are run').choices(['flash', 'pro']))
    .option('--model <name>', 'use this model for steps in words')
    .option('--no-heal', 'fail a recorded step that has lost its target')
    .addOption(
      new Option('--kept <which>', 'the kept steps that may run').choices(['all', 'reviewed', 'none']),
    )
    .option('--video', 'film each case');
  return withGrants(command, 'case')
    .option(
      '--retries <count>',
      'run a case again until it passes, up to 5 times; such a pass is marked flaky',
      wholeNumber(0, 5),
    )
    .option('--triage', 'run each failure on another device and the last good build, and label it')
    .option('--stop-on-failure', 'begin nothing more once a case has failed')
    .option('--max-cost <amount>', 'pause once its model calls have cost this', decimal)
    .option('--priority <points>', 'from -100 to 100', decimal)
    .option('--supersede', 'cancel older batches of the same branch and name');
}

export function addBatches(root: Command): void {
  const batches = root.command('batches').description('run many cases together, and read their results');
  const ofBatch = (name: string, description: string): Command =>
    batches
      .command(name)
      .description(description)
      .argument('<batch>', 'its number')
      .option(...JSON_OUTPUT);

  batches
    .command('list', { isDefault: true })
    .description('list the newest batches')
    .option('--branch <name>', 'on this line')
    .option('--request-id <id>', 'the one that was made with this')
    .option('--before <number>', 'the next page', serialNumber)
    .option(...JSON_OUTPUT)
    .action(lazy(load, 'list'));
  withPlanOptions(batches.command('create').description('make a draft, or with --start, run it'))
    .option('--name <name>', 'what to call it')
    .option(...REQUEST_ID)
    .option('--start', 'start it at once')
    .option('--wait', 'start it, wait until it is final, and exit by its verdict')
    .option(...JSON_OUTPUT)
    .action(lazy(loadControl, 'create'));
  withSelection(ofBatch('add', 'add cases to a draft')).action(lazy(loadControl, 'add'));
  ofBatch('remove', 'take an item out of a draft')
    .argument('<item>', 'its number in the batch', serialNumber)
    .action(lazy(loadControl, 'remove'));
  ofBatch('start', 'start a draft')
    .option(...WAIT)
    .action(lazy(loadControl, 'start'));
  ofBatch('show', "print a batch's items and totals")
    .addOption(new Option('--result <result>', 'only the items with this result').choices(RESULTS))
    .action(lazy(load, 'show'));
  ofBatch('wait', 'wait until a batch is final or paused, and exit by its verdict').action(
    lazy(load, 'wait'),
  );
  ofBatch('pause', 'let running tasks finish, and begin no more').action(lazy(loadControl, 'pause'));
  ofBatch('continue', 'continue a paused batch')
    .option('--max-cost <amount>', 'with this cap on model spending', decimal)
    .option('--no-max-cost', 'with no cap')
    .option(...WAIT)
    .action(lazy(loadControl, 'resume'));
  ofBatch('cancel', 'cancel a batch and its running tasks').action(lazy(loadControl, 'cancel'));
  withBuild(ofBatch('copy', 'make a draft of the items that did not pass'))
    .addOption(
      new Option('--result <results...>', 'the items with these results').choices(RESULTS.slice(0, -1)),
    )
    .option(...REQUEST_ID)
    .option('--start', 'start it at once')
    .option('--wait', 'start it, wait until it is final, and exit by its verdict')
    .action(lazy(loadControl, 'copy'));
  ofBatch('delete', 'delete a batch with its tasks and their evidence')
    .option(...YES)
    .action(lazy(loadControl, 'deleteBatch'));
}

export function addTaskDeletion(tasks: Command): void {
  tasks
    .command('delete <number>')
    .description('delete a task with its evidence')
    .option(...YES)
    .option(...JSON_OUTPUT)
    .action(lazy(loadControl, 'deleteTask'));
}

export function addQuarantine(cases: Command): void {
  cases
    .command('quarantine <case> [reason]')
    .description('let a case run in batches with no say in their verdicts')
    .option('--undo', 'let it gate again')
    .option(...JSON_OUTPUT)
    .action(lazy(loadControl, 'quarantine'));
}
