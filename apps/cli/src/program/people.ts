import { Argument, type Command, Option } from 'commander';
import { JSON_OUTPUT, lazy, serialNumber, wholeNumber } from '../arguments.ts';

export const ROLES = ['viewer', 'tester', 'admin'];

export function tokenFate(maker: string = 'they'): Option {
  const about = `what becomes of the tokens that ${maker} made. If it matters, a run without this lists them`;
  return new Option('--tokens <fate>', about).choices(['revoke', 'keep']);
}

export function addPeople(root: Command): void {
  const load = (): Promise<typeof import('../commands/people.ts')> => import('../commands/people.ts');
  const people = root.command('people').description('who may sign in to the dashboard');
  people
    .command('list', { isDefault: true })
    .description('list people and open invitations')
    .option(...JSON_OUTPUT)
    .action(lazy(load, 'list'));
  people
    .command('invite <email>')
    .description('print a link that gives a role in the project')
    .addOption(new Option('--role <role>', 'what they may do').choices(ROLES).default('tester'))
    .option('--farm-admin', 'also make them a farm admin')
    .action(lazy(load, 'invite'));
  people.command('withdraw <email>').description('withdraw an invitation').action(lazy(load, 'withdraw'));
  people
    .command('role <email>')
    .description('change their role in the project')
    .addArgument(new Argument('<role>', '"none" takes them out of it').choices([...ROLES, 'none']))
    .addOption(tokenFate())
    .action(lazy(load, 'setRole'));
  people
    .command('farm-admin <email>')
    .description('print a link that makes them a farm admin, or make them no longer one')
    .addArgument(new Argument('<answer>').choices(['yes', 'no']))
    .addOption(tokenFate())
    .action(lazy(load, 'farmAdmin'));
  people
    .command('reset <email>')
    .description('end their password and sign-ins, and print a link that sets a new password')
    .addOption(tokenFate())
    .action(lazy(load, 'reset'));
  people
    .command('remove <email>')
    .description('remove them from the farm')
    .addOption(tokenFate())
    .action(lazy(load, 'remove'));

  root
    .command('audit [text]')
    .description('who changed what, when and from where')
    .option('--actor <name>', "a person's email or a token's name")
    .option('--action <action>', 'an action or its start, such as "tokens"')
    .option('--project <name>', 'only this project')
    .option('--refused', 'only refused sign-ins')
    .option('--since <date>', 'from this date or time on')
    .option('--until <date>', 'to the end of this day in UTC, or up to this time')
    .option('--limit <number>', 'how many entries', wholeNumber(1, 200))
    .option('--before <number>', 'the next page', serialNumber)
    .option(...JSON_OUTPUT)
    .action(lazy(load, 'audit'));
}
