import { expect } from '@jest/globals';
import { describeRate } from '#contracts';
import { Past } from '../../tools/bench/history-seed.ts';
import { historyFarm } from '../history/farm.ts';
import { PAY, POOL, worded } from '../support/library-desk.ts';
import { until } from '../support/until.ts';
import { inBrowser, numbers, says } from './controls.ts';
import { MARKUP, visitor } from './visitor.ts';

const desk = historyFarm();

inBrowser(
  'a month of history shows as the API has it, leads to its tasks, and is trimmed after a preview',
  async () => {
    const { client, run, pool, id, farm, sandbox } = await desk();
    await new Past(pool, id).write(client, 30, 0.03);
    const saved = await client.saveCase({ number: 'A', case: worded(PAY) });
    for (let round = 0; round < 2; round++) await run({ saved_case: 'A' });
    await client.submit({ case: { name: MARKUP, steps: [{ sleep: 300_000 }] }, device: POOL });

    const { page, faults } = await visitor(
      sandbox,
      farm,
      (await client.createToken({ name: 'Ada', role: 'admin' })).token,
    );
    const zone = {
      time_zone: await page.evaluate<string>('Intl.DateTimeFormat().resolvedOptions().timeZone'),
    };
    const { total, periods } = await client.history.trend(zone);
    const found: string[] = [];
    const look = async (name: string) =>
      found.push(...(await faults(name)).map((fault) => `${name}: ${fault}`));
    const region = (name: string) => page.getByRole('region', { name, exact: true });
    const figure = (name: string) => region(name).getByRole('link').first().innerText();
    await page.goto('/');
    await page.getByRole('button', { name: 'Do not show this again' }).click();
    await region('Running now').getByText(MARKUP).waitFor();
    expect(total.saved_calls).toBeGreaterThan(0);
    expect(await Promise.all(['Pass rate', 'Results', 'Calls saved by replay'].map(figure))).toEqual([
      describeRate(total.pass_rate!),
      total.results.toLocaleString('en'),
      `≈ ${total.saved_calls}`,
    ]);
    expect(parseFloat(await figure('Model cost'))).toBeCloseTo(total.cost!, 1);
    expect(parseFloat(await figure('Device time'))).toBeCloseTo(total.device_ms / 3_600_000, 0);
    expect(parseFloat(await figure('Mean duration'))).toBeCloseTo(total.mean_duration_ms! / 1000, 0);

    const [[cause], [flaky]] = [
      (await client.history.causes(zone)).causes,
      (await client.history.flaky(zone)).cases,
    ];
    const commonest = region('Commonest causes').getByRole('listitem').first();
    await says(commonest, `${cause!.count} times`);
    expect(await commonest.getByRole('link').first().getAttribute('href')).toContain(`cause=${cause!.key}`);
    await says(region('Flaky cases').getByRole('row').nth(1), `${flaky!.flakes} of ${flaky!.runs}`);
    await region('Results').locator('.recharts-bar-rectangle path').first().waitFor();
    await look('overview');

    const bar = region('Results').locator('.recharts-bar-rectangle path').first();
    await bar.hover();
    await region('Results').getByText('passed', { exact: true }).waitFor();
    await bar.click();
    await page.waitForURL(`**/tasks/?since=${periods[0]!.start}&until=${periods[0]!.start}`);
    await page.goBack();
    await bar.waitFor();
    await page.getByText('Table', { exact: true }).click();
    const rows = page.getByRole('table', { name: 'By day' }).locator('tbody tr');
    // One change at a time, since the router may put an earlier address back while it catches up.
    await numbers(rows, periods.length);
    await page.getByText('7 days').click();
    await numbers(rows, 7);
    await page.waitForURL(/view=table&range=7/);
    await page.reload();
    await rows.first().waitFor();
    expect((await rows.allInnerTexts()).map((row) => row.split('\t').slice(2, 6).map(Number))).toEqual(
      periods
        .slice(-7)
        .reverse()
        .map(({ passed, failed, inconclusive, blocked }) => [passed, failed, inconclusive, blocked]),
    );
    await look('overview-table');

    await page.goto('/case/?id=A&tab=runs');
    await page.getByRole('link', { name: 'Its pass rate, time and cost' }).click();
    await page.getByText(`A ${saved.name}`).waitFor();
    expect(await figure('Results')).toBe('2');
    await look('overview-case');
    await page.getByRole('button', { name: 'Show every case' }).click();
    await until('every case', async () => Number(await figure('Results')) > 2);
    const device = (await client.tasks({ case: 'A' })).tasks[0]!.attempts[0]!.device.id;
    const own = (await client.history.trend({ ...zone, device })).total.results;
    expect(own).toBeLessThan(total.results);
    await page.goto(`/device/?id=${device}`);
    await page.getByRole('link', { name: 'Its history' }).click();
    expect(await figure('Results')).toBe(String(own));
    await region('Results').getByRole('link').first().click();
    await page.waitForURL((url) => url.pathname === '/tasks/' && url.searchParams.get('device') === device);

    await page.goto('/?range=dates&since=2001-01-01&until=2001-02-01');
    await page.getByText('No task in this range').waitFor();
    await page.getByRole('search').getByRole('searchbox').fill('退款');
    await page.keyboard.press('Enter');
    await page.waitForURL(`**/tasks/?text=${encodeURIComponent('退款')}`);

    await page.goto('/settings/retention/');
    await page.getByLabel('Keep for, in days').fill('28');
    await page.getByRole('button', { name: 'Preview and save' }).click();
    const due = await client.history.previewRetention({ max_age_days: 28 });
    const preview = page.getByRole('dialog', { name: 'This would be deleted' });
    expect(await preview.getByRole('definition').first().innerText()).toBe(String(due.tasks));
    expect((await client.history.retention()).limits).toBeNull();
    await look('retention-preview');
    await preview.getByRole('button', { name: 'Set the limits' }).click();
    await page.getByRole('button', { name: 'Apply now' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Apply now' }).click();
    await region('The last run').waitFor();
    await page.getByText('limits are set').waitFor();
    expect((await client.history.previewRetention()).tasks).toBeLessThan(due.tasks);
    await look('retention');
    await page.getByRole('button', { name: 'Keep everything' }).click();
    await page.getByText('everything is kept').waitFor();

    await page.goto('/?range=90');
    await page.getByRole('button', { name: '中文' }).click();
    await region('通过率').locator('svg').first().waitFor();
    await look('overview-chinese');
    expect(found).toEqual([]);
  },
  400_000,
);
