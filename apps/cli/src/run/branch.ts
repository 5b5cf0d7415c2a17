import { Branch, clip, digest, MAIN_LINE } from '#contracts';
import { ciBuild } from './ci-build.ts';
import { git } from './git.ts';

/** For a detached head, and where there is no git to ask. */
const UNKNOWN = 'branch:unknown';
const USUAL_MAINS = ['main', 'master'];

export interface Line {
  /** None for the main line. */
  branch?: string;
  /** What to tell someone who may think that this is the main line. */
  doubt?: string;
}

/** The line that a checkout's cases belong to. Whatever is not known to be the main line is a branch. */
export async function lineOf(root: string | undefined, given?: string): Promise<Line> {
  const ask = async (...args: string[]): Promise<string | undefined> => root && git(root, ...args);
  const build = ciBuild(process.env);
  const main = process.env.TAPFARM_MAIN_BRANCH || build.main || (await defaultBranch(ask));
  let branch = given ?? build.branch;
  if (given === undefined && branch && branch === main) {
    if (build.proposed) return { branch: `pull:${branch}` };
    // A job that the main line set off can check out any other commit.
    const head = build.commit && (await ask('rev-parse', 'HEAD'));
    if (head && head !== build.commit) branch = undefined;
  }
  branch ||= (await ask('symbolic-ref', '--quiet', 'HEAD'))?.replace('refs/heads/', '') ?? UNKNOWN;
  if (branch === main || (given === MAIN_LINE && main === undefined)) return {};
  if (branch === UNKNOWN)
    return { branch, doubt: 'The branch is not known, so this is not the main line. --branch names it' };
  // The farm calls its main line "main", whatever the repository does.
  const line = { branch: branch === MAIN_LINE ? `branch:${branch}` : shortened(branch) };
  if (main !== undefined || !USUAL_MAINS.includes(branch)) return line;
  const remedy = `Set TAPFARM_MAIN_BRANCH=${branch}, or run "git remote set-head origin --auto"`;
  return { ...line, doubt: `The default branch is not known, so ${branch} is not the main line. ${remedy}` };
}

/** Outside git and CI, whoever names no branch means the main line. */
export async function lineOrMain(root: string | undefined, given: string | undefined): Promise<Line> {
  return (root ?? given ?? ciBuild(process.env).branch) ? lineOf(root, given) : {};
}

/** Git allows longer names than the farm does, and spaces other than the plain one. */
function shortened(branch: string): string {
  if (Branch.safeParse(branch).success) return branch;
  return `${clip(branch.replace(/[\s\p{Cc}]/gu, '-'), 200)}:${digest(branch)}`;
}

async function defaultBranch(
  ask: (...args: string[]) => Promise<string | undefined>,
): Promise<string | undefined> {
  const remotes = (await ask('remote'))?.split('\n').filter(Boolean);
  if (!remotes) return undefined;
  if (remotes.length > 0) {
    const prefix = `refs/remotes/${remotes.length === 1 ? remotes[0] : 'origin'}/`;
    return (await ask('symbolic-ref', '--quiet', `${prefix}HEAD`))?.replace(prefix, '');
  }
  // A repository with no remote has nobody to name one, so its only branch of a usual name is taken.
  const local = await ask('for-each-ref', '--format=%(refname)', 'refs/heads');
  const branches = (local || (await ask('symbolic-ref', '--quiet', 'HEAD')))?.split('\n');
  const usual = USUAL_MAINS.filter((name) => branches?.includes(`refs/heads/${name}`));
  return usual.length === 1 ? usual[0] : undefined;
}
