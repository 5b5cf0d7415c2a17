import type { Scope, Value } from './expression.ts';
import type { ScriptedApp } from './schema.ts';

function withPath(owner: Value, [key, ...rest]: string[], value: Value): Value {
  if (key === undefined) return value;
  if (Array.isArray(owner))
    return owner.map((item, i) => (String(i) === key ? withPath(item, rest, value) : item));
  const record = owner !== null && typeof owner === 'object' ? owner : {};
  return { ...record, [key]: withPath(record[key] ?? null, rest, value) };
}

/** An app's variables: those declared as `stored` live on disk, the rest in the process. */
export class Variables {
  readonly #defaults: Map<string, Value>;
  readonly #storedNames: Set<string>;
  readonly #storage: Map<string, Value>;
  readonly #system: Scope;
  readonly #memory = new Map<string, Value>();

  /** `system` answers for the names that the app has not taken. */
  constructor(app: ScriptedApp, storage: Map<string, Value>, system: Scope = () => null) {
    this.#system = system;
    this.#defaults = new Map(Object.entries({ ...app.vars, ...app.stored }));
    this.#storedNames = new Set(Object.keys(app.stored ?? {}));
    this.#storage = storage;
  }

  readonly scope: Scope = (name) => {
    const home = this.#home(name);
    return (home.has(name) ? home : this.#defaults).get(name) ?? this.#system(name);
  };

  /** Values are never changed in place, because phones share the app's defaults. */
  assign(path: string, value: Value): void {
    const [name = '', ...keys] = path.split('.');
    this.#home(name).set(name, withPath(this.scope(name), keys, value));
  }

  all(): Record<string, Value> {
    return Object.fromEntries([...this.#defaults, ...this.#storage, ...this.#memory]);
  }

  #home(name: string): Map<string, Value> {
    return this.#storedNames.has(name) ? this.#storage : this.#memory;
  }
}
