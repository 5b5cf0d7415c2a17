import { hash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { afterEach, expect, test } from '@jest/globals';
import { bench, closeBenches } from '../../../test/bench.ts';

afterEach(closeBenches);

const bytes = (data: Buffer) => Readable.from([data], { objectMode: false });

test.each([
  ["stat -c '%s|%F|%n' /sdcard/a", '4|regular file|/sdcard/a\n', 0],
  [
    'touch /sdcard/e; stat -c%F /sdcard/e /sdcard /sdcard/',
    'regular empty file\nsymbolic link\ndirectory\n',
    0,
  ],
  ['stat -Lc %F /sdcard; stat -c %Y /sdcard/a | wc -c', 'directory\n11\n', 0],
  ['stat -c %s /sdcard/b', "stat: '/sdcard/b': No such file or directory\n", 1],
  ['head -c 2 /sdcard/a; head -c9 /sdcard/a', 'onone\n', 0],
  ['echo two > /sdcard/b; mv -n /sdcard/b /sdcard/a && cat /sdcard/a /sdcard/b', 'one\ntwo\n', 0],
  ['echo two > /sdcard/b; mv -f /sdcard/b /sdcard/a; cat /sdcard/a; test -e /sdcard/b', 'two\n', 1],
  ['mkdir -p /sdcard/d/e; mv /sdcard/a /sdcard/d/e; mv /sdcard/d /sdcard/f; cat /sdcard/f/e/a', 'one\n', 0],
  ['mv /sdcard/a /system/a', "mv: bad '/sdcard/a': Read-only file system\n", 1],
  ['mkdir -p /sdcard/a/b', "mkdir: '/sdcard/a/b': Not a directory\n", 1],
  ['test -d "$(dirname /sdcard/a)" && test -f /sdcard/a && rm -f /sdcard/a /sdcard/b', '', 0],
  ['cat /data/data/a.b/x', 'cat: /data/data/a.b/x: Permission denied\n', 1],
  ['ls /data/data', 'ls: /data/data: Permission denied\n', 1],
])('runs %s', async (line, out, status) => {
  const { shell } = await bench();
  expect(await shell(`echo one > /sdcard/a; (${line}) 2>&1`)).toMatchObject({ out, status });
});

test('carries 64 MiB in both directions', async () => {
  const { device, shell } = await bench();
  const data = Buffer.alloc(64 << 20, randomBytes(1021));
  const digest = hash('sha256', data);
  await once(await device.push(bytes(data), '/data/local/tmp/big'), 'end');
  expect((await shell('mv /data/local/tmp/big /sdcard; sha256sum -b /sdcard/big')).out).toBe(`${digest}\n`);
  expect(hash('sha256', await buffer(await device.pull('/sdcard/big')))).toBe(digest);
});

test('sync names what failed, and lists a closed folder as empty', async () => {
  const { device } = await bench();
  await expect(buffer(await device.pull('/data/data/a.b/x'))).rejects.toThrow(
    'open failed: Permission denied',
  );
  await expect(buffer(await device.pull('/sdcard/DCIM'))).rejects.toThrow('read failed: Is a directory');
  await expect(once(await device.push(bytes(Buffer.of(1)), '/data/data/a.b/x'), 'end')).rejects.toThrow(
    "couldn't create file: Permission denied",
  );
  expect(await device.readdir('/data')).toEqual([]);
});
