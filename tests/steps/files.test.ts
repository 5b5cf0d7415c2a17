import { createHash, randomBytes } from 'node:crypto';
import { describe, expect, test } from '@jest/globals';
import sharp from 'sharp';
import { button, field, launch, onPhone, page, text } from '../support/workbench.ts';

const notes = page([text('Notes'), field('token'), button('Go')], {
  vars: { token: '' },
  content: {
    'content://com.example.app/draft': 'Grüße',
    'content://com.example.app/vault': { text: 'x', exported: false },
  },
});
const sha256 = (content: Uint8Array) => createHash('sha256').update(content).digest('hex');

describe('files', () => {
  test(
    'are written, listed and read under a name that a shell would misread',
    onPhone(notes, async ({ run }) => {
      const name = `it's "$(reboot)"; 笔记 *.txt`;
      const path = `/sdcard/Download/new folder/${name}`;
      const { reason, records } = await run([
        { write_file: { to: path, text: '你好\nworld' } },
        { list_files: '/sdcard/Download/new folder' },
        { read_file: { from: path, into: 'T' } },
        { expect_equal: ['${T}', '你好\nworld'] },
      ]);
      expect([reason, records[1]?.output]).toEqual(['4 steps done', `${name}\t12`]);
    }),
  );

  test(
    'go to the device and come back whole, up to 64 MiB',
    onPhone(notes, async ({ run, files }) => {
      const content = randomBytes(64 << 20);
      files.set('big.bin', content);
      const { records } = await run([
        { push: { from: 'big.bin', to: '/sdcard/' } },
        { pull: { from: '/sdcard/big.bin', to: 'back/big.bin' } },
      ]);
      expect(records[1]?.files).toEqual([{ name: 'back/big.bin', size: 64 << 20, sha256: sha256(content) }]);
      expect(sha256(files.get('back/big.bin')!)).toBe(sha256(content));
    }),
  );

  test(
    'are not overwritten unless asked, on either side',
    onPhone(notes, async ({ run }) => {
      const write = (words: string) => ({ write_file: { to: '/sdcard/a.txt', text: words } });
      const pull = { pull: { from: '/sdcard/a.txt', to: 'a.txt' } };
      expect((await run([write('one'), write('one'), write('two')])).receipts).toEqual([
        'done',
        'done',
        'failed',
      ]);
      expect((await run([pull, pull])).reason).toContain('already has a.txt');
      const { records } = await run([
        { ...write('two'), overwrite: true },
        { ...pull, overwrite: true },
        { list_files: '/sdcard' },
      ]);
      expect(records[1]?.files?.[0]?.sha256).toBe(sha256(Buffer.from('two')));
      expect(records[2]?.output).not.toContain('.tapfarm');
    }),
  );

  test(
    'come from a content provider, as far as it allows',
    onPhone(notes, async ({ run }) => {
      const { records, verdict } = await run([
        { read_file: { from: 'content://com.example.app/draft' } },
        { read_file: { from: 'content://com.example.app/vault' } },
      ]);
      expect([records[0]?.output, verdict]).toEqual(['Grüße', 'blocked']);
    }),
  );

  test.each([
    [{ read_file: { from: '/sdcard/none' }, timeout_ms: 0 }, 'failed', 'does not exist'],
    [{ list_files: '/data/data' }, 'blocked', 'Permission denied'],
    [{ write_file: { to: '/system/a', text: 'x' } }, 'blocked', 'cannot be written'],
    [{ read_file: { from: '/sdcard/big' } }, 'blocked', 'larger than 64 KiB'],
    [{ read_file: { from: '/sdcard/binary' } }, 'failed', 'not UTF-8'],
    [{ pull: { from: '/sdcard/big', to: '${UP}/a' } }, 'blocked', "within the task's folder"],
  ])('are refused with the cause: %j', (step, expected, cause) =>
    onPhone(notes, async ({ run, files }) => {
      files.set('big', Buffer.alloc(65_537, 'a')).set('binary', Buffer.from([0xff, 0xfe]));
      const pushes = ['big', 'binary'].map((from) => ({ push: { from, to: '/sdcard/' } }));
      const { verdict, reason } = await run([...pushes, step], {}, { variables: { UP: '..' }, secrets: {} });
      expect([verdict, reason, files.size]).toEqual([expected, expect.stringContaining(cause), 2]);
    })(),
  );

  test(
    'never keep a secret',
    onPhone(notes, async ({ run, files }) => {
      const values = { variables: {}, secrets: { KEY: 'hunter2hunter2' } };
      const written = await run(
        [
          { write_file: { to: '/sdcard/k', text: 'k=${secrets.KEY}' } },
          { read_file: { from: '/sdcard/k' } },
          { pull: { from: '/sdcard/k', to: 'k' } },
        ],
        {},
        values,
      );
      const shown = await run(
        [launch, { tap: { id: 'token' }, input: '${secrets.KEY}' }, { screenshot: 'page' }],
        {},
        values,
      );
      expect([written.verdict, shown.verdict, files.size]).toEqual(['blocked', 'blocked', 0]);
      expect(JSON.stringify([written, shown])).not.toContain('hunter2');
    }),
  );
});

describe('a screenshot', () => {
  test(
    "is a PNG of the display's own size, and on a foldable, of the display that is lit",
    onPhone(notes, async ({ run, files, phone }) => {
      phone.inject({ kind: 'black-screencap' });
      await run([launch, { screenshot: 'shots/notes' }]);
      const image = sharp(files.get('shots/notes.png'));
      expect(await image.metadata()).toMatchObject({ format: 'png', width: 1080, height: 2400 });
      expect((await image.stats()).channels[0]?.mean).toBeGreaterThan(100);
    }),
  );

  test(
    'is never kept blank',
    onPhone(
      page([button('Pay', { go: 'bank' })], {}, { bank: { secure: true, body: [text('PIN')] } }),
      async ({ run, files }) => {
        const { reason } = await run([launch, { tap: 'Pay' }, { screenshot: 'bank' }]);
        expect([reason, files.size]).toEqual([expect.stringContaining('all black'), 0]);
      },
    ),
  );
});
