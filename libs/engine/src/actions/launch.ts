import { describeDuration } from '#contracts';
import { appWindows, frontApp } from '#screen';
import { StepFailure } from '../outcome.ts';
import type { StepRun } from '../step-run.ts';

/** An app that asks for a permission as it starts has one of these in front of it. */
const PERMISSION_DIALOG = /^com\.(?:google\.)?android\.(?:permissioncontroller|packageinstaller)$/;

export async function launch(run: StepRun, app: string): Promise<void> {
  const { stage, control } = run;
  // Stopping or covering an app must not cut off what the last input began.
  if (stage.observer.lastInput?.effect === 'awaited') await run.settle();
  await run.send({ kind: 'launch', app, start: stage.start });
  stage.start = 'keep';

  const deadline = performance.now() + run.waitMs;
  for (;;) {
    // The next step needs this read anyway, so the usual launch is confirmed for nothing.
    const screen = await stage.observer.read(control.signal);
    if (appWindows(screen).some((window) => window.package === app)) return;
    if (PERMISSION_DIALOG.test(frontApp(screen))) return;
    const front = await stage.device.foregroundApp(control.signal);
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
