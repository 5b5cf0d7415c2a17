import { NO_MODEL } from '#contracts';
import { takeEvidence } from '../evidence.ts';
import { Halt, StepFailure } from '../outcome.ts';
import { type Cockpit, UNSTEERED } from '../pilot.ts';
import type { StepRun } from '../step-run.ts';

function cockpitOf(run: StepRun, kind: 'do' | 'check'): Cockpit {
  const { stage, setting, signal } = run;
  return {
    place: setting.place,
    signal,
    // A teardown has a short time limit of its own, which no pause stops.
    steering: setting.teardown ? UNSTEERED : stage.steering,
    app: stage.app,
    look: () => run.settle(),
    glance: () => stage.observer.read(signal),
    pin: () => void (run.pinned = takeEvidence(stage, 'fresh', false)),
    image: () => stage.device.screenshot('fresh', signal),
    apps: () => stage.device.apps(signal),
    run: async (step, why, bar) => {
      // It is no longer one that can be skipped, or tried again as if nothing had been sent.
      run.sent++;
      run.pinned = undefined;
      return setting.runChosen(step, why, bar);
    },
    pause: (why) => setting.pause(kind, why),
  };
}

function inWords(kind: 'do' | 'check'): (run: StepRun, words: string) => Promise<void> {
  return async (run, words) => {
    const { pilot, redactor } = run.stage;
    if (!pilot) throw new Halt('blocked', NO_MODEL);
    const judgement = await pilot[kind](redactor.text(words), cockpitOf(run, kind));
    run.found.judgement = judgement ?? {
      verdict: 'inconclusive',
      reason: 'The checker is switched off',
      citations: [],
    };
    if (!judgement || judgement.verdict === 'passed') return;
    throw judgement.verdict === 'failed'
      ? new StepFailure(judgement.reason)
      : new Halt(judgement.verdict, judgement.reason);
  };
}

export const achieve = inWords('do');
export const check = inWords('check');
