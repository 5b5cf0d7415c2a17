import { CommanderError } from 'commander';
import { EXIT, reportFailure } from './failure.ts';
import { program } from './program.ts';

// A reader such as `head` may stop reading, which is no reason to stop a run.
process.stdout.on('error', () => undefined);

try {
  await program().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT.usage;
  else reportFailure(error, process.argv.includes('--json'));
}
