import { realpath } from 'node:fs/promises';
import { appOf, canonical, type Case } from '#contracts';
import type { Draft } from './draft.ts';
import { Drafts } from './drafts.ts';
import { DISK, type FileSource, readText } from './file-source.ts';
import { flowOf } from './flow.ts';
import { InputError } from './input-error.ts';
import { isMaestroFlow } from './maestro/flow.ts';
import { misread, type Revise, type Rewrite, rewritten } from './rewrite-text.ts';
import { parseYaml } from './yaml-text.ts';

/**
 * What a flow file and its sub-flows must say to load as their revised case. It writes nothing, and throws
 * unless the new texts do load as just that.
 */
export async function planRewrite(file: string, revise: Revise): Promise<Rewrite[]> {
  const { draft, source } = await load(file, DISK);
  const wanted = revise(source);
  if (canonical(wanted) === canonical(source)) return [];
  const added = wanted.interruptions?.slice(source.interruptions?.length) ?? [];

  const rewrites = new Map<string, Rewrite>();
  let foreign: string | undefined;
  for (const member of draft.family()) {
    const before = await readText(member.file);
    if (isMaestroFlow(parseYaml(member.file, before))) {
      foreign ??= member.file;
      continue;
    }
    const after = rewritten(member.file, before, (own) => {
      const { steps, teardown, interruptions = [] } = revise({ ...own, app: appOf(source) });
      const handlers = interruptions.slice(0, own.interruptions?.length ?? 0);
      if (member === draft) handlers.push(...added);
      return { ...own, steps, teardown, ...(handlers.length > 0 && { interruptions: handlers }) };
    });
    if (after !== before) rewrites.set(await realpath(member.file), { file: member.file, before, after });
  }

  const readFile = async (path: string): Promise<Uint8Array> => {
    const rewrite = rewrites.get(await realpath(path));
    return rewrite ? Buffer.from(rewrite.after) : DISK.readFile(path);
  };
  const outcome = await load(file, { ...DISK, readFile }).then(
    ({ source: result }) => canonical(result) === canonical(wanted),
    (error: InputError) => error.problems[0]?.message,
  );
  if (outcome === true) return [...rewrites.values()];
  if (foreign) {
    const message = 'Tapfarm does not write into a Maestro flow. "tapfarm import" converts it';
    throw new InputError([{ file: foreign, message }]);
  }
  throw misread(file, outcome || undefined);
}

async function load(file: string, files: FileSource): Promise<{ draft: Draft; source: Case }> {
  const draft = await new Drafts(files).of(file);
  const { flow, problems } = await flowOf(draft, files);
  if (!flow) throw new InputError(problems.length > 0 ? problems : [{ file, message: 'It is not a flow' }]);
  return { draft, source: flow.case };
}
