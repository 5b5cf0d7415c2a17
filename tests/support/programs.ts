import which from 'which';

/** A program on the PATH. Under TAPFARM_TEST_ALL=1, a missing one fails the tests rather than skips them. */
export function findProgram(...names: string[]) {
  const path = names.map((name) => which.sync(name, { nothrow: true })).find(Boolean) ?? undefined;
  if (!path && process.env.TAPFARM_TEST_ALL === '1')
    throw new Error(`The tests need ${names[0]} on the PATH.`);
  return path;
}
