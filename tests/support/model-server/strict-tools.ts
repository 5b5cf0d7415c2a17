import { Ajv2020, type ValidateFunction } from 'ajv/dist/2020.js';
import { type SeenTool, Violation } from './protocol.ts';

interface Schema {
  type?: string | string[];
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: unknown;
  items?: Schema;
  anyOf?: Schema[];
  $defs?: Record<string, Schema>;
  $ref?: string;
  enum?: unknown[];
  format?: string;
}

// The subset of JSON Schema under "Supported schemas" in OpenAI's guide to structured outputs.
const KEYWORDS = new Set(
  `$schema $defs $ref title description type enum const anyOf properties required additionalProperties
   items minItems maxItems pattern format minLength maxLength
   multipleOf minimum maximum exclusiveMinimum exclusiveMaximum`.split(/\s+/),
);
const FORMATS = new Set('date-time time date duration email hostname ipv4 ipv6 uuid'.split(' '));
const LIMITS = { depth: 10, properties: 5000, values: 1000 };

const ajv = new Ajv2020({ strict: false, validateFormats: false });
const validators = new Map<string, ValidateFunction>();

function* faultsOf(
  schema: Schema,
  path: string[],
  depth: number,
  count: { properties: number; values: number },
): Generator<string> {
  const here = `In context=(${path.map((step) => `'${step}'`).join(', ')}),`;
  const types = [schema.type].flat();
  for (const key of Object.keys(schema)) if (!KEYWORDS.has(key)) yield `${here} '${key}' is not permitted`;
  if (!schema.type && !schema.anyOf && !schema.$ref) yield `${here} schema must have a 'type' key`;
  if (schema.$ref && Object.keys(schema).length > 1) yield `${here} $ref cannot have keywords`;
  if (schema.format && !FORMATS.has(schema.format)) yield `${here} '${schema.format}' is not a valid format`;
  if (types.includes('array') && !schema.items) yield `${here} array schema missing items`;
  if ((count.values += schema.enum?.length ?? 0) > LIMITS.values) yield 'too many enum values';
  if (types.includes('object')) {
    const names = Object.keys(schema.properties ?? {});
    if (!schema.properties) yield `${here} object schema missing properties`;
    if (schema.additionalProperties !== false)
      yield `${here} 'additionalProperties' is required to be supplied and to be false`;
    if (String(names.toSorted()) !== String(schema.required?.toSorted() ?? []))
      yield `${here} 'required' is required to be supplied and to be an array including every key in properties`;
    if (++depth > LIMITS.depth) yield 'too many levels of nesting';
    if ((count.properties += names.length) > LIMITS.properties) yield 'too many properties';
  }
  for (const key of ['properties', '$defs', 'anyOf'] as const)
    for (const [name, child] of Object.entries(schema[key] ?? {}))
      yield* faultsOf(child, [...path, key, name], depth, count);
  if (schema.items) yield* faultsOf(schema.items, [...path, 'items'], depth, count);
}

function validatorOf({ name, parameters }: SeenTool) {
  const text = JSON.stringify(parameters);
  let validator = validators.get(text);
  if (validator) return validator;
  try {
    if (parameters.type !== 'object' || parameters.anyOf)
      throw new Error(`schema must be a JSON Schema of 'type: "object"'`);
    const [fault] = faultsOf(parameters, [], 0, { properties: 0, values: 0 });
    if (fault) throw new Error(fault);
    validator = ajv.compile({ ...parameters, $schema: undefined });
  } catch (error) {
    const message = `Invalid schema for function '${name}': ${(error as Error).message}.`;
    throw new Violation(message, 'tools', 'invalid_function_parameters');
  }
  validators.set(text, validator);
  return validator;
}

export function checkTools(tools: SeenTool[]) {
  if (new Set(tools.map(({ name }) => name)).size < tools.length)
    throw new Violation('Two functions have one name.', 'tools');
  tools.forEach(validatorOf);
}

function withNulls(schema: Schema, value: unknown): unknown {
  const branches = schema.anyOf ?? [schema];
  if (Array.isArray(value)) {
    const items = branches.find((branch) => branch.items)?.items;
    return items ? value.map((item) => withNulls(items, item)) : value;
  }
  const [only, another] = branches.filter((branch) => branch.properties);
  if (typeof value !== 'object' || !value || !only?.properties || another) return value ?? null;
  const filled: Record<string, unknown> = { ...value };
  for (const [name, child] of Object.entries(only.properties)) filled[name] = withNulls(child, filled[name]);
  return filled;
}

/** Arguments as strict mode would have a model write them, and why it could not have, if so. */
export function strictArguments(tool: SeenTool, given: object) {
  const value = withNulls(tool.parameters, given);
  const validator = validatorOf(tool);
  return {
    text: JSON.stringify(value),
    misfit: validator(value) ? undefined : ajv.errorsText(validator.errors, { dataVar: tool.name }),
  };
}
