import { type Command, Option } from 'commander';
import { JSON_OUTPUT, lazy, serialNumber, wholeNumber } from '../arguments.ts';
import { withPlanOptions } from './batches.ts';

const load = (): Promise<typeof import('../commands/schedules.ts')> => import('../commands/schedules.ts');

const CRON = ['--cron <cron>', 'minute, hour, day, month and weekday, such as "0 2 * * 1-5"'] as const;
const ZONE = ['--time-zone <zone>', "such as Asia/Shanghai; at first, this machine's"] as const;

function withScheduleOptions(command: Command): Command {
  return withPlanOptions(
    command
      .option(...ZONE)
      .option('--app <id>', "at each firing, install this app's newest build on the branch")
      .addOption(
        new Option('--overlap <rule>', 'while an earlier batch is not final; at first, skip').choices([
          'skip',
          'allow',
          'supersede',
        ]),
      )
      .option(
        '--catch-up <minutes>',
        'how late it may start after the farm was down; at first, 360',
        wholeNumber(1, 1440),
      ),
  );
}

export function addSchedules(root: Command): void {
  const schedules = root.command('schedules').description('make batches by the clock');
  const named = (name: string, description: string): Command =>
    schedules
      .command(name)
      .description(description)
      .argument('<name>', "the schedule's name")
      .option(...JSON_OUTPUT);

  schedules
    .command('list', { isDefault: true })
    .description('list schedules with their next and last firings')
    .option(...JSON_OUTPUT)
    .action(lazy(load, 'list'));
  withScheduleOptions(named('add', 'make a schedule').requiredOption(...CRON)).action(lazy(load, 'add'));
  withScheduleOptions(named('edit', 'change what is given, and keep the rest').option(...CRON))
    .option('--no-app', 'install no newest build')
    .action(lazy(load, 'edit'));
  named('show', 'print a schedule and its next firings').action(lazy(load, 'show'));
  named('history', "list a schedule's firings")
    .option('--before <number>', 'older ones', serialNumber)
    .action(lazy(load, 'history'));
  named('run', 'fire a schedule now')
    .option('--request-id <id>', 'given again, it gives the same firing')
    .option('--wait', 'wait until its batch is final, and exit by its verdict')
    .action(lazy(load, 'run'));
  named('pause', 'stop a schedule from firing').action(lazy(load, 'pause'));
  named('resume', 'let it fire again, from now on').action(lazy(load, 'resume'));
  named('delete', 'delete a schedule and its history; its batches stay').action(lazy(load, 'remove'));
  schedules
    .command('preview <cron>')
    .description('say when a cron would fire, and save nothing')
    .option(...ZONE)
    .option('--count <count>', 'how many firings', wholeNumber(1, 50))
    .option(...JSON_OUTPUT)
    .action(lazy(load, 'preview'));
}
