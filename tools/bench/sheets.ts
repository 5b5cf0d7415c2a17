import type { SheetFormat } from '#contracts';
import { loadSheets } from '#importers';
import { ADMIN_TOKEN, startEmbedded } from '../../tests/support/farm.ts';
import { Sandbox } from '../../tests/support/sandbox.ts';
import { time } from './time-work.ts';

const ROWS = 10_000;

/** A case in every row, with a precondition, four steps, two results and a column of the team's own. */
export async function sheetOf(format: SheetFormat, edition: string, rows: number = ROWS): Promise<Blob> {
  const cases = Array.from({ length: rows }, (_, at) => ({
    number: `TC-${at}`,
    folder: `Shop/Module ${at % 40}`,
    case: {
      name: `Buy product ${at} with a saved card`,
      priority: `P${at % 3}`,
      fields: { Owner: `Tester ${at % 7}` },
      steps: [
        { check: 'The user is signed in', precondition: true },
        { do: `Search for product ${at}` },
        { check: `Product ${at} is the first result` },
        { do: 'Open it, and add it to the cart' },
        { do: 'Open the cart' },
        { do: `Pay with the ${edition} card` },
        { check: '订单已提交，并显示订单号' },
      ],
    },
  }));
  return new Blob([Buffer.from((await loadSheets()).writeSheet(cases, { format }))]);
}

/** A 10,000-row sheet into an embedded farm, and how long other callers wait meanwhile. */
export async function benchSheets(): Promise<void> {
  const sandbox = new Sandbox();
  try {
    const farm = await startEmbedded(sandbox, ['--no-adb']);
    console.log(`${ROWS} rows, through REST into the embedded database\n`);
    console.log('| Format | Work | Time | Longest wait of another caller |\n| --- | --- | --- | --- |');
    for (const format of ['xlsx', 'csv'] as const) {
      await farm.client.createProject(format, { pools: ['*'] });
      const { sheets } = farm.as(ADMIN_TOKEN, format);
      const [first, edited] = [await sheetOf(format, 'first'), await sheetOf(format, 'second')];
      for (const [change, file] of [
        ['created', first],
        ['unchanged', first],
        ['updated', edited],
      ] as const) {
        await time(farm, `${format} | All ${change}`, async () => {
          const { counts } = await sheets.import(file);
          if (counts[change] !== ROWS) throw new Error(`Not all were ${change}: ${JSON.stringify(counts)}`);
        });
      }
      await time(farm, `${format} | Export`, () => sheets.export({ format }));
    }
  } finally {
    await sandbox.close();
  }
}
