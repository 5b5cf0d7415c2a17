import { realpath } from 'node:fs/promises';
import { type Change, describeStep, type Kept, keptIn, PatchName, standingIn, withChange } from '#contracts';
import { diffOf, isWithin, planRewrite, readFlows, type Rewrite } from '#importers';
import { Failure } from '../failure.ts';
import { connect } from '../farm/connect.ts';
import { findFlow, workingRoot } from '../run/find-flow.ts';
import { KeptStore } from '../run/kept-store.ts';
import { isOfKept, type PatchFile, readPatch } from '../run/patch-file.ts';
import { writeRewrites } from '../run/rewrite-files.ts';
import { logLine, plain, printJson } from '../terminal.ts';

interface ApplyOptions {
  dryRun?: boolean;
  force?: boolean;
  json?: boolean;
}

/** A patch of either kind. */
interface Proposal {
  id: string | null;
  heals: { change: Change; of_kept: boolean }[];
  /** Why it takes --force. */
  unproved?: string;
  local?: PatchFile;
}

export async function apply(name: string, given: string | undefined, options: ApplyOptions): Promise<void> {
  const { dryRun = false, force, json } = options;
  const { id, heals, unproved, local } = PatchName.safeParse(name).success
    ? await ofFarm(name)
    : await ofFile(name);
  if (given === undefined && id === null)
    throw new Failure('usage', `The case of patch ${name} came from no file. Name one after the patch`);
  const [flow, second] = await readFlows([given ?? (await findFlow(id ?? ''))]);
  if (!flow || second) throw new Failure('usage', `${given} holds several flows. Name the file`);
  const { file } = flow;

  const store = local && new KeptStore({ ...flow.case, id: local.id, app: local.app }, local.branch, logLine);
  const held = store ? keptIn(await store.carried()) : [];
  const changes: Change[] = [];
  const mended = new Map<Kept, Kept>();
  const notes = new Set<string>();
  for (const { change, of_kept: ofKept } of heals) {
    const standing = standingIn(flow.case, change);
    if (standing === 'due') changes.push(change);
    else if (standing === 'made') notes.add(`${file} has the change to ${describeStep(change.old)} already`);
    else if (!ofKept)
      throw new Failure(
        'usage',
        `${file} does not have the step ${describeStep(change.old)} as it was when it healed, so nothing is changed. Run it again for a fresh patch, or get the case that healed by "tapfarm cases export"`,
      );
    else {
      const holder = local
        ? 'this machine holds'
        : `the farm holds, where "tapfarm patch accept ${name}" changes them`;
      notes.add(
        `${file} needs nothing for ${describeStep(change.old)}: it is among kept steps that only ${holder}`,
      );
      for (const kept of held) {
        const own = mended.get(kept) ?? kept;
        if (standingIn(own, change) === 'due') mended.set(kept, withChange(own, change) ?? own);
      }
    }
  }

  const rewrites = await planRewrite(file, (source) =>
    changes.reduce((changed, change) => withChange(changed, change) ?? changed, source),
  );
  if (given === undefined) await requireInside(rewrites);
  if (!dryRun && rewrites.length + mended.size > 0) {
    if (unproved && !force)
      throw new Failure('usage', `${unproved}. --dry-run shows its change, and --force makes it`);
    await writeRewrites(rewrites);
    if (mended.size > 0) await store?.keep([...mended.values()]);
  }
  if (mended.size > 0) notes.add(`${dryRun ? 'Would change' : 'Changed'} the kept steps on this machine`);

  const diff = rewrites.map(diffOf).join('');
  const files = rewrites.map((rewrite) => rewrite.file);
  if (json) return printJson({ files, written: !dryRun && files.length > 0, diff, notes: [...notes] });
  // A tab and a line's ending are part of a diff that is to be applied.
  if (dryRun) process.stdout.write(diff.replace(/[^\t\r\n]+|\r(?!\n)/g, (text) => plain(text)));
  else for (const each of files) console.log(plain(`Changed ${each}`));
  for (const note of notes) (dryRun ? logLine : console.log)(plain(`${note}.`));
}

async function ofFarm(name: string): Promise<Proposal> {
  const client = connect();
  const patch = await client.patches.get(name);
  const { number, state, decision, proof, change } = patch;
  if (state === 'rejected')
    throw new Failure(
      'usage',
      `Patch ${number} was rejected by ${decision?.by}. "tapfarm patch reopen ${number}" undoes that`,
    );
  const { case: ran } = await client.trace(patch.screens.new.task_id);
  const why = proof ? `its proof, task ${proof.task_number}, is ${proof.state}` : 'it has no proof';
  return {
    id: patch.case.identity,
    heals: [{ change, of_kept: isOfKept(ran, patch) }],
    unproved:
      proof?.state === 'passed'
        ? undefined
        : `Patch ${number} is not proved: ${why}. "tapfarm patch prove ${number}" replays it`,
  };
}

async function ofFile(path: string): Promise<Proposal> {
  const local = await readPatch(path);
  const ending = local.verdict === 'passed' ? '' : `, and the run that made it ended ${local.verdict}`;
  return { id: local.id, heals: local.heals, unproved: `No replay has proved this patch${ending}`, local };
}

async function requireInside(rewrites: Rewrite[]): Promise<void> {
  const root = await workingRoot();
  for (const { file } of rewrites) {
    if (!isWithin(root, await realpath(file)))
      throw new Failure(
        'usage',
        `The step is in ${file}, outside ${root}. To change it there, name the flow file after the patch`,
      );
  }
}
