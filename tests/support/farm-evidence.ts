import { once } from 'node:events';
import { request } from 'node:http';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { APK_TYPE, type Case } from '#contracts';
import { Phone } from '#simulator';
import { browserPath, openPage } from './browser.ts';
import { ADMIN_TOKEN, type TestFarm } from './farm.ts';
import { attach } from './phones.ts';
import { block } from './recorded-run.ts';
import { Sandbox } from './sandbox.ts';
import { apkOf, splitsOf, zipOf } from './split-build.ts';
import { until } from './until.ts';
import { app, button, field, text } from './workbench.ts';

const LIGHTS = 'com.example.lights';
const lights = app(
  {
    red: {
      body: [
        block('#ff0000'),
        field('word'),
        button('Go', { log: '<script>went</script> {{word}}', go: 'green' }),
      ],
    },
    green: { body: [block('#00ff00'), text('Gone')] },
  },
  { package: LIGHTS, vars: { word: '' } },
);

/** Builds, logcat and video, as the users of a farm meet them. */
export function farmEvidence(start: (sandbox: Sandbox) => Promise<TestFarm>) {
  const sandbox = new Sandbox();
  const phone = new Phone({ serial: 'one', apps: [lights] });
  let farm: TestFarm;
  const get = (path: string, headers: object = {}, init: RequestInit = {}) =>
    fetch(farm.url + path, { headers: { authorization: `Bearer ${ADMIN_TOKEN}`, ...headers }, ...init });
  const run = (steps: Case['steps'], more: Partial<Case> = {}) =>
    farm.submit(steps, { app: LIGHTS, ...more });

  beforeAll(async () => {
    await attach(sandbox, [phone]);
    farm = await start(sandbox);
    await farm.client.createProject('others', { pools: ['*'] });
    await farm.idle(1);
  });
  afterAll(() => sandbox.close());

  const set = splitsOf(['config.arm64_v8a', 'config.x86', 'config.en']);
  const files = Object.entries(set).map(([name, content]) => sandbox.write(`分包/${name}`, content));
  const flow = sandbox.write('count.yaml', '- expect: Add');

  test('a build is uploaded once, and found under each branch and commit', async () => {
    const upload = (paths: string[], branch: string, commit: string) =>
      sandbox.json(['builds', 'upload', ...paths, '--branch', branch, '--commit', commit]);
    const first = await upload(files, 'main', 'aaa111');
    expect(first).toMatchObject({
      code: 0,
      uploaded: true,
      version_code: 5,
      splits: ['config.arm64_v8a', 'config.en', 'config.x86'],
    });
    expect(await upload([sandbox.write('app.xapk', zipOf(set))], 'fix/login', 'bbb222')).toMatchObject({
      id: first.id,
      uploaded: false,
    });
    const newer = await upload([sandbox.write('six.apk', apkOf({ versionCode: 6 }))], 'main', 'ccc333');
    // An old commit that is built again does not become the newest.
    await upload(files, 'main', 'aaa111');

    const found = async (filter: object) =>
      (await farm.client.builds.list(filter)).builds.map(({ id, commit }) => [id, commit]);
    expect(await found({ branch: 'main' })).toEqual([
      [newer.id, 'ccc333'],
      [first.id, 'aaa111'],
    ]);
    expect(await found({ commit: 'bbb' })).toEqual([[first.id, 'bbb222']]);
    expect(await found({ app: 'com.example.other' })).toEqual([]);
    expect((await sandbox.run(['builds', '--branch', 'fix/login'])).stdout).toMatch(
      /5\.0 \(5\) +fix\/login +bbb222 +3/,
    );

    const others = farm.as(ADMIN_TOKEN, 'others');
    expect([await others.builds.reuse(first.sha256), (await others.builds.list()).builds]).toEqual([
      undefined,
      [],
    ]);
  });

  test('refuses what is no build', async () => {
    const aab = zipOf({ 'BundleConfig.pb': Buffer.of(1) });
    const answer = await get(
      '/api/v1/builds',
      { 'content-type': APK_TYPE },
      { method: 'POST', body: new Uint8Array(aab) },
    );
    expect([answer.status, await answer.text()]).toEqual([
      400,
      expect.stringContaining('bundletool build-apks'),
    ]);
    expect(await sandbox.run(['builds', 'upload', flow])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('not an APK'),
    });
  });

  test('refuses an oversized build before it has been sent', async () => {
    const headers = {
      authorization: `Bearer ${ADMIN_TOKEN}`,
      'content-type': APK_TYPE,
      'content-length': 3e9,
    };
    const sending = request(`${farm.url}/api/v1/builds`, { method: 'POST', headers }).on('error', () => {});
    sending.write('PK');
    const [{ statusCode }] = await once(sending, 'response');
    sending.destroy();
    expect(statusCode).toBe(413);
  });

  test('run installs splits, and a downgrade needs the leave of a farm admin', async () => {
    const runWith = (...apks: string[]) =>
      sandbox.json([
        'run',
        flow,
        '--pool',
        'simulated',
        '--branch',
        'pr',
        '--commit',
        'ddd444',
        '--apk',
        ...apks,
      ]);
    const lastInstall = async () =>
      (await farm.ended((await farm.client.tasks()).tasks[0]!)).attempts[0]!.install;
    expect((await runWith(...files)).code).toBe(0);
    expect(await lastInstall()).toEqual({
      state: 'installed',
      apks: ['base', 'config.arm64_v8a', 'config.en'],
    });
    expect((await farm.client.builds.list({ branch: 'pr' })).builds).toMatchObject([{ commit: 'ddd444' }]);

    const older = sandbox.write('four.apk', apkOf({ versionCode: 4 }));
    expect(await runWith(older)).toMatchObject({
      code: 3,
      tasks: [{ reason: expect.stringContaining('tapfarm pools set simulated --allow-uninstall') }],
    });
    const { token } = await farm.client.createToken({ name: 'lead', role: 'admin' });
    await expect(farm.as(token).builds.setPool('simulated', { allow_uninstall: true })).rejects.toMatchObject(
      { status: 403 },
    );
    expect((await sandbox.run(['pools', 'set', 'simulated', '--allow-uninstall'])).code).toBe(0);
    expect((await sandbox.json(['pools'])).pools).toEqual([
      { name: 'simulated', devices: 1, allow_uninstall: true },
    ]);

    expect((await runWith(older)).code).toBe(0);
    expect(await lastInstall()).toMatchObject({
      state: 'installed',
      uninstalled: expect.stringContaining('VERSION_DOWNGRADE'),
    });
    const { number, batch, build_id: id } = (await farm.client.tasks()).tasks[0]!;
    const { stdout } = await sandbox.run(['tasks', 'show', String(number)]);
    expect(stdout).toContain("erased the app's data");
    // The same bytes may be given again, for another commit.
    await sandbox.run(['builds', 'upload', older, '--branch', 'pr', '--commit', 'eee555']);
    const ofBatch = (await sandbox.run(['batches', 'show', String(batch!.number)])).stdout;
    for (const shown of [stdout, ofBatch])
      expect(shown).toContain(`Build ${id}: com.example.app 4.0 (4), on pr at ddd444\n`);
  });

  test("a failed attempt's logcat is masked text, for its own project alone", async () => {
    await farm.client.setSecret('WORD', 'open-sesame');
    const { number, verdict, attempts } = await farm.ended(
      await run([
        { tap: { id: 'word' }, input: '${secrets.WORD}' },
        { tap: 'Go', sleep: 1000 },
        { sleep: 500 },
        { expect: 'Never', timeout_ms: 100 },
      ]),
    );
    const attempt = attempts[0]!;
    expect([verdict, attempt.video_url, attempt.video_note, attempt.cuts]).toEqual([
      'failed',
      null,
      null,
      [],
    ]);
    const answer = await get(attempt.logcat_url!);
    expect(answer.headers.get('content-type')).toBe('text/plain; charset=utf-8');
    expect(await answer.text()).toMatch(/Start proc[^]*<script>went<\/script> \[secret WORD\]/);
    expect((await sandbox.run(['tasks', 'log', String(number), '--step', '3'])).stdout).toMatch(
      /^.*went.*\n$/,
    );
    expect((await get(`${attempt.logcat_url}?step=99`)).status).toBe(404);
    expect((await get(attempt.logcat_url!, { 'x-tapfarm-project': 'others' })).status).toBe(404);
  });

  test('a cancelled attempt keeps its logcat and video', async () => {
    const task = await run([{ tap: 'Go' }, { expect: 'Gone', sleep: 1000 }, { sleep: 600_000 }], {
      video: true,
    });
    await until('the steps', async () => (await farm.client.trace(task.id)).attempts[0]?.steps.length === 3);
    await farm.client.cancel(task.id);
    const { status, attempts } = await farm.ended(task);
    expect([status, await farm.client.recordings.logcat(attempts[0]!.id)]).toEqual([
      'cancelled',
      expect.stringContaining('went'),
    ]);
    expect((await farm.client.recordings.video(attempts[0]!.id)).size).toBeGreaterThan(1000);
  });

  (browserPath ? test : test.skip)(
    'a video and its clips play in a browser, which can seek in them',
    async () => {
      const steps = [
        { sleep: 1500 },
        { tap: 'Go' },
        { expect: 'Gone', sleep: 1000 },
        { sleep: 1000 },
        { orientation: 'landscape', sleep: 1000 },
      ] satisfies Case['steps'];
      const { attempts } = await farm.ended(
        await farm.submit([{ launch: LIGHTS }, ...steps], {}, { video: { max_long_edge: 600 } }),
      );
      const { video_url: url, cuts } = attempts[0]!;
      const whole = await (await get(url!)).bytes();
      const part = await get(url!, { range: 'bytes=100-199' });
      expect([part.status, part.headers.get('content-range'), await part.bytes()]).toEqual([
        206,
        `bytes 100-199/${whole.length}`,
        whole.slice(100, 200),
      ]);
      expect(await (await get(url!, { range: 'bytes=-5' })).bytes()).toEqual(whole.slice(-5));
      expect((await get(url!, { range: `bytes=${whole.length}-` })).status).toBe(416);

      const { page, errors } = await openPage(sandbox);
      await page.setExtraHTTPHeaders({ authorization: `Bearer ${ADMIN_TOKEN}` });
      await page.goto(`${farm.url}/healthz`);
      const look = (source: string, ms: number) =>
        page.evaluate(`(async () => {
        const video = Object.assign(document.createElement('video'), { src: '${source}', muted: true });
        const event = (name) => new Promise((resolve, reject) => { video['on' + name] = resolve; video.onerror = () => reject(new Error(video.error.message)); });
        await event('loadeddata');
        video.currentTime = ${ms / 1000};
        await event('seeked');
        const canvas = new OffscreenCanvas(1, 1).getContext('2d');
        canvas.drawImage(video, video.videoWidth / 5, video.videoHeight / 4, 1, 1, 0, 0, 1, 1);
        const [red, green] = canvas.getImageData(0, 0, 1, 1).data;
        const seen = { colour: red > green ? 'red' : 'green', height: video.videoHeight, ms: Math.round(video.duration * 1000) };
        video.playbackRate = 8;
        await Promise.all([video.play(), event('ended')]);
        return { ...seen, lastWidth: video.videoWidth };
      })()`);
      const [waiting, resting] = [cuts[1]!, cuts[4]!];
      expect(await look(url!, waiting.end_ms - 200)).toEqual({
        colour: 'red',
        height: 600,
        ms: cuts.at(-1)!.end_ms,
        lastWidth: 600,
      });
      expect(await look(url!, resting.start_ms + 200)).toMatchObject({ colour: 'green' });
      expect(await look(resting.clip_url, 100)).toEqual({
        colour: 'green',
        height: 600,
        ms: resting.end_ms - resting.start_ms,
        lastWidth: 270,
      });
      expect(errors).toEqual([]);
    },
  );
}
