// An empty field is left out of a request, so that the farm's default holds.

/** Without the keys that are not set, and nothing if none is. */
export function compact<Value extends object>(value: Value): Value | undefined {
  const given = Object.entries(value).filter(([, each]) => each !== undefined);
  return given.length > 0 ? (Object.fromEntries(given) as Value) : undefined;
}
