import type { ActionName, ActionValues } from '#contracts';
import type { StepRun } from '../step-run.ts';
import { input } from './input.ts';
import { key } from './key.ts';
import { launch } from './launch.ts';
import { scrollTo } from './scroll-to.ts';
import { sleep } from './sleep.ts';
import { swipe } from './swipe.ts';
import { tap } from './tap.ts';
import { expect, waitFor, waitGone } from './waits.ts';

export const ACTIONS: { [Name in ActionName]: (run: StepRun, value: ActionValues[Name]) => Promise<void> } = {
  launch,
  wait_for: waitFor,
  wait_gone: waitGone,
  expect,
  scroll_to: scrollTo,
  tap,
  input,
  key,
  swipe,
  sleep,
};
