import { Argument, Command, Option } from 'commander';
import { collect, DRIVERS, JSON_OUTPUT, lazy, wholeNumber } from './arguments.ts';
import { VERSION } from './package-files.ts';

function serving(command: Command): Command {
  return command
    .addOption(
      new Option('--port <number>', 'the port; 0 takes a free one')
        .env('TAPFARM_PORT')
        .default(7420)
        .argParser(wholeNumber(0, 65_535)),
    )
    .addOption(
      new Option('--host <address>', 'the address to listen on').env('TAPFARM_HOST').default('127.0.0.1'),
    )
    .addOption(
      new Option(
        '--data-dir <folder>',
        "where the farm keeps its data; by default in the user's data folder",
      ).env('TAPFARM_DATA_DIR'),
    );
}

function addFarm(root: Command): void {
  root.commandsGroup('Run a farm:');
  serving(root.command('up').description('start the whole farm on this machine'))
    .option('--demo', 'add three simulated phones, and run the examples on the first start')
    .option('--enrol-emulators', 'enrol every emulator that is attached')
    .option('--no-adb', "leave this machine's own devices out")
    .action(lazy(() => import('./commands/up.ts'), 'up'));
  serving(root.command('server').description('start one API replica of a fleet')).action(
    lazy(() => import('./commands/server.ts'), 'server'),
  );
  root
    .command('agent')
    .description(
      "offer this machine's devices to the fleet at TAPFARM_URL, with a host token in TAPFARM_TOKEN",
    )
    .option('--enrol-emulators', 'enrol every emulator that is attached')
    .action(lazy(() => import('./commands/agent.ts'), 'agent'));
  root
    .command('simulate')
    .description('start simulated phones')
    .option('--phones <number>', 'how many', wholeNumber(1, 200), 1)
    .option('--app <path>', 'add an app from a file, or from a folder of captured screens', collect)
    .addOption(
      new Option('--latency <profile>', 'how slow they are').choices(['none', 'fast', 'usb']).default('fast'),
    )
    .option(
      '--port <number>',
      'the port, or with --adbd the first one; 0 takes free ones',
      wholeNumber(0, 65_535),
      0,
    )
    .option('--adbd', 'wait for "adb connect", rather than act as the adb server')
    .option('--log-inputs', 'print each input that a phone receives, as a line of JSON')
    .action(lazy(() => import('./commands/simulate.ts'), 'simulate'));
  root
    .command('doctor')
    .description("check this machine's set-up, and say how to mend it")
    .option(...JSON_OUTPUT)
    .action(lazy(() => import('./commands/doctor.ts'), 'doctor'));
}

