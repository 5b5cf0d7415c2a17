import { z } from 'zod';
import { text } from './primitives.ts';
import type { Problem } from './problems.ts';
import type { Step } from './step.ts';

export const VariableName = z
  .string()
  .regex(/^[A-Za-z_]\w{0,63}$/, 'A name has up to 64 letters, digits and underscores, and no digit first');

export const Variables = z.record(VariableName, text(10_000));
export type Variables = z.infer<typeof Variables>;

export interface Values {
  variables: Variables;
  secrets: Variables;
}

/** `${NAME}` or `${secrets.NAME}`. A second dollar sign in front makes it plain text. */
const REFERENCE = /\$(\$?)\{(secrets\.)?([A-Za-z_]\w*)\}/g;

export interface Reference {
  name: string;
  secret: boolean;
  path: Problem['path'];
}

function mapStrings(
  value: unknown,
  path: Problem['path'],
  replace: (reference: Reference) => string,
): unknown {
  if (typeof value === 'string') {
    return value.replace(REFERENCE, (whole, escaped: string, secret: string | undefined, name: string) =>
      escaped ? whole.slice(1) : replace({ name, secret: secret !== undefined, path }),
    );
  }
  if (Array.isArray(value)) return value.map((item, index) => mapStrings(item, [...path, index], replace));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, mapStrings(inner, [...path, key], replace)]),
  );
}

/** Every variable and secret that the steps refer to. */
export function referencesIn(source: { steps: Step[]; teardown?: Step[] }): Reference[] {
  const found: Reference[] = [];
  mapStrings({ steps: source.steps, teardown: source.teardown }, [], (reference) => {
    found.push(reference);
    return '';
  });
  return found;
}

/** The references that have no value, so that a case can be refused before it touches a device. */
export function unresolved(
  references: Reference[],
  values: Values,
  howToSet: (secret: string) => string,
): Problem[] {
  return references
    .filter(({ name, secret }) => !Object.hasOwn(secret ? values.secrets : values.variables, name))
    .map(({ name, secret, path }) => ({
      path,
      message: secret
        ? `The secret ${name} has no value. Give it one with ${howToSet(name)}`
        : `The variable ${name} has no value. Add it under "variables", or pass --var ${name}=VALUE`,
    }));
}

export function fillStep(step: Step, values: Values): Step {
  return mapStrings(step, [], ({ name, secret }) => {
    const value = (secret ? values.secrets : values.variables)[name];
    if (value === undefined) throw new Error(`${name} has no value`);
    return value;
  }) as Step;
}
