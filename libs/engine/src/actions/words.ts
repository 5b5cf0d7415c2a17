import { NO_MODEL } from '#contracts';
import { takeEvidence } from '../evidence.ts';
import { Halt, StepFailure } from '../outcome.ts';
import type { Cockpit } from '../pilot.ts';
import type { StepRun } from '../step-run.ts';

function cockpitOf(run: StepRun): Cockpit {
  const { stage, setting, signal } = run;
  return {
    place: setting.place,
    signal,
    steering: stage.steering,
    app: stage.app,
    resumed: setting.resumed,
    look: () => run.settle(),
    glance: () => stage.observer.read(signal),
    pin: () => void (run.pinned = takeEvidence(stage, 'fresh', false)),
    image: () => stage.device.screenshot('fresh', signal),
    apps: () => stage.device.apps(signal),
    run: async (step, why) => {
      // It is no longer one that can be skipped, or tried again as if nothing had been sent.
      run.sent++;
      run.pinned = undefined;
      return setting.runChosen(step, why);
    },
    pause: setting.pause,
  };
}

function inWords(kind: 'do' | 'check'): (run: StepRun, words: string) => Promise<void> {
  return async (run, words) => {
    const { pilot, redactor } = run.stage;
    if (!pilot) throw new Halt('blocked', NO_MODEL);
    const judgement = await pilot[kind](redactor.text(words), cockpitOf(run));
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
