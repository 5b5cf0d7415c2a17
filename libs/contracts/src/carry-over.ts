import type { Case } from './case.ts';
import { canonical } from './digest.ts';
import { mergeGrants } from './grants.ts';

/** A stretch or a task replaces a case's steps. What it says nothing of stays. */
export function carryOver(old: Case, made: Case): { content: Case; warnings: string[] } {
  const { id: _id, recorded: _recorded, app, start, execution_target: _target, files, ...kept } = old;
  const handlers = new Map(
    [...(old.interruptions ?? []), ...(made.interruptions ?? [])].map((each) => [canonical(each.when), each]),
  );
  const content: Case = {
    ...kept,
    ...made,
    ...(old.autopilot && { autopilot: { ...old.autopilot, ...made.autopilot } }),
    ...(old.plugins && { plugins: mergeGrants(old.plugins, made.plugins) }),
    ...(old.variables && { variables: { ...old.variables, ...made.variables } }),
    ...(handlers.size > 0 && { interruptions: [...handlers.values()] }),
    // Of what stays, only these steps can push a file.
    ...(files && (old.teardown ?? old.interruptions) && { files: { ...files, ...made.files } }),
  };

  const changed = (what: string, before: object = {}, after: object = {}): string[] => {
    const now = new Map(Object.entries(after));
    return Object.entries(before)
      .filter(([key, value]) => value !== undefined && canonical([value]) !== canonical([now.get(key)]))
      .map(([key]) => what + key);
  };
  const { repeatable, setup, data, teardown } = old;
  const lost = [
    ...changed('', { app, start, repeatable, setup, data, teardown }, content),
    ...changed('autopilot.', old.autopilot, content.autopilot),
    ...changed('variable ', old.variables, content.variables),
    ...changed('file ', files, content.files),
    ...(old.interruptions ?? [])
      .filter((each) => canonical(each) !== canonical(handlers.get(canonical(each.when))))
      .map(({ when }) => `interruption ${canonical(when)}`),
  ];
  const around = (['setup', 'data', 'teardown'] as const).filter((key) => old[key] && !made[key]);
  const warnings = [
    lost.length > 0 && `It drops or replaces these of the case: ${lost.join(', ')}`,
    around.length > 0 && `It keeps these of the case, which may not suit the new steps: ${around.join(', ')}`,
    data &&
      !made.data &&
      data.length > 1 &&
      `The new steps will run once for each of its ${data.length} data rows`,
  ];
  return { content, warnings: warnings.flatMap((warning) => warning || []) };
}
