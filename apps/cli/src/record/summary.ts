import { actionsOf, type Case, isAssertion, needsModel, referencesIn, describeCount } from '#contracts';
import { quoted } from '../terminal.ts';

/** What to do with a recording. */
export function summaryOf(source: Case, path: string): string[] {
  const references = referencesIn(source);
  const names = (secret: boolean): string[] => [
    ...new Set(references.filter((each) => each.secret === secret).map(({ name }) => name)),
  ];
  const variables = names(false).map((name) => ` --var ${name}=VALUE`);
  const count = source.steps.length;
  const lines = [
    `Wrote ${describeCount(count, 'step')} to ${path}. To replay:`,
    `  tapfarm run --local ${quoted(path)}${variables.join('')}`,
    ...names(true).map(
      (name) =>
        `It needs the secret ${name}: set TAPFARM_SECRETS_${name}, or on a farm run "tapfarm secrets set ${name}".`,
    ),
  ];
  if (needsModel(source)) lines.push('Its "check" steps need a model.');
  if (!source.steps.some((step) => actionsOf(step).some(isAssertion)))
    lines.push(
      'It has no assertion, so a pass says only that its steps could be done. Add an "expect" step.',
    );
  return lines;
}
