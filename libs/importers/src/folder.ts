import { join } from 'node:path';
import { FLOW_NAME } from '#contracts';
import type { Draft } from './draft.ts';
import type { Drafts } from './drafts.ts';
import { InputError } from './input-error.ts';
import { isFolderConfig } from './maestro/workspace.ts';

/** The flows under a folder that are cases of their own, and the workspace configurations that chose them. */
export async function readFolder(
  folder: string,
  drafts: Drafts,
): Promise<{ cases: Draft[]; configs: Draft[] }> {
  const configs: Draft[] = [];
  /** Only the outermost configuration counts, as when Maestro is given that folder. */
  const under = async (path: string, governed: boolean): Promise<Draft[]> => {
    const entries = (await drafts.source.readdir(path))
      .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
      .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
    const entry = governed ? undefined : entries.find(({ name }) => isFolderConfig(name));
    const config = entry && (await drafts.of(join(path, entry.name)));
    const workspace = config && drafts.workspaces.get(config);
    const found: Draft[][] = [];
    for (const each of entries) {
      const inner = join(path, each.name);
      if (each.isDirectory()) found.push(await under(inner, governed || workspace !== undefined));
      else if (FLOW_NAME.test(each.name)) found.push([await drafts.of(inner)]);
    }
    const flows = found.flat().filter((draft) => !drafts.workspaces.has(draft));
    if (!workspace) return flows;
    configs.push(config);
    return workspace(flows);
  };

  const found = await under(folder, false);
  if (found.length === 0 && configs.every(({ problems }) => problems.length === 0))
    throw new InputError([{ file: folder, message: 'It holds no flow in a .yaml, .yml or .json file' }]);
  return { cases: await withoutParts(found, drafts), configs };
}

/** Leaves out the files that the others call or push. */
async function withoutParts(found: Draft[], drafts: Drafts): Promise<Draft[]> {
  const byIdentity = new Map<string, Draft>();
  for (const draft of found.flatMap((each) => each.family()))
    byIdentity.set(await drafts.identityOf(draft.file), draft);
  const uses = new Map<Draft, Draft[]>();
  for (const draft of byIdentity.values()) {
    const identities = await Promise.all([...draft.uses].map((file) => drafts.identityOf(file)));
    uses.set(
      draft,
      identities.flatMap((identity) => byIdentity.get(identity) ?? []),
    );
  }
  const used = new Set([...uses.values()].flat());
  const reached = new Set(found.filter((draft) => !used.has(draft)));
  for (const draft of reached) for (const other of uses.get(draft) ?? []) reached.add(other);
  // Flows that only call each other stay, or their problem would vanish with them.
  return found.filter((draft) => !used.has(draft) || !reached.has(draft));
}
