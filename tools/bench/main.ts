// `npm run bench`: runs the benchmark that is named, or all of them.
import { Argument, Command, Option } from 'commander';
import { benchBackup } from './backup.ts';
import { benchBatch } from './batch.ts';
import { count } from './count.ts';
import { benchDashboard } from './dashboard.ts';
import { benchFaults } from './faults.ts';
import { benchDispatch } from './fleet/dispatch.ts';
import { benchPhones } from './fleet/phones.ts';
import { benchSoak } from './fleet/soak.ts';
import { benchHealing } from './healing.ts';
import { benchHistory } from './history.ts';
import { benchInterfaces } from './interfaces.ts';
import { benchJourney, type JourneyOptions } from './journey.ts';
import { benchLive } from './live.ts';
import { benchMcp } from './mcp.ts';
import { benchQueue } from './queue.ts';
import { benchRecordings } from './recordings.ts';
import { benchRegression } from './regression.ts';
import { benchRelocation } from './relocation.ts';
import { benchReplay } from './replay.ts';
import { benchReports } from './reports.ts';
import { benchScreens } from './screens.ts';
import { benchSheets } from './sheets.ts';
import { benchTurns } from './turns.ts';

type Options = JourneyOptions & {
  runs: number;
  firstSeed: number;
  phones: number;
  minutes: number;
  only?: string;
};

const BENCHMARKS: Record<string, (options: Options) => Promise<void>> = {
  journey: benchJourney,
  screens: () => benchScreens(process.env.TAPFARM_CAPTURES),
  relocation: () => benchRelocation(process.env.TAPFARM_CAPTURES),
  interfaces: benchInterfaces,
  turns: benchTurns,
  mcp: benchMcp,
  live: benchLive,
  recordings: benchRecordings,
  sheets: benchSheets,
  history: benchHistory,
  backup: benchBackup,
  queue: benchQueue,
  reports: benchReports,
  dashboard: benchDashboard,
  batch: ({ only }) => benchBatch(only),
  phones: ({ phones }) => benchPhones(phones),
  dispatch: benchDispatch,
  soak: ({ minutes }) => benchSoak(minutes),
  regression: () => benchRegression(),
  replay: ({ rounds }) => benchReplay(rounds),
  healing: ({ only }) => benchHealing(only),
  faults: ({ runs, firstSeed }) => benchFaults(runs, firstSeed),
};

const command = new Command('npm run bench --')
  .addArgument(new Argument('[benchmark]', 'by default, all').choices(Object.keys(BENCHMARKS)))
  .option('--rounds <number>', 'how often each tool runs the journey under each profile', count, 3)
  .option('--runs <number>', 'how many seeded courses the fault benchmark runs', count, 1000)
  .option('--first-seed <number>', 'the seed of the first course', count, 1)
  .option('--phones <number>', 'how many one device agent drives', count, 100)
  .option('--minutes <number>', 'how long the soak lasts', count, 60)
  .option(
    '--only <words>',
    'for healing, a set, kind, family or release, such as tuning,bug; for batch, throughput or bulk',
  )
  .addOption(new Option('--latency <profile>', 'by default, both').choices(['fast', 'usb']))
  .option('--no-peers', 'run the journey with Tapfarm alone')
  .parse();

try {
  for (const name of command.args.length > 0 ? command.args : Object.keys(BENCHMARKS)) {
    await BENCHMARKS[name]?.(command.opts<Options>());
  }
} catch (error) {
  console.error(`bench: ${(error as Error).message}`);
  process.exitCode = 1;
}
