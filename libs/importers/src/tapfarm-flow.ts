import { parse as parsePath } from 'node:path';
import { describeProblem, type Path, stepsIn, isMapping } from '#contracts';
import type { Draft } from './draft.ts';
import { from, type Origin } from './origins.ts';
import { placeIn, writtenCase } from './written-case.ts';
import { valuesIn, type YamlDocument } from './yaml-document.ts';

/** Fills a draft from a flow file of our own: a case, or just its list of steps. */
export async function draftTapfarmFlow(draft: Draft, [document, second]: YamlDocument[]): Promise<void> {
  if (!document) {
    draft.problems.push({ file: draft.file, message: 'It is empty. A flow needs a list of "steps"' });
    return;
  }
  if (second) {
    const message = 'A flow file holds one case, and a second document starts here';
    draft.problems.push({ ...second.place([]), message });
  }
  for (const name of filesNamed(document.value)) draft.uses.add(draft.beside(name));

  const origin =
    (base: Path): Origin =>
    ({ path, message }) => ({
      ...placeIn(document, [...base, ...path]),
      message: describeProblem({ path: [...base, ...path], message }),
    });

  const { data, problems } = writtenCase(document, parsePath(draft.file).name);
  for (const problem of problems) draft.problems.push(origin([])(problem));
  if (!data) return;
  draft.settings = data;
  draft.tags = data.tags ?? [];

  const steps = [...stepsIn(data)];
  for (const { step, path } of [{ step: data, path: [] }, ...steps]) {
    from(origin(path), step);
    step.interruptions?.forEach((handler, at) => from(origin([...path, 'interruptions', at]), handler));
  }
  for (const { step, path } of steps) {
    if (step.run === undefined || step.steps) continue;
    const at = placeIn(document, [...path, 'run']);
    const called = await draft.call({ ...step, run: step.run }, at);
    if (called?.steps?.length === 0)
      draft.problems.push({ ...at, message: `${step.run} has nothing to do on Android` });
    Object.assign(step, called);
  }
  draft.asCase = data;
  draft.asBlock = data;
}

function* filesNamed(written: unknown): Generator<string> {
  for (const [value] of valuesIn(written)) {
    if (!isMapping(value)) continue;
    if (typeof value.run === 'string' && value.steps === undefined) yield value.run;
    if (isMapping(value.push) && typeof value.push.from === 'string') yield value.push.from;
  }
}
