import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import type { Phone } from '#simulator';
import { leaseOne, onOne } from './farm-one.ts';
import { SHOP, type TestFarm } from './farm.ts';
import type { Sandbox } from './sandbox.ts';

/** What the wider step language asks of a farm. `phone` is the device "one". */
export function describeSteps(sandbox: Sandbox, phone: Phone, farm: () => TestFarm) {
  describe('steps on a farm', () => {
    test("push a flow's files, and keep what they pull with the task", async () => {
      const photo = randomBytes(3 << 20);
      sandbox.write('flows/照片/cat.bin', photo);
      sandbox.write('flows/parts/fetch.yaml', '- pull: { from: /sdcard/Pictures/cat.bin, to: "${AS}" }');
      sandbox.write('flows/flow.schema.json', (await sandbox.run(['schema'])).stdout);
      sandbox.write('flows/files.yaml', {
        app: SHOP,
        steps: [
          { push: { from: '照片/cat.bin', to: '/sdcard/Pictures/' } },
          { run: 'parts/fetch.yaml', with: { AS: 'back/cat.bin' } },
          { screenshot: 'shop' },
        ],
      });
      const { verdict, tasks } = await sandbox.json(['run', 'flows', '--device', 'one']);
      expect([verdict, tasks.length]).toEqual(['passed', 1]);

      const saving = ['tasks', 'files', tasks[0].task_id, '--out', 'saved'];
      expect((await sandbox.run(saving)).code).toBe(0);
      expect(readFileSync(join(sandbox.home, 'saved/back/cat.bin')).equals(photo)).toBe(true);
      expect(readFileSync(join(sandbox.home, 'saved/shop.png')).toString('latin1', 1, 4)).toBe('PNG');
      expect((await sandbox.run(saving)).stderr).toContain('exists');
    });

    test('refuse a file that was never uploaded, a name that climbs out, and a sub-flow with no steps', async () => {
      const push = [{ push: { from: 'a', to: '/sdcard/a' } }];
      await expect(farm().submit(push, { files: { a: '0'.repeat(64) } })).rejects.toThrow(
        'No such file has been uploaded',
      );
      await expect(farm().submit([{ screenshot: '../a' }])).rejects.toThrow("within the task's folder");
      await expect(farm().submit([{ run: '/etc/passwd' }])).rejects.toThrow(
        'Only a flow file can name another',
      );
    });

    test('pass with more records than steps, and with steps that a block never ran', async () => {
      const task = await farm().submit(
        [
          { repeat: 2, steps: [{ expect: 'Sign in' }] },
          { optional: true, steps: [{ tap: 'None', timeout_ms: 0 }, { key: 'back' }] },
        ],
        { app: SHOP },
      );
      const { verdict, attempts } = await farm().ended(task);
      expect([verdict, attempts[0]?.steps.map(({ place }) => place)]).toEqual([
        'passed',
        ['1', '2.1', '2.1', '3.1', '3.2'],
      ]);
    });

    test("fail at a crash, with its log in the trace, and end at the task's own limit", async () => {
      phone.once('input', () => phone.inject({ kind: 'app-crash', package: SHOP }));
      const crashed = await farm().ended(
        await farm().submit([{ tap: 'Sign in' }, { sleep: 600_000 }], { app: SHOP, ...onOne }),
      );
      expect([crashed.verdict, crashed.attempts[0]?.steps.find(({ log }) => log)?.log]).toEqual([
        'failed',
        expect.stringContaining('FATAL EXCEPTION'),
      ]);

      const slow = await farm().ended(
        await farm().submit([{ sleep: 600_000 }], onOne, { limits: { task_ms: 1000 } }),
      );
      expect([slow.verdict, slow.reason]).toEqual(['blocked', expect.stringContaining('at most 1 s')]);
    });

    test('take a reference from the screen as text, and answer with what changed', async () => {
      const { client } = farm();
      const lease = await leaseOne(client);
      await client.drive(lease.id, { steps: [{ launch: SHOP, start: 'restart' }] });
      const ref = (await client.screen(lease.id)).elements.find(({ text }) => text === 'Sign in')?.ref;
      const tapped = await client.drive(lease.id, { steps: [{ tap: { ref } }, { tap: { id: 'email' } }] });
      const typed = await client.drive(lease.id, { steps: [{ input: 'a@b.c' }], screen: { delta: true } });
      const stale = await client.drive(lease.id, { steps: [{ tap: { ref }, timeout_ms: 0 }] });
      await client.release(lease.id);
      expect(tapped.screen?.text).toContain('Password');
      expect(typed.screen?.text).toContain('a@b.c');
      expect(typed.screen?.text).not.toContain('Password');
      expect(stale.reason).toContain('Read the screen again');
    });
  });
}
