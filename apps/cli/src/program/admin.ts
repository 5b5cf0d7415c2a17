import { type Command, Option } from 'commander';
import { JSON_OUTPUT, lazy, wholeNumber } from '../arguments.ts';
import { ROLES, tokenFate } from './people.ts';

export function addAdmin(root: Command): void {
  const load = (): Promise<typeof import('../commands/admin.ts')> => import('../commands/admin.ts');
  const noun = (name: string, description: string, list: 'listSecrets' | 'listTokens'): Command => {
    const command = root.command(name).description(description);
    command
      .command('list', { isDefault: true })
      .description(`list ${name}`)
      .option(...JSON_OUTPUT)
      .action(lazy(load, list));
    return command;
  };
  root.commandsGroup('Manage a farm:');
  const secrets = noun('secrets', 'values that cases use, and nobody reads', 'listSecrets');
  secrets
    .command('set <name>')
    .description('set a secret from standard input')
    .allowExcessArguments()
    .action(lazy(load, 'setSecret'));
  secrets.command('delete <name>').description('delete a secret').action(lazy(load, 'deleteSecret'));

  const loadModel = (): Promise<typeof import('../commands/model.ts')> => import('../commands/model.ts');
  const model = root.command('model').description('the model that runs steps in words');
  model
    .command('show', { isDefault: true })
    .description('print its settings')
    .option(...JSON_OUTPUT)
    .action(lazy(loadModel, 'show'));
  model
    .command('set [name=value...]')
    .description('change its settings, such as model=NAME base_url=URL')
    .option('--key', 'also read its key from standard input')
    .action(lazy(loadModel, 'set'));
  const loadProjects = (): Promise<typeof import('../commands/projects.ts')> =>
    import('../commands/projects.ts');
  model
    .command('budget')
    .description('print what the project has spent this month, and may')
    .option(...JSON_OUTPUT)
    .action(lazy(loadProjects, 'budget'));
  model.command('clear').description("go back to the farm's environment").action(lazy(loadModel, 'clear'));

  const tokens = noun('tokens', 'access for CI, assistants and other programs', 'listTokens');
  tokens
    .command('add <name>')
    .description('make a token, and print it')
    .addOption(new Option('--role <role>', 'what it may do').choices(ROLES).default('tester'))
    .addOption(new Option('--scope <scope>', 'narrow it to what that needs').choices(['ci', 'assistant']))
    .option('--days <number>', 'when it expires; 90 by default', wholeNumber(1, 3650))
    .addOption(new Option('--no-expiry', 'it never expires').conflicts('days'))
    .action(lazy(load, 'addToken'));
  tokens
    .command('revoke <token>')
    .description('revoke a token, by its name or id')
    .addOption(tokenFate('it'))
    .action(lazy(load, 'revokeToken'));

  const projects = root
    .command('projects')
    .description("teams' separate tasks, secrets, tokens, pools and budgets");
  const withTerms = (usage: string, description: string): Command =>
    projects
      .command(usage)
      .description(description)
      .option('--pools <names>', 'all the pools that it may use, with commas between; or "all" or "none"')
      .option('--max-cost <number>', 'what its model calls may cost in a month, or "none"')
      .option('--max-tokens <number>', 'how many tokens they may take in a month, or "none"');
  projects
    .command('list', { isDefault: true })
    .description('list projects')
    .option(...JSON_OUTPUT)
    .action(lazy(loadProjects, 'list'));
  withTerms('add <name>', 'make a project').action(lazy(loadProjects, 'add'));
  withTerms('set <name>', "change a project's pools or model budget").action(lazy(loadProjects, 'set'));
}
