import { type Command, Option } from 'commander';
import { APK, collect, DRIVERS, JSON_OUTPUT, lazy, wholeNumber } from '../arguments.ts';
import { withPlanOptions } from './batches.ts';

/** Where `run` does more than `batches create`. */
const OWN_WORDS: Record<string, string> = {
  '--branch': "the branch that it learns on; by default CI's, or else git's",
  '--device': 'run on this device, and enrol it if need be',
  '--supersede': 'cancel older runs of the same command on the same branch',
};

export function addRun(root: Command): void {
  const run = root
    .command('run')
    .description('run flow files, saved cases, a spreadsheet or a goal in words, and wait for the verdict')
    .argument('[paths...]', 'flow files, Maestro flows, folders of them, an XLSX or CSV file, or "a goal"')
    .option(...APK)
    .option('--commit <id>', "with --apk: what it was built from; by default git's, or else CI's")
    .option('--junit <file>', 'write the results as JUnit XML')
    .option('--summary <file>', 'write a summary in Markdown')
    .addOption(new Option('--lang <language>', 'of those two files; en by default').choices(['en', 'zh']))
    .option(...JSON_OUTPUT);
  for (const option of withPlanOptions(run).options)
    option.description = OWN_WORDS[option.long ?? ''] ?? option.description;
  run
    .option('--name <name>', 'what to call the batch')
    .option('--request-id <id>', 'given again, it gives the result of the same run, and starts no other')
    .option('--patience <seconds>', 'how long the farm may be away; 300 by default', wholeNumber(0, 86_400))
    .option('--app <package>', 'with a goal: start this app afresh first; with a spreadsheet: its app')
    .option(
      '--import <name=value>',
      'with a spreadsheet: an option of "tapfarm import", as in prefix=SHOP-',
      collect,
    )
    .option('--autopilot <name=value>', 'set anything else of the autopilot, such as max_steps=30', collect)
    .option('--save-kept', 'write the kept steps of each case that passes into its flow file')
    .option('--tape', 'keep the exact steps that run, for "cases save --exact" to make a case that heals')
    .option('--local', 'drive an attached device directly, with no farm')
    .addOption(
      new Option(
        '--driver <name>',
        'with --local; by default server for an emulator, shell for a phone',
      ).choices(DRIVERS),
    )
    .option(
      '--evidence <folder>',
      'with --local: where trees, screenshots and files go, in a new folder for each run; by default the temporary folder',
    )
    .option('--plugins <file>', 'with --local: the plugin config')
    .addHelpText(
      'after',
      '\nExit codes: 0 all passed, 1 some failed, 2 bad usage or input, 3 inconclusive or blocked.',
    )
    .action(lazy(() => import('../commands/run.ts'), 'run'));
}
