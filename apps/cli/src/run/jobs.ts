import { dirname } from 'node:path';
import type { FarmClient } from '#client';
import { type BatchRequest, mayUseModel } from '#contracts';
import type { Flow } from '#importers';
import { Failure } from '../failure.ts';
import { type Line, lineOf, lineOrMain } from './branch.ts';
import { ciBuild } from './ci-build.ts';
import { idOfPath, repositoryOf } from './identity.ts';
import { readCases, type WithSetups } from './set-ups.ts';

/** A case of a run, and the line that it learns on. */
export interface Job extends WithSetups, Line {
  /** Outside git, a case that is known by its path is this machine's alone, and minds no line. */
  lineless?: boolean;
}

export async function jobsOfFiles(paths: string[], given: string | undefined): Promise<Job[]> {
  const lines = new Map<string | undefined, Line>();
  const named = given ?? ciBuild(process.env).branch;
  const jobs: Job[] = [];
  for (const flow of await readCases(paths)) {
    const root = repositoryOf(dirname(flow.file));
    if (
      !root &&
      !named &&
      [flow, ...(flow.setups ?? [])].every((each) => each.case.id === idOfPath(each.file))
    ) {
      jobs.push({ ...flow, lineless: true });
      continue;
    }
    const line = lines.get(root) ?? (await lineOf(root, given));
    lines.set(root, line);
    jobs.push({ ...flow, ...line });
  }
  return jobs;
}

/** A batch is on one line. */
export function lineOfFiles(jobs: Job[]): Line {
  const [first, ...rest] = jobs.filter(({ lineless }) => !lineless);
  const other = rest.find(({ branch }) => branch !== first?.branch);
  if (!first || !other) return { branch: first?.branch };
  const where = ({ file, branch = 'the main line' }: Job): string => `${file} is on ${branch}`;
  throw new Failure('usage', `${where(first)}, and ${where(other)}. Run them apart, or give --branch`);
}

/** For saved cases: the line of their sheet's checkout, or else of this one, which the app under test comes from. */
export function lineOfCheckout(given: string | undefined, sheet: string = '.'): Promise<Line> {
  return lineOrMain(repositoryOf(dirname(sheet)) ?? repositoryOf('.'), given);
}

/** The saved cases that a batch names and gives no values of their own, so that they are checked as files are. */
export async function savedJobs(client: FarmClient, { cases = [], branch }: BatchRequest): Promise<Job[]> {
  const jobs: Job[] = [];
  for (const { saved_case: name, version, settings, rows } of cases) {
    if (name === undefined || settings || rows) continue;
    const { number, case: source } = await client.case(name, { version, branch });
    const file = `case ${number}`;
    const locate: Flow['locate'] = ({ message }) => ({ file, message });
    jobs.push({ file, case: source, files: new Map(), notes: [], locate });
  }
  return jobs;
}

/** Only a case that keeps or heals anything minds which line it is on. */
export function doubtsOf(jobs: Job[]): Set<string> {
  return new Set(jobs.flatMap((job) => (job.doubt && mayUseModel(job.case) ? job.doubt : [])));
}
