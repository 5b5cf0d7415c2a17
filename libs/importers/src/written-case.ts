import { type Case, type Path, Steps, WrittenCase, isMapping } from '#contracts';
import type { Place } from './input-error.ts';
import { type Resolved, resolveSeen } from './seen-tables.ts';
import type { Checked, YamlDocument } from './yaml-document.ts';

/** The case as this one file has it, with no sub-flow put in, and the names by which its steps gave `seen`. */
export function writtenCase(document: YamlDocument, name?: string): Checked<Case> & Pick<Resolved, 'names'> {
  const { value, names, problems: unresolved } = resolveSeen(document);
  if (value === undefined) return { names, problems: unresolved };
  const check = Array.isArray(value) ? checkList : checkCase;
  const { data, problems } = check(document, value, name);
  return { data: unresolved.length > 0 ? undefined : data, names, problems: [...unresolved, ...problems] };
}

/** Where a part of that case is written. A bare list has no "steps" key to pass through. */
export function placeIn(document: YamlDocument, path: Path): Place {
  return document.place(Array.isArray(document.value) ? path.slice(1) : path);
}

function checkCase(document: YamlDocument, value: unknown, name: string | undefined): Checked<Case> {
  if (!isMapping(value)) return document.check(WrittenCase, value);
  const { $schema: _, ...written } = value;
  return document.check(WrittenCase, { name, ...written });
}

function checkList(document: YamlDocument, value: unknown, name: string | undefined): Checked<Case> {
  const { data: steps, problems } = document.check(Steps, value);
  return {
    data: steps && { name: name ?? '', steps },
    problems: problems.map(({ path, message }) => ({ path: ['steps', ...path], message })),
  };
}