function addTesting(root: Command): void {
  root.commandsGroup('Run cases:');
  root
    .command('run')
    .description('run flow files or a goal in words, and wait for the verdicts')
    .argument('<paths...>', 'flow files in YAML or JSON, Maestro flows, folders of them, or "a goal"')
    .option('--apk <file>', 'install this build first')
    .option('--device <serial>', 'run on this device, and enrol it if need be')
    .addOption(new Option('--pool <name>', 'run on any device of this pool').conflicts('device'))
    .option('--var <name=value>', 'set a variable', collect)
    .option('--limit <name=number>', 'set a guard, such as task_ms=600000', collect)
    .option('--app <package>', 'with a goal: start this app afresh first')
    .addOption(
      new Option('--mode <mode>', 'how steps in words are run; flash by default').choices(['flash', 'pro']),
    )
    .option('--model <name>', 'use this model for steps in words')
    .option('--autopilot <name=value>', 'set anything else of the autopilot, such as max_steps=30', collect)
    .option('--local', 'drive an attached device directly, with no farm')
    .addOption(
      new Option(
        '--driver <name>',
        'with --local; by default server for an emulator, shell for a phone',
      ).choices(DRIVERS),
    )
    .option(
      '--evidence <folder>',
      'with --local: where screenshots and UI trees go; by default a temporary folder',
    )
    .option(...JSON_OUTPUT)
    .addHelpText(
      'after',
      '\nExit codes: 0 all passed, 1 some failed, 2 bad usage or input, 3 inconclusive or blocked.',
    )
    .action(lazy(() => import('./commands/run.ts'), 'run'));

  root
    .command('import')
    .description('convert Maestro flows to flow files')
    .argument('<paths...>', 'files or folders')
    .option('--out <folder>', 'where the flow files go; ./tapfarm-flows by default')
    .option('--dry-run', 'list the cases and the problems, and write nothing')
    .option(...JSON_OUTPUT)
    .action(lazy(() => import('./commands/import.ts'), 'importFlows'));
  root
    .command('inspect')
    .description("print a device's screen, or a saved UI tree, as text")
    .argument('[dump.xml]', 'a tree from "uiautomator dump", Appium or a trace')
    .option('--find <text>', 'keep only the lines that hold this')
    .option('--max-elements <number>', 'print at most this many', wholeNumber(1, 10_000))
    .option('--since <earlier.xml>', 'print only what has changed since this tree')
    .option('--device <serial>', 'which device')
    .addOption(new Option('--driver <name>', 'with no farm: how to read it').choices(DRIVERS))
    .option(...JSON_OUTPUT)
    .action(lazy(() => import('./commands/inspect.ts'), 'inspect'));
  root
    .command('schema')
    .description('print the JSON Schema of flow files, for an editor')
    .action(lazy(() => import('./commands/schema.ts'), 'schema'));

  const loadTasks = (): Promise<typeof import('./commands/tasks.ts')> => import('./commands/tasks.ts');
  const tasks = root.command('tasks').description('list, show and steer tasks');
  tasks
    .command('list', { isDefault: true })
    .description('list the newest tasks')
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
  tasks.command('cancel <number>').description('cancel a task').action(lazy(loadTasks, 'cancel'));

  const loadSteer = (): Promise<typeof import('./commands/steer.ts')> => import('./commands/steer.ts');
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

  const loadDevices = (): Promise<typeof import('./commands/devices.ts')> => import('./commands/devices.ts');
  const devices = root.command('devices').description('list, enrol and withdraw devices');
  devices
    .command('list', { isDefault: true })
    .description("list the farm's devices, or with no farm, this machine's")
    .option('--local', 'ask adb, even if there is a farm')
    .option(...JSON_OUTPUT)
    .action(lazy(loadDevices, 'list'));
  devices
    .command('enrol <serial>')
    .description('let the farm use a device')
    .addOption(
      new Option('--driver <name>', "server is faster, but open to everyone on a phone's network").choices(
        DRIVERS,
      ),
    )
    .option('--pool <name>', 'the pool to put it in')
    .action(lazy(loadDevices, 'enrol'));
  devices
    .command('withdraw <serial>')
    .description('stop the farm using a device')
    .action(lazy(loadDevices, 'withdraw'));

  root
    .command('dashboard')
    .description('print a link that signs a browser in')
    .action(lazy(() => import('./commands/admin.ts'), 'dashboard'));
}

function addAdmin(root: Command): void {
  const load = (): Promise<typeof import('./commands/admin.ts')> => import('./commands/admin.ts');
  const noun = (
    name: string,
    description: string,
    list: 'listSecrets' | 'listTokens' | 'listHosts' | 'listProjects',
  ): Command => {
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

  const loadModel = (): Promise<typeof import('./commands/model.ts')> => import('./commands/model.ts');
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
  model.command('clear').description("go back to the farm's environment").action(lazy(loadModel, 'clear'));

  const tokens = noun('tokens', 'access for people and programs', 'listTokens');
  tokens
    .command('add <name>')
    .description('make a token, and print it')
    .addOption(
      new Option('--role <role>', 'what it may do').choices(['viewer', 'tester', 'admin']).default('tester'),
    )
    .option('--days <number>', 'when it expires', wholeNumber(1, 3650))
    .action(lazy(load, 'addToken'));
  tokens.command('revoke <id>').description('revoke a token').action(lazy(load, 'revokeToken'));

  noun('hosts', 'machines with devices', 'listHosts')
    .command('add <name>')
    .description("print a token for a host's device agent")
    .action(lazy(load, 'addHost'));
  noun('projects', "teams' separate tasks, secrets and tokens", 'listProjects')
    .command('add <name>')
    .description('make a project')
    .action(lazy(load, 'addProject'));
}

export function program(): Command {
  const root = new Command('tapfarm')
    .description('A self-hosted Android device farm')
    .version(VERSION)
    .exitOverride()
    .helpCommand(false)
    .showHelpAfterError('Add --help to see how it is used.');
  addTesting(root);
  addFarm(root);
  addAdmin(root);
  return root;
}
