// `npm run bench`: runs the benchmark that is named, or all of them.
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { benchJourney, type JourneyOptions } from './journey.ts';

const BENCHMARKS: Record<string, (options: JourneyOptions) => Promise<void>> = {
  journey: benchJourney,
};

function rounds(text: string): number {
  if (/^[1-9]\d?$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Use a whole number from 1 to 99.');
}

const command = new Command('npm run bench --')
  .addArgument(new Argument('[benchmark]', 'by default, all').choices(Object.keys(BENCHMARKS)))
  .option('--rounds <number>', 'how often each tool runs the journey under each profile', rounds, 3)
  .addOption(new Option('--latency <profile>', 'by default, both').choices(['fast', 'usb']))
  .option('--no-peers', 'run the journey with Tapfarm alone')
  .parse();

try {
  for (const name of command.args.length > 0 ? command.args : Object.keys(BENCHMARKS)) {
    await BENCHMARKS[name]?.(command.opts<JourneyOptions>());
  }
} catch (error) {
  console.error(`bench: ${(error as Error).message}`);
  process.exitCode = 1;
}
