import { expandCase, rowsOf, variablesOf, whyNotOfBuild } from '#contracts';
import { InputError } from '#importers';
import type { Job } from './jobs.ts';
import type { RunRequest } from './result.ts';
import { needsLibrary } from './set-ups.ts';

/** Refuses the run if a case would not test its build, which is of `app`. */
export function requireOfBuild(jobs: Job[], app: string | undefined, request: RunRequest): void {
  const problems = jobs.flatMap((job) => {
    // Only the farm knows whether a saved set-up names the app.
    if (needsLibrary(job) || (request.execution_target ?? job.case.execution_target) === 'computer')
      return [];
    const setups = job.setups?.map((setup) => setup.case) ?? [];
    const whole = expandCase(job.case, setups);
    const message = rowsOf(whole)
      .map((row) => whyNotOfBuild(job.case, setups, app, variablesOf(whole, row, request.variables)))
      .find(Boolean);
    return message === undefined ? [] : job.locate({ path: ['app'], message });
  });
  if (problems.length > 0) throw new InputError(problems);
}
