import {
  type Acceptance,
  type Decision,
  describeValue,
  type Patch,
  type PatchScreen,
  type PatchState,
  type Rejection,
  describeCount,
  describeChange,
} from '#contracts';
import { EXIT } from '../failure.ts';
import { connect, publicUrlOf } from '../farm/connect.ts';
import { logLine, type Output, paint, plain, printJson, printTable } from '../terminal.ts';
import { onBranch, outline } from './cases-outline.ts';

interface ListOptions extends Output {
  state: PatchState | 'all';
  case?: string;
  branch?: string;
}

function describeProof({ proof }: Patch): string {
  if (!proof) return 'It has no proof';
  return `Its proof, task ${proof.task_number}: ${[proof.state, proof.reason].filter(Boolean).join('. ')}`;
}

function fileHint({ number, case: { id, identity } }: Patch): string {
  return identity === null
    ? 'Whoever submits this case must change it too'
    : `"tapfarm patch apply ${number}" writes it into ${identity === id ? 'its file' : identity}`;
}

export async function list({ json, state, ...filter }: ListOptions): Promise<void> {
  const client = connect();
  const patches: Patch[] = [];
  for (let before: number | null | undefined; before !== null;) {
    const page = await client.patches.list({
      ...filter,
      state: state === 'all' ? undefined : state,
      before,
      limit: 200,
    });
    patches.push(...page.patches);
    before = page.next_before;
  }
  if (json) return printJson({ patches });
  if (patches.length === 0) return console.log(state === 'all' ? 'No patches.' : `No ${state} patches.`);
  printTable(
    ['PATCH', 'STATE', 'PROOF', 'CASE', 'RUNS', 'CHANGE'],
    patches.map((patch) => [
      patch.number,
      patch.state === 'accepted' && patch.needs_file ? 'accepted, not in its file' : patch.state,
      patch.proof?.state ?? null,
      patch.case.number + onBranch(patch.branch),
      patch.runs,
      describeChange(patch),
    ]),
  );
}

export async function show(name: string, { json }: Output): Promise<void> {
  const client = connect();
  const patch = await client.patches.get(name);
  if (json) return printJson(patch);
  const { change, screens, decision } = patch;
  const say = (line: string): void => console.log(plain(line));
  const origin = await publicUrlOf(client);
  const urls = (screen: PatchScreen): string =>
    [screen.screenshot_url, screen.tree_url].flatMap((path) => (path ? origin + path : [])).join(' ') ||
    'not stored';

  say(
    `Patch ${patch.number} is ${patch.state}. Case ${patch.case.number}${onBranch(patch.branch)}: ${patch.case.name}`,
  );
  if (change.old.intent) say(`The step is to: ${change.old.intent}`);
  for (const line of outline({ steps: [change.old] })) console.log(paint('red', plain(`  - ${line}`)));
  for (const line of outline({ steps: change.new, interruptions: change.interruptions }))
    console.log(paint('green', plain(`  + ${line}`)));
  say(`Healed by ${patch.by}, in ${describeCount(patch.runs, 'run')}: ${patch.reason}`);
  const { title, app } = change.old.seen?.screen ?? {};
  say(
    `Old screen: ${screens.old ? urls(screens.old) : `no run has it. It was ${describeValue(title ?? app ?? '')}`}`,
  );
  say(`New screen: ${urls(screens.new)}`);
  say(describeProof(patch));
  if (decision) {
    const how = `${decision.forced ? ', with no passed proof' : ''}${decision.note ? `: ${decision.note}` : ''}`;
    say(`${patch.state === 'accepted' ? 'Accepted' : 'Rejected'} by ${decision.by}${how}`);
  }
  if (patch.needs_file && patch.state === 'accepted') say(fileHint(patch));
}

export async function prove(name: string, { json }: Output): Promise<void> {
  const client = connect();
  let patch = await client.patches.prove(name);
  if (!json) logLine(`Task ${patch.proof?.task_number} replays it, once no other task wants the device.`);
  while (patch.proof?.state === 'waiting') {
    await client.task(patch.proof.task_id, { wait_ms: 30_000 });
    patch = await client.patches.get(name);
  }
  process.exitCode = EXIT[patch.proof?.state ?? 'undecided'];
  if (json) printJson(patch);
  else console.log(plain(describeProof(patch)));
}

function report(decision: Decision, json: boolean | undefined): void {
  if (json) return printJson(decision);
  const named = (patch: Patch): string =>
    `Patch ${patch.number}, of ${patch.case.number}${onBranch(patch.branch)},`;
  for (const patch of decision.patches) {
    const version = patch.decision?.version;
    const hint = patch.state === 'accepted' && patch.needs_file ? ` ${fileHint(patch)}.` : '';
    console.log(plain(`${named(patch)} is ${patch.state}${version ? ` in version ${version}` : ''}.${hint}`));
  }
  for (const { patch, why } of decision.left)
    console.log(plain(`${named(patch)} is left ${patch.state}. ${why}.`));
  if (decision.patches.length + decision.left.length === 0) console.log('It was so already.');
}

export async function accept(name: string, { json, ...acceptance }: Acceptance & Output): Promise<void> {
  report(await connect().patches.accept(name, acceptance), json);
}

export async function reject(name: string, { json, ...rejection }: Rejection & Output): Promise<void> {
  report(await connect().patches.reject(name, rejection), json);
}

export async function reopen(name: string, { json }: Output): Promise<void> {
  report(await connect().patches.reopen(name), json);
}
