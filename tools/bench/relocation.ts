import { join } from 'node:path';
import { isSameScreen, landmarksOf } from '#screen';
import { printChecks, printCost } from './relocation-checks.ts';
import { printPages } from './relocation-pages.ts';
import {
  byCascade,
  byRelocation,
  isHeldOut,
  type Mapping,
  type Outcome,
  outcomeOf,
  type Pair,
  pairsIn,
} from './relocation-pairs.ts';
import { capturesIn } from './screens-corpus.ts';

/** Scores relocation on labelled pairs of real screens, and on captured screens that it edits. */
export async function benchRelocation(capturesDir?: string): Promise<void> {
  if (capturesDir === undefined) return console.log('Set TAPFARM_CAPTURES to measure relocation');
  const pairs = pairsIn(join(capturesDir, 'pairs'));
  printMappings(pairs);
  const same = pairs.filter(({ before, after }) => isSameScreen(landmarksOf(before), after));
  const missed = pairs.filter((pair) => !same.includes(pair)).map(({ name }) => name);
  console.log(
    `Pairs known as the same page: ${same.length} of ${pairs.length}. Missed: ${missed.join(', ') || 'none'}`,
  );
  printPages(capturesDir);
  const screens = capturesIn(join(capturesDir, 'screens')).map(({ screen }) => screen);
  printChecks(screens);
  printCost(screens);
}

const GROUPS: Record<string, (mapping: Mapping, pair: Pair) => boolean> = {
  all: () => true,
  'tuning apps': (_, { name }) => !isHeldOut(name),
  'held-out apps': (_, { name }) => isHeldOut(name),
  'only moved, or unchanged': ({ after, changes }) => after !== null && !isChanged(changes),
  'id, words or class changed': ({ after, changes }) => after !== null && isChanged(changes),
  '  of those, held out': ({ after, changes }, { name }) =>
    after !== null && isChanged(changes) && isHeldOut(name),
  removed: ({ changes }) => changes.includes('removed'),
  'off the screen': ({ changes }) => changes.includes('offscreen'),
  'from the dataset': ({ label_source }) => label_source === 'dataset',
  'model-labelled': ({ label_source }) => label_source === 'model-labelled',
};

function isChanged(changes: string[]): boolean {
  return changes.some((change) => change !== 'bounds');
}

function printMappings(pairs: Pair[]): void {
  const results = pairs.flatMap((pair) =>
    pair.mappings.map((mapping) => ({
      pair,
      mapping,
      ours: outcomeOf(byRelocation, pair, mapping),
      cascade: outcomeOf(byCascade, pair, mapping),
    })),
  );
  const rows = Object.entries(GROUPS).map(([name, belongs]) => {
    const group = results.filter(({ mapping, pair }) => belongs(mapping, pair));
    const share = (by: 'ours' | 'cascade', outcome: Outcome): string => {
      const count = group.filter((result) => result[by] === outcome).length;
      return `${count} (${((count * 100) / Math.max(1, group.length)).toFixed(1)}%)`;
    };
    const ours = {
      right: share('ours', 'right'),
      wrong: share('ours', 'wrong'),
      refused: share('ours', 'refused'),
    };
    return [
      name,
      {
        mappings: group.length,
        ...ours,
        'cascade right': share('cascade', 'right'),
        'cascade wrong': share('cascade', 'wrong'),
      },
    ];
  });
  console.table(Object.fromEntries(rows));
}
