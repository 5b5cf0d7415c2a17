import { Argument, type Command, Option } from 'commander';
import { collect, JSON_OUTPUT, lazy, serialNumber } from '../arguments.ts';

const load = (): Promise<typeof import('../commands/notifications.ts')> =>
  import('../commands/notifications.ts');

function withChoices(command: Command): Command {
  return command
    .option('--secret', 'read a signing secret too, from the next line of input')
    .addOption(new Option('--language <language>', 'of chat messages').choices(['en', 'zh']))
    .addOption(new Option('--on <when>', 'which results it hears of').choices(['always', 'failure']))
    .option('--branch <name>', 'only this branch', collect)
    .option('--schedule <name>', 'only this schedule', collect);
}

export function addNotifications(root: Command): void {
  const notifications = root
    .command('notifications')
    .description("send batches' results to a webhook, Slack, DingTalk, Feishu or WeCom");
  const named = (name: string, description: string): Command =>
    notifications
      .command(name)
      .description(description)
      .argument('<name>', "the channel's name")
      .option(...JSON_OUTPUT);

  notifications
    .command('list', { isDefault: true })
    .description('list channels')
    .option(...JSON_OUTPUT)
    .action(lazy(load, 'list'));
  withChoices(named('add', 'add a channel, with its URL from standard input'))
    .addArgument(new Argument('<kind>').choices(['webhook', 'slack', 'dingtalk', 'feishu', 'wecom']))
    .action(lazy(load, 'add'));
  withChoices(named('edit', 'change what is given, and keep the rest'))
    .option('--url', 'read a new URL from standard input')
    .option('--no-secret', 'drop the signing secret, or for a webhook, make a new one')
    .option('--no-branch', 'any branch')
    .option('--no-schedule', 'any batch')
    .action(lazy(load, 'edit'));
  named('test', 'send a test message, and say how it went').action(lazy(load, 'test'));
  named('pause', 'tell a channel of nothing new').action(lazy(load, 'pause'));
  named('resume', 'tell it of what ends from now on').action(lazy(load, 'resume'));
  named('delete', 'delete a channel and its deliveries').action(lazy(load, 'remove'));
  notifications
    .command('deliveries')
    .description('list what has been sent, and how it went')
    .option('--channel <name>', 'to this channel')
    .option('--batch <number>', 'of this batch')
    .addOption(
      new Option('--status <status>', 'with this status').choices(['pending', 'delivered', 'failed']),
    )
    .option('--before <number>', 'older ones', serialNumber)
    .option(...JSON_OUTPUT)
    .action(lazy(load, 'deliveries'));
  notifications
    .command('resend <delivery>')
    .description('send a delivery again, and say how it went')
    .option(...JSON_OUTPUT)
    .action(lazy(load, 'resend'));
}
