import {
  type BatchOptions,
  type Case,
  DAY_MS,
  digest,
  keptIn,
  overrideSelector,
  rowsOf,
  type RunSettings,
  type SavedCase as SavedCaseView,
  stepsIn,
  withSettings,
} from '#contracts';
import type { Prisma, SavedCase } from '../database/generated/client.ts';

// From a case to its items. None of this touches the database.

const EXACT_STEP_MS = 700;
const MODEL_STEP_MS = 20_000;
const LONGEST_MS = DAY_MS;

export type Filed = Pick<SavedCase, 'id' | 'number' | 'identity' | 'folder' | 'quarantine'>;

/** A case as a batch was given it, with what the library knows of it. */
export interface Chosen {
  content: Case;
  saved?: Filed;
  /** Given if the content is the library's. */
  version?: number;
  pinned?: boolean;
  rows?: number[];
  settings?: RunSettings;
  /** What it took in its last runs. */
  pastMs?: number;
}

export type NewEntry = Omit<Prisma.BatchEntryCreateManyInput, 'batchId'>;
export type NewItem = Omit<Prisma.BatchItemCreateManyInput, 'batchId' | 'position'>;

export interface Planned {
  entry: NewEntry;
  items: NewItem[];
}

/** The case's settings over the batch's, and the matrix's selector over both. `cell` counts from 1. */
export function settingsFor(options: BatchOptions, own: RunSettings | undefined, cell: number): RunSettings {
  const { settings: all = {}, matrix } = options;
  const {
    limits,
    autopilot,
    replay,
    video,
    plugins,
    execution_target: target,
  } = withSettings({ name: '', steps: [], ...all }, own ?? {});
  return {
    device: overrideSelector(overrideSelector(all.device, own?.device), matrix?.[cell - 1]),
    variables: { ...all.variables, ...own?.variables },
    limits,
    autopilot,
    replay,
    video,
    plugins,
    execution_target: target,
    tape: own?.tape ?? all.tape,
    retries: own?.retries ?? all.retries,
  };
}

/** What an item shows of its case in the library. */
export function filingOf(saved: Filed | undefined): Partial<NewItem> {
  const quarantine = saved?.quarantine as SavedCaseView['quarantine'] | undefined;
  return {
    caseId: saved?.id,
    caseNumber: saved?.number,
    quarantined: Boolean(quarantine),
    quarantineReason: quarantine?.reason ?? null,
    ...(saved && { identity: saved.identity, folder: saved.folder }),
  };
}

export function plan(chosen: Chosen, options: BatchOptions): Planned {
  const { content, saved, version, pinned = false, rows, settings } = chosen;
  const inLibrary = version !== undefined;
  const key = digest([inLibrary ? saved?.id : content, pinned && version, rows, settings], 32);
  const estimateMs = Math.round(Math.min(Math.max(chosen.pastMs ?? guessMs(content), 1), LONGEST_MS));
  const { execution_target: target, plugins } = withSettings(content, settingsFor(options, settings, 0));
  const needs = [target === 'computer', ...Object.keys(plugins ?? {}).sort()].filter(Boolean);
  // A matrix is of phones.
  const matrix = target === 'computer' ? undefined : options.matrix;
  const cells = (matrix?.map((_, at) => at + 1) ?? [0]).map((cell) => {
    const { device, retries = 0 } = settingsFor(options, settings, cell);
    const selector = overrideSelector(content.device, device);
    return { cell, retries, lane: digest(needs.length > 0 ? [selector, needs] : selector, 16) };
  });
  const common = {
    entryKey: key,
    name: content.name,
    identity: content.id,
    folder: '',
    caseVersion: version,
  };
  const items = rowsOf(content)
    .filter((row) => !rows || row === undefined || rows.includes(row))
    .flatMap((row = 0) =>
      cells.map((cell) => ({
        ...common,
        ...filingOf(saved),
        ...cell,
        row,
        data: content.data?.[row - 1],
        estimateMs,
      })),
    );
  const source = inLibrary ? { caseId: saved?.id, version } : { content };
  return { entry: { key, ...source, pinned, rows: rows ?? [], settings }, items };
}

/** For a case that has not run yet. */
function guessMs(content: Case): number {
  const kept = keptIn(content).reduce((sum, { steps }) => sum + steps.length, 0);
  return [...stepsIn(content)].reduce((sum, { step }) => {
    const asksModel = (step.do ?? step.check) !== undefined && !step.kept;
    return sum + (asksModel ? MODEL_STEP_MS : EXACT_STEP_MS) + (step.sleep ?? 0);
  }, kept * EXACT_STEP_MS);
}
