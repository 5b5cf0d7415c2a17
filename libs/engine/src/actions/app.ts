import { type ActionValues, describeDuration, type Orientation } from '#contracts';
import { appWindows, frontApp } from '#screen';
import { Halt, StepFailure } from '../outcome.ts';
import type { StepRun } from '../step-run.ts';

/** An app that asks for a permission as it starts has one of these in front of it. */
const PERMISSION_DIALOG = /^com\.(?:google\.)?android\.(?:permissioncontroller|packageinstaller)$/;

export async function stop(run: StepRun, app: string): Promise<void> {
  await run.letLastInputFinish();
  await run.send({ kind: 'stop', app });
}

export async function clear(run: StepRun, app: string): Promise<void> {
  await run.letLastInputFinish();
  await run.send({ kind: 'clear', app });
}

/** Wiping an app also resets its permissions, so a wipe that is due comes before any are set. */
async function clearIfDue(run: StepRun, app: string): Promise<void> {
  const { stage, step } = run;
  if (stage.start !== 'clear' || step.start !== undefined) return;
  await clear(run, app);
  stage.start = 'restart';
}

export async function permissions(run: StepRun, wanted: ActionValues['permissions']): Promise<void> {
  const { stage, step } = run;
  const app = step.app ?? step.launch ?? stage.app;
  if (app === undefined) throw new Halt('blocked', 'Say whose permissions these are, with "app"');
  await (step.start === 'clear' && app === step.launch ? clear(run, app) : clearIfDue(run, app));
  await run.letLastInputFinish();
  await run.send({ kind: 'permissions', app, wanted });
  stage.observer.trustLastInput();
}

export async function orientation(run: StepRun, to: Orientation): Promise<void> {
  await run.letLastInputFinish();
  await run.send({ kind: 'orientation', to });
  // The launcher may stay upright, and the app that is about to start will not.
  if (run.step.launch !== undefined || run.step.open !== undefined) return;
  const wide = to.endsWith('landscape');
  await run.until(`the display to turn to ${to}`, {
    look: ({ width, height }) =>
      width > height === wide ? { value: true } : { why: () => 'the app in front keeps its own orientation' },
    agree: () => true,
    mayHaveHeld: true,
  });
  run.stage.observer.trustLastInput();
}

export async function launch(run: StepRun, app: string): Promise<void> {
  const { stage, step } = run;
  const cleared = step.permissions !== undefined && (step.app ?? app) === app;
  await (step.start === 'clear' && !cleared ? clear(run, app) : clearIfDue(run, app));
  await run.letLastInputFinish();
  stage.watched.add(app);
  await run.send({
    kind: 'launch',
    app,
    restart: (step.start ?? stage.start) !== 'keep',
    extras: step.extras,
  });
  stage.start = 'keep';
  stage.app ??= app;
  stage.observer.reader.expectedApp = app;

  const deadline = performance.now() + run.waitMs;
  for (;;) {
    // The next step needs this read anyway, so the usual launch is confirmed for nothing.
    const screen = await stage.observer.read(run.signal);
    if (appWindows(screen).some((window) => window.package === app)) return;
    if (PERMISSION_DIALOG.test(frontApp(screen))) return;
    const front = (await stage.device.foreground(run.signal))?.app;
    // Under a system dialog the app has no window to read, and yet it is in front.
    if (front === app && frontApp(screen) === 'android') return;
    if (performance.now() > deadline) {
      throw new StepFailure(
        `Waited ${describeDuration(run.waitMs)} for ${app} to come to the front, but ${frontApp(screen)} is showing` +
          (front === undefined || front === frontApp(screen) ? '' : `, with ${front} in focus`),
      );
    }
  }
}

export async function open(run: StepRun, link: string): Promise<void> {
  const { stage, step } = run;
  const app = step.app ?? stage.app;
  // A case that starts from a link starts its app afresh, as one that launches it does.
  if (app !== undefined && stage.start !== 'keep' && stage.app !== undefined) {
    await (stage.start === 'clear' ? clear(run, app) : stop(run, app));
    stage.start = 'keep';
  }
  await run.settle();
  if (app !== undefined) stage.watched.add(app);
  await run.send({ kind: 'open', link, app: step.app });
}
