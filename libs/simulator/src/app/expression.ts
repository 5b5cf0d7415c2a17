/** The small expression language that app files use for conditions and `{{ }}` templates. */

export type Value = string | number | boolean | null | Value[] | { [key: string]: Value };
export type Scope = (name: string) => Value;
type Expression = (scope: Scope) => Value;

export function asText(value: Value): string {
  if (value === null) return '';
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

export const asList = (value: Value): Value[] => (Array.isArray(value) ? value : []);

export function withNames(scope: Scope, names: Record<string, Value>): Scope {
  return (name) => (Object.hasOwn(names, name) ? (names[name] ?? null) : scope(name));
}

function member(owner: Value, key: Value): Value {
  if (Array.isArray(owner)) return owner[Number(key)] ?? null;
  if (owner === null || typeof owner !== 'object') return null;
  return Object.hasOwn(owner, asText(key)) ? (owner[asText(key)] ?? null) : null;
}

/** Reads a variable by a dotted path, such as `cart.kettle`. */
export function lookUp(path: string, scope: Scope): Value {
  const [name = '', ...keys] = path.split('.');
  return keys.reduce<Value>(member, scope(name));
}

const plus = (a: Value, b: Value): Value =>
  typeof a === 'string' || typeof b === 'string' ? asText(a) + asText(b) : Number(a) + Number(b);

const OPERATORS = new Map<string, [precedence: number, apply: (a: Value, b: Value) => Value]>([
  ['||', [1, (a, b) => a || b]],
  ['&&', [2, (a, b) => a && b]],
  ['==', [3, (a, b) => asText(a) === asText(b)]],
  ['!=', [3, (a, b) => asText(a) !== asText(b)]],
  ['<', [4, (a, b) => Number(a) < Number(b)]],
  ['<=', [4, (a, b) => Number(a) <= Number(b)]],
  ['>', [4, (a, b) => Number(a) > Number(b)]],
  ['>=', [4, (a, b) => Number(a) >= Number(b)]],
  ['+', [5, plus]],
  ['-', [5, (a, b) => Number(a) - Number(b)]],
  ['*', [6, (a, b) => Number(a) * Number(b)]],
  ['/', [6, (a, b) => Number(a) / Number(b)]],
]);

// The second argument stays unevaluated, so that `sum` and `filter` can run it for each `it`.
const FUNCTIONS = new Map<
  string,
  (first: Value, second: Expression, scope: Scope, third: Expression) => Value
>([
  ['len', (value) => (Array.isArray(value) ? value : asText(value)).length],
  ['money', (value) => Number(value).toFixed(2)],
  [
    'contains',
    (text, part, scope) =>
      asText(text)
        .toLowerCase()
        .includes(asText(part(scope)).toLowerCase()),
  ],
  [
    'move',
    (list, from, scope, to) => {
      const items = [...asList(list)];
      const moved = items.splice(Number(from(scope)), 1);
      return items.toSpliced(Number(to(scope)), 0, ...moved);
    },
  ],
  ['filter', (list, test, scope) => asList(list).filter((it) => test(withNames(scope, { it })))],
  [
    'sum',
    (list, term, scope) =>
      asList(list).reduce<number>((sum, it) => sum + Number(term(withNames(scope, { it }))), 0),
  ],
]);

const CONSTANTS = new Map<string, Value>([
  ['true', true],
  ['false', false],
  ['null', null],
]);

class Parser {
  readonly #source: string;
  readonly #tokens: string[];

  constructor(source: string) {
    this.#source = source;
    this.#tokens = source.match(/\d+(?:\.\d+)?|\w+|'[^']*'|"[^"]*"|[=!<>]=|&&|\|\||\S/g) ?? [];
  }

  parse(): Expression {
    const expression = this.#choice();
    if (this.#tokens.length > 0) this.#fail(this.#tokens[0]);
    return expression;
  }

  #fail(token: string | undefined): never {
    throw new Error(
      `Unexpected ${token === undefined ? 'end' : `"${token}"`} in the expression "${this.#source}"`,
    );
  }

  #accept(token: string): boolean {
    return this.#tokens[0] === token && this.#tokens.shift() === token;
  }

  #closedBy(token: string): Expression {
    const inner = this.#choice();
    return this.#accept(token) ? inner : this.#fail(this.#tokens[0]);
  }

  #choice(): Expression {
    const test = this.#binary(1);
    if (!this.#accept('?')) return test;
    const yes = this.#closedBy(':');
    const no = this.#choice();
    return (scope) => (test(scope) ? yes(scope) : no(scope));
  }

  #binary(lowest: number): Expression {
    let result = this.#operand();
    for (;;) {
      const operator = OPERATORS.get(this.#tokens[0] ?? '');
      if (!operator || operator[0] < lowest) return result;
      this.#tokens.shift();
      const [left, right] = [result, this.#binary(operator[0] + 1)];
      result = (scope) => operator[1](left(scope), right(scope));
    }
  }

  #operand(): Expression {
    const sign = ['!', '-'].find((token) => this.#accept(token));
    if (sign) {
      const operand = this.#operand();
      return (scope) => (sign === '!' ? !operand(scope) : -Number(operand(scope)));
    }
    let result = this.#atom();
    for (;;) {
      const owner = result;
      if (this.#accept('.')) {
        const name = this.#tokens.shift() ?? this.#fail(undefined);
        result = (scope) => member(owner(scope), name);
      } else if (this.#accept('[')) {
        const key = this.#closedBy(']');
        result = (scope) => member(owner(scope), key(scope));
      } else return result;
    }
  }

  #atom(): Expression {
    const token = this.#tokens.shift() ?? this.#fail(undefined);
    if (token === '(') return this.#closedBy(')');
    if (/^\d/.test(token)) return () => Number(token);
    if (/^['"]./s.test(token)) return () => token.slice(1, -1);
    if (!/^\w/.test(token)) this.#fail(token);
    if (CONSTANTS.has(token)) return () => CONSTANTS.get(token) ?? null;
    if (!this.#accept('(')) return (scope) => scope(token);
    const apply = FUNCTIONS.get(token) ?? this.#fail(token);
    const first = this.#choice();
    const optional = (): Expression => (this.#accept(',') ? this.#choice() : () => null);
    const [second, third] = [optional(), optional()];
    if (!this.#accept(')')) this.#fail(this.#tokens[0]);
    return (scope) => apply(first(scope), second, scope, third);
  }
}

const compiled = new Map<string, Expression>();

/** Throws on bad syntax, and on nothing else. */
export function evaluate(source: string, scope: Scope): Value {
  const expression = compiled.get(source) ?? new Parser(source).parse();
  compiled.set(source, expression);
  return expression(scope);
}

export function interpolate(template: string, scope: Scope): string {
  return template.replaceAll(/\{\{(.*?)\}\}/g, (_, source: string) => asText(evaluate(source, scope)));
}

/** Like `interpolate`, but a template that is one `{{ }}` and nothing more keeps its type. */
export function resolve(value: Value, scope: Scope): Value {
  if (typeof value !== 'string') return value;
  const whole = /^\{\{((?:(?!\}\}).)*)\}\}$/.exec(value)?.[1];
  return whole === undefined ? interpolate(value, scope) : evaluate(whole, scope);
}
