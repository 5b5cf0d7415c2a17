import { expect, test } from '@jest/globals';
import { openBuild } from './build.ts';

test('a build that is refused leaves nothing for the end of a long process', async () => {
  const before = process.listenerCount('exit');
  await expect(openBuild([import.meta.filename], {})).rejects.toThrow('not an APK');
  expect(process.listenerCount('exit')).toBe(before);
});
