// What an attempt's records say when they are read together.
import type { ModelCall, TraceStep, Verdict } from '#contracts';

export function hasRun({ receipt }: TraceStep): boolean {
  return receipt !== 'not_run';
}

/** The step to look at first. A pass has none, although a model may have missed on its way. */
export function failureOf(steps: TraceStep[], verdict: Verdict | null): TraceStep | undefined {
  if (verdict === null || verdict === 'passed') return undefined;
  const bad = steps.filter(
    ({ receipt, judgement, doubt }) =>
      doubt !== undefined ||
      receipt === 'failed' ||
      receipt === 'unknown' ||
      (judgement && judgement.verdict !== 'passed'),
  );
  return bad.findLast(({ teardown }) => !teardown) ?? bad[0];
}

export interface StepCalls {
  calls: ModelCall[];
  /** An earlier step came of the same reply, and has its tokens. */
  shared: boolean;
}

/** The middle, since the farm times calls and a host times steps, and their clocks may differ a little. */
function timeOf({ at, meter }: ModelCall): number {
  return Date.parse(at) + meter.duration_ms / 2;
}

/** By index: the call that chose a step, or else those made for it that chose none, such as the checker's. */
export function callsByStep(steps: TraceStep[], calls: ModelCall[]): Map<number, StepCalls> {
  const found = new Map<number, StepCalls>();
  const forPlace = Map.groupBy(calls, ({ place }) => place);
  const taken = new Set<ModelCall>();
  for (const { index, place, why, started_at: started } of steps) {
    if (why === undefined) continue;
    const call = forPlace
      .get(place.replace(/\.\d+$/, ''))
      ?.findLast((each) => each.role !== 'summary' && timeOf(each) <= Date.parse(started));
    if (!call) continue;
    found.set(index, { calls: [call], shared: taken.has(call) });
    taken.add(call);
  }
  const atPlace = Map.groupBy(steps, ({ place }) => place);
  for (const call of calls.filter((each) => !taken.has(each))) {
    // In a loop, a place comes once a round.
    const rounds = atPlace.get(call.place) ?? [];
    const step =
      rounds.findLast(({ started_at: started }) => Date.parse(started) <= timeOf(call)) ?? rounds[0];
    if (step)
      found.set(step.index, { calls: [...(found.get(step.index)?.calls ?? []), call], shared: false });
  }
  return found;
}
