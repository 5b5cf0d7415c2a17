import { z } from 'zod';
import { DeviceSelector } from './device.ts';
import { label, strict, word } from './primitives.ts';
import { AppId, Steps } from './step.ts';
import { Variables } from './variables.ts';

export const Start = word(['restart', 'keep', 'clear']);
export type Start = z.infer<typeof Start>;

export const Case = strict({
  name: label(200),
  app: AppId.optional().describe('The app under test. It is launched first unless a step launches an app'),
  start: Start.optional().describe('What the first launch does: restart (default), keep, or clear its data'),
  device: DeviceSelector.optional().describe('Where it runs, unless the task says otherwise'),
  repeatable: z
    .boolean()
    .optional()
    .describe('Whether it may start again after a farm fault; true by default'),
  variables: Variables.optional(),
  steps: Steps,
  teardown: Steps.optional().describe('Runs last, after a failure too'),
}).meta({ id: 'Case' });
export type Case = z.infer<typeof Case>;

/** The case as it will run: one that never launches anything starts with its app, or else its build's. */
export function withLaunch(source: Case, buildApp?: string): Case {
  const app = source.app ?? buildApp;
  if (app === undefined || source.steps.some((step) => step.launch !== undefined)) return source;
  return { ...source, steps: [{ launch: app }, ...source.steps] };
}

export function stepCount(source: Case): number {
  return source.steps.length + (source.teardown?.length ?? 0);
}
