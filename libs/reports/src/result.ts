import {
  type BatchItem,
  clip,
  type ItemResult,
  type StepRecord,
  type Task,
  type Totals,
  totalsOf,
  withoutScreen,
} from '#contracts';
import { healFacts, isTelling, isUnverified, sourceOf } from './step-view.ts';
import { type Fact, facts, type Style, type Voice } from './voice.ts';

/** What became of one case. A batch's item is one as it is. */
export interface Result extends Partial<BatchItem> {
  name: string;
  result: ItemResult;
  /** Its flow file. */
  file?: string;
  /** Where its evidence is: a page, or a folder. */
  evidence?: string;
  review?: Task['review'];
  /** Of the attempt that gave the result. */
  steps?: StepRecord[];
  /** Every attempt of its task, if it took more than one. */
  attempts?: Task['attempts'];
}

/** What a list of results is of. */
export interface About extends Style {
  title: string;
  /** Its page in the dashboard. */
  url?: string;
  started_at?: string | null;
  /** When the results were read, if the run had not ended by then. */
  snapshot_at?: string;
}

const MAX_LISTED = 20;
const MAX_TELLING_STEPS = 200;

const STEP_MARKS = {
  replayed: (step) => step.replayed === true,
  unreviewed: (step) => step.unreviewed === true,
  unverifiedSteps: isUnverified,
  skipped: (step) => step.receipt === 'skipped',
} satisfies Record<string, (step: StepRecord) => boolean>;

export function totalsOfResults(results: Result[]): Totals {
  return totalsOf(
    results.map(({ result, healed = false, flaky = false, quarantined = false }) => ({
      result,
      healed,
      flaky,
      quarantined,
    })),
  );
}

/** It ended, and did not pass. */
export function isFailure({ result }: Pick<Result, 'result'>): boolean {
  return result === 'failed' || result === 'inconclusive' || result === 'blocked';
}

/** A pass that took more than running its steps. An unread password or a skipped optional step is marked, but routine. */
export function needsLook({ result, flaky, healed, reviewed, review, steps = [] }: Result): boolean {
  const doubtful = steps.some(({ unreviewed, receipt }) => unreviewed ?? receipt === 'unknown');
  return result === 'passed' && Boolean(flaky || healed || reviewed || review || doubtful);
}

/** The steps by the source of their evidence. Where all of it is the phone's, that goes without saying. */
function bySource(steps: StepRecord[]): Map<string, StepRecord[]> {
  const sourced = steps.some(({ plugin }) => plugin) ? steps.filter(sourceOf) : [];
  return Map.groupBy(sourced, (step) => sourceOf(step) ?? '');
}

/** Each source with its steps. */
export function sourceFacts({ steps = [] }: Result, say: Voice): Fact[] {
  const lines = [...bySource(steps)].map(([source, some]) => {
    const places = [...new Set(some.map(({ place }) => place))];
    return say.line([source, listed(places, say, (shown) => say.stepName(shown))]);
  });
  return facts([say.sources, lines.join('\n')]);
}

/** A word for each thing that a reader should know beside the result. */
export function marksOf({ steps = [], ...result }: Result, say: Voice): string[] {
  const sources = [...bySource(steps).keys()].join(say.comma);
  const marks = [
    result.flaky && say.flaky,
    result.healed && say.healed,
    result.quarantined && say.quarantined,
    (result.reviewed || result.review) && say.reviewed,
    result.label && say.labels[result.label],
    ...Object.entries(STEP_MARKS).map(
      ([mark, fits]) => steps.some(fits) && say[mark as keyof typeof STEP_MARKS],
    ),
    sources !== '' && say.line([say.sources, sources]),
  ];
  return [...new Set(marks.filter((mark) => typeof mark === 'string'))];
}

/** What stands behind those marks. */
export function notesOf({ steps = [], review, ...result }: Result, say: Voice): Fact[] {
  const where = (fits: (step: StepRecord) => unknown): string | false => {
    const places = [...new Set(steps.filter(fits).map(({ place }) => place))];
    return places.length > 0 && listed(places, say, (some) => say.stepName(some));
  };
  const each = (fits: (step: StepRecord) => boolean): string => {
    const lines = steps
      .filter(fits)
      .map(({ place, summary, notes }) =>
        [say.stepName([place]), summary, ...notes].map((part) => clip(part, 200)).join(' · '),
      );
    return listed([...new Set(lines)], say, (some) => some.join('\n'), 5);
  };
  const heals = steps.flatMap(({ place, heal }) =>
    heal
      ? [
          say.stepName([place]),
          // How a target was found again is in bounds and ids, which its step shows.
          ...healFacts(heal, say).map(([label, value]) =>
            label === say.means.relocation ? label : say.line([label, clip(value, 200)]),
          ),
        ].join(' · ')
      : [],
  );
  const earlier = result.tasks?.find(({ verdict }) => verdict !== 'passed');
  return facts(
    [
      say.reviewed,
      review &&
        say.review(
          review.by,
          say.at(review.at),
          standing(review.earlier_verdict, withoutScreen(review.earlier_reason), say),
        ),
    ],
    [
      say.flaky,
      result.flaky &&
        earlier &&
        `${say.taskName(earlier.number)} · ${standing(earlier.verdict, withoutScreen(earlier.reason), say)}`,
    ],
    [say.quarantined, result.quarantine_reason],
    [
      say.triage,
      [result.label && say.labels[result.label], result.label_reason].filter(Boolean).join(say.colon),
    ],
    [say.healed, listed([...new Set(heals)], say, (some) => some.join('\n'))],
    [say.unreviewed, where(STEP_MARKS.unreviewed)],
    [say.unverifiedSteps, each(STEP_MARKS.unverifiedSteps)],
    [say.skipped, each(STEP_MARKS.skipped)],
    [say.unrun, where(({ receipt }) => receipt === 'not_run')],
  );
}

export function standing(result: ItemResult | null, reason: string | null | undefined, say: Voice): string {
  const word = say.results[result ?? 'pending'];
  return reason ? say.line([word, reason]) : word;
}

/** The first of a long list, and how many more there are. */
export function listed(
  all: string[],
  say: Voice,
  join: (some: string[]) => string,
  most: number = MAX_LISTED,
): string {
  const some = join(all.slice(0, most));
  return all.length > most ? some + say.comma + say.more(all.length - most) : some;
}

/** For a list of thousands: with only the steps that say more than that they were done, and that its marks rest on. */
export function abridged({ steps = [], ...result }: Result): Result {
  const marking = new Set(Object.values(STEP_MARKS).map((fits) => steps.find(fits)));
  for (const [first] of bySource(steps).values()) marking.add(first);
  const telling = new Set(steps.filter(isTelling).slice(0, MAX_TELLING_STEPS));
  return { ...result, steps: steps.filter((step) => telling.has(step) || marking.has(step)) };
}
