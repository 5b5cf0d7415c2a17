import type { Key } from '#contracts';
import { type Screen, showsKeyboard, type Sighting } from '#screen';
import type { StepRun } from '../step-run.ts';

export async function key(run: StepRun, name: Key): Promise<void> {
  const { stage } = run;
  if (name === 'unlock') {
    await run.send({ kind: 'key', key: name });
    stage.observer.trustLastInput();
    stage.asleep = false;
    return;
  }
  await run.settle();
  await run.act({ kind: 'key', key: name });
  stage.asleep = name === 'lock';
}

/** Back closes a keyboard, but with none open it leaves the page. */
export async function hideKeyboard(run: StepRun): Promise<void> {
  const { device, observer } = run.stage;
  const keyboard =
    (shown: boolean) =>
    (screen: Screen): Sighting<true> =>
      showsKeyboard(screen) === shown
        ? { value: true }
        : { why: () => `it is ${shown ? 'not there' : 'still there'}` };
  const seen = { agree: () => true, decisive: () => true, mayHaveHeld: true };

  const screen = await run.settle();
  // The input method knows first, both of a keyboard that is coming and of one that is going.
  let wanted = await device.keyboardWanted(run.signal);
  if (wanted && !showsKeyboard(screen)) {
    // With a hardware keyboard, it may never come.
    const came = 'value' in (await run.watch({ ...seen, look: keyboard(true) }, Math.min(run.waitMs, 3000)));
    wanted = came && (await device.keyboardWanted(run.signal));
  }
  if (!wanted) return void run.notes.add('No keyboard was open');
  await run.act({ kind: 'key', key: 'back' });
  await run.until('the keyboard to close', { ...seen, look: keyboard(false) });
  observer.trustLastInput();
}
