import type { FarmClient } from '#client';
import { type Build, Id, type Task } from '#contracts';
import { plain } from '../terminal.ts';

export function versionOf({ version_name: name, version_code: code }: Build): string {
  return name === null ? String(code ?? '-') : `${name} (${code ?? '-'})`;
}

export function describeOrigin({ branch, commit }: Build): string {
  return `on ${branch}${commit ? ` at ${commit}` : ''}`;
}

/** A build once for each branch and commit that it was given for, the newest first. */
export async function buildsWithId(client: FarmClient, id: string): Promise<Build[]> {
  return Id.safeParse(id).success ? (await client.builds.list({ id, limit: 200 })).builds : [];
}

/** The build of a task or a batch, as it was given for that run. Only its id outlasts its deletion. */
export async function buildLine(
  client: FarmClient,
  id: string,
  run: Pick<Task, 'branch' | 'created_at'>,
): Promise<string> {
  const all = await buildsWithId(client, id);
  const earlier = all.filter(({ created_at: at }) => at <= run.created_at);
  const build = [...earlier, ...all].find(({ branch }) => branch === run.branch) ?? earlier[0] ?? all[0];
  return plain(`Build ${id}${build ? `: ${build.app} ${versionOf(build)}, ${describeOrigin(build)}` : ''}`);
}
