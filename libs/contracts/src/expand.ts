import type { ActionName } from './actions.ts';
import { type Case, withLaunch } from './case.ts';
import { mergeGrants } from './grants.ts';
import type { Variables } from './primitives.ts';
import { appOf, keptFor, wordsKey } from './revise.ts';
import { stepsIn } from './script.ts';
import { actionsOf, type Step } from './step.ts';
import type { Target } from './target.ts';

// How a case's data rows and its set-up become a case that the engine can run as it stands.

const MAX_SETUP_DEPTH = 5;

/** The rows that a case runs for, from 1. One with no data runs once, for no row. */
export function rowsOf({ data }: Pick<Case, 'data'>): (number | undefined)[] {
  return data?.map((_, at) => at + 1) ?? [undefined];
}

/** Why the case cannot run for this row, or for none. */
export function whyNoRow({ data }: Pick<Case, 'data'>, row: number | undefined): string | undefined {
  if (!data) return row === undefined ? undefined : 'The case has no data rows';
  if (row === undefined)
    return data.length === 1
      ? undefined
      : `The case has ${data.length} data rows. Name one with "row", or run them all as a batch`;
  return row > data.length ? `The case has no row ${row}. Its last is ${data.length}` : undefined;
}

/** A run's variables. The row outranks those that are given, or every row could come to be the same. */
export function variablesOf(source: Case, row: number | undefined, given?: Variables): Variables {
  return { ...source.variables, ...given, ...source.data?.[(row ?? 1) - 1] };
}

export const OTHER_APP = 'The build is of';

/**
 * Why a pass of this case would say nothing of the build: it would test whichever copy of its own app the device has.
 * A case that starts in one of Android's apps, such as Settings or the browser, may well reach the build from there.
 */
export function whyNotOfBuild(
  source: Case,
  setups: Case[],
  buildApp: string | undefined,
  variables: Variables,
): string | undefined {
  // As written: a case with no app takes the build's before its set-up's, unless its own steps launch another.
  const app = appOf({ ...source, teardown: undefined, interruptions: undefined });
  if (buildApp === undefined || app === undefined || /^com\.(?:google\.)?android\./.test(app))
    return undefined;
  const { steps, teardown } = expandCase(source, setups);
  if (JSON.stringify([app, steps, teardown, variables]).includes(`"${buildApp}"`)) return undefined;
  return `${OTHER_APP} ${buildApp}, but this case tests ${app}. Give that app's build, or leave ${app} out of the case so that it takes the build's. If the case needs both, name ${buildApp} in a step, such as "stop"`;
}

/** Why this cannot be the next set-up in a chain that has these already, the case itself first. */
export function whyNoSetup(setup: Case, name: string, earlier: string[]): string | undefined {
  if (earlier.includes(name)) return `Set-ups go round in a circle: ${[...earlier, name].join(', ')}`;
  if (earlier.length > MAX_SETUP_DEPTH) return `At most ${MAX_SETUP_DEPTH} set-ups can lead up to a case`;
  return (setup.data?.length ?? 0) > 1
    ? `The set-up ${name} has data rows, and can run only once`
    : undefined;
}

/**
 * The case with its launch and its set-ups among its steps. `setups` holds the case's own, then that one's, and
 * so on. Its variables come from `variablesOf`, given the result. Call `withSettings` on it last.
 */
export function expandCase(source: Case, setups: Case[], buildApp?: string): Case {
  const [first, ...further] = setups;
  const inherited = appOf(source) === undefined ? setups.map(appOf).find(Boolean) : undefined;
  const { setup: _name, ...launched } = withLaunch(source, buildApp ?? inherited);
  const own = refiled(launched, appOf(source));
  if (!first) return own;
  const app = appOf(own);
  const setup = expandCase(first, further, appOf(first) ?? app);
  const setupApp = appOf(setup);

  // Where the case opens the same app in a step of its own, the set-up follows that, and the app starts once.
  const before = own.steps.findIndex((step) => !onlyPrepares(step));
  const opening = own.steps.slice(0, before < 0 ? undefined : before);
  const opened = setupApp !== undefined && opening.some(({ launch }) => launch === setupApp);
  const wiped =
    opened &&
    (own.start === 'clear' || opening.some(({ start, clear }) => start === 'clear' || clear === setupApp));
  const block = blockOf(refiled({ ...setup, app }, setupApp), setupApp, opened, wiped);

  const variables = { ...variablesOf(setup, undefined), ...own.variables };
  const files = { ...setup.files, ...own.files };
  return {
    ...own,
    ...(app !== undefined && { app }),
    ...(Object.keys(variables).length > 0 && { variables }),
    ...(Object.keys(files).length > 0 && { files }),
    ...(setup.plugins && { plugins: mergeGrants(setup.plugins, own.plugins) }),
    ...(setup.repeatable === false && { repeatable: false }),
    steps: own.steps.toSpliced(opened || setupApp === app ? opening.length : 0, 0, block),
  };
}

// oxfmt-ignore
const PREPARING = new Set<ActionName>([
  'set', 'stop', 'clear', 'permissions', 'push', 'write_file', 'orientation', 'launch',
]);

function onlyPrepares(step: Step): boolean {
  const prepares = (name: ActionName): boolean =>
    PREPARING.has(name) || (name === 'key' && step.key === 'unlock');
  return !step.steps && actionsOf(step).every(prepares);
}

/** Kept steps are filed under their app, so they move when the words come to run under another. */
function refiled(source: Case, from: string | undefined): Case {
  const to = appOf(source);
  if (to === from) return source;
  const copy = structuredClone(source);
  for (const { step } of stepsIn(copy)) {
    const kept = (['do', 'check'] as const).flatMap((kind) =>
      keptFor(step, kind, from).map((each) => ({ ...each, for: wordsKey(kind, step[kind] ?? '', to) })),
    );
    if (kept.length > 0) step.kept = kept;
  }
  return copy;
}

/** A wait matches part of a text, and "Signed in" must not be found in "Not signed in". */
function whole(target: Target): Target {
  if (typeof target !== 'string') return target;
  return { matches: /^[\p{L}\p{N} ]+$/u.test(target) ? target : `\\Q${target}\\E` };
}

function blockOf(setup: Case, app: string | undefined, opened: boolean, wiped: boolean): Step {
  const guard = setup.done_when && whole(setup.done_when);
  const looks = guard !== undefined && !wiped;
  const opens = looks && !opened && app !== undefined;
  const steps = [...setup.steps];
  const at = steps.findIndex(({ launch }) => launch !== undefined);
  const launch = steps[at];
  if (launch && setup.start === 'clear' && !wiped) steps[at] = { start: 'clear', ...launch };
  else if (at === 0 && (opened || opens) && Object.keys(launch ?? {}).every((key) => BARE.includes(key)))
    steps.shift();
  if (guard) steps.push({ name: 'The set-up has done its work', wait_for: guard });

  const guarded: Step[] = [
    ...(opens ? [{ launch: app }] : []),
    // The app may open on a splash screen, where one look would find nothing.
    { name: 'Look whether the set-up is needed', wait_for: guard, optional: true },
    { name: setup.name, unless_visible: guard, steps },
  ];
  return {
    name: looks ? 'Set-up' : `Set-up: ${setup.name}`.slice(0, 200).toWellFormed(),
    precondition: true,
    ...(setup.interruptions && { interruptions: setup.interruptions }),
    steps: looks ? guarded : steps.length > 0 ? steps : setup.steps,
  };
}

/** A launch with no more than these does nothing that the one before it has not. */
const BARE = ['launch', 'name', 'intent', 'seen'];
