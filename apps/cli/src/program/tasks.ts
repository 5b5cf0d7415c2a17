import { Argument, type Command, Option } from 'commander';
import { jpegFile, JSON_OUTPUT, lazy, serialNumber, wholeNumber, withBuild } from '../arguments.ts';
import { addTaskDeletion } from './batches.ts';
import { withScope } from './history.ts';

export function addTasks(root: Command): void {
  const loadTasks = (): Promise<typeof import('../commands/tasks.ts')> => import('../commands/tasks.ts');
  const tasks = root.command('tasks').description('list, show and steer tasks');
  withScope(tasks.command('list', { isDefault: true }))
    .description('list or search tasks, newest first')
    .option('--text <text>', "with this in its name, its case's number, its steps or its reason")
    .addOption(
      new Option('--verdict <verdict>', 'with this verdict').choices([
        'passed',
        'failed',
        'inconclusive',
        'blocked',
      ]),
    )
    .addOption(
      new Option('--status <status>', 'with this status').choices([
        'queued',
        'running',
        'pausing',
        'paused',
        'finished',
        'cancelled',
      ]),
    )
    .option('--request-id <id>', 'the one that was submitted with this')
    .option('--healed', 'that healed a step')
    .option('--stuck', 'that could not place a step')
    .option('--cause <key>', 'with this cause, from "tapfarm history causes"')
    .option('--limit <number>', 'how many to list; by default 50', wholeNumber(1, 200))
    .option('--before <number>', 'the next page', serialNumber)
    .option(...JSON_OUTPUT)
    .action(lazy(loadTasks, 'list'));
  tasks
    .command('show <number>')
    .description("print a task's steps")
    .option(...JSON_OUTPUT)
    .action(lazy(loadTasks, 'show'));
  tasks
    .command('files <number>')
    .description('list the files that a task kept, or save them')
    .option('--out <folder>', 'save them here')
    .action(lazy(loadTasks, 'files'));
  const recording = (
    name: 'log' | 'video' | 'screenshot' | 'tree',
    description: string,
    usual: string,
  ): Command =>
    tasks
      .command(`${name} <number>`)
      .description(description)
      .option('--attempt <number>', 'by default the last', wholeNumber(1, 1000))
      .option('--step <place>', `a step, such as 3 or 3.2; by default ${usual}`)
      .action(lazy(() => import('../commands/task-recordings.ts'), name));
  recording('log', "print a task's logcat", 'all');
  recording('video', "save a task's video", 'all').requiredOption('--out <file>', 'a new .webm file');
  const stopped = 'the one that failed, or else the last';
  recording('screenshot', "save a step's screenshot", stopped).requiredOption(
    '--out <file>',
    'a new .jpg file',
    jpegFile,
  );
  recording('tree', "save a step's UI tree", stopped).requiredOption('--out <file>', 'a new .xml file');
  withBuild(tasks.command('rerun <number>'))
    .description('run a task again, with the same case and settings, and by default the same build')
    .option('--request-id <id>', 'given again, it gives the same new task')
    .option('--wait', 'wait for its verdict, and exit by it')
    .option(...JSON_OUTPUT)
    .action(lazy(loadTasks, 'rerun'));
  tasks.command('cancel <number>').description('cancel a task').action(lazy(loadTasks, 'cancel'));
  addTaskDeletion(tasks);

  const loadSteer = (): Promise<typeof import('../commands/steer.ts')> => import('../commands/steer.ts');
  tasks
    .command('pause <number>')
    .description('pause a task, which keeps its device for 15 minutes')
    .option('--release', 'let the device go')
    .action(lazy(loadSteer, 'pause'));
  tasks
    .command('resume <number>')
    .description('resume a paused task')
    .option('--confirm', 'even if its device has been used since it was released')
    .action(lazy(loadSteer, 'resume'));
  tasks
    .command('guide <number> <text>')
    .description("tell a task's autopilot something")
    .action(lazy(loadSteer, 'guide'));
  tasks
    .command('review <number>')
    .description("put your verdict in the place of a finished task's own")
    .addArgument(new Argument('<verdict>').choices(['passed', 'failed']))
    .argument('<reason>')
    .action(lazy(loadSteer, 'review'));
  tasks
    .command('calls <number>')
    .description("print a task's prompts and the model's replies")
    .option(...JSON_OUTPUT)
    .action(lazy(loadSteer, 'calls'));
}
