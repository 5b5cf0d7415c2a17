import { causeOf, withoutScreen } from '#contracts';
import { isFailure, type Result } from './result.ts';

export interface CauseGroup<Each> {
  result: Result['result'];
  cause: string;
  members: Each[];
}

const FAILURES = ['failed', 'blocked', 'inconclusive'];
const SEVERITY = [
  ...FAILURES,
  ...FAILURES.map((result) => `quarantined ${result}`),
  'pending',
  'passed',
  'not_run',
];

type Ended = Pick<Result, 'result' | 'reason' | 'quarantined'>;

/** The worst is the lowest. A quarantined failure has no say in the verdict, so it comes after those that do. */
export function severityOf(each: Ended): number {
  return SEVERITY.indexOf(each.quarantined && isFailure(each) ? `quarantined ${each.result}` : each.result);
}

/** Those that ended and did not pass: the worst first, and then the commonest cause first. */
export function byCause<Each extends Ended>(results: Each[]): CauseGroup<Each>[] {
  const groups = new Map<string, CauseGroup<Each>>();
  for (const each of results.toSorted((a, b) => severityOf(a) - severityOf(b))) {
    const found = causeOf(each);
    if (!found) continue;
    // A reason says more than its cause does, so it stands until a member has another.
    const group = groups.get(found.key) ?? {
      result: each.result,
      cause: withoutScreen(each.reason),
      members: [],
    };
    if (group.cause !== withoutScreen(each.reason)) group.cause = found.title;
    group.members.push(each);
    groups.set(found.key, group);
  }
  const worst = ({ members: [first] }: CauseGroup<Each>): number => (first ? severityOf(first) : 0);
  return [...groups.values()].sort((a, b) => worst(a) - worst(b) || b.members.length - a.members.length);
}
