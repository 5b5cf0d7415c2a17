import { describe, expect, test } from '@jest/globals';
import pLimit from 'p-limit';
import { Case } from '#contracts';
import { type App, parseApp, type PhoneOptions, RELEASES, type ScriptedApp } from '#simulator';
import { workbench } from '../../../tests/support/workbench.ts';
import { JOURNEYS } from './journeys.ts';

const PHONES_AT_ONCE = 6;
const journeyOf = (name: string) => JOURNEYS.find((journey) => journey.name === name)!;

async function run(source: Case, app: App, size: Partial<PhoneOptions> = {}) {
  const bench = await workbench({ apps: [app], ...size });
  return bench.run(source.steps, source).finally(() => bench.close());
}

/** What `check` says of each item that it finds fault with. */
async function faultsOf<Item>(items: readonly Item[], check: (item: Item) => Promise<string | false>) {
  return (await pLimit(PHONES_AT_ONCE).map(items, check)).filter(Boolean);
}

describe('the journeys', () => {
  test('are valid cases', () => {
    const cases = JOURNEYS.flatMap((journey) => [journey.case, journey.words ?? []].flat());
    expect(cases.flatMap((source) => Case.safeParse(source).error?.issues ?? [])).toEqual([]);
  });

  test.each([
    { width: 1080, height: 2400 },
    { width: 720, height: 1280, density: 320 },
  ])('pass on their base apps at $width × $height', async (size) => {
    const faults = await faultsOf(JOURNEYS, async (journey) => {
      const { verdict, reason } = await run(journey.case, journey.app, size);
      return verdict !== 'passed' && `${journey.name}: ${reason}`;
    });
    expect(faults).toEqual([]);
  });
});

describe('the releases', () => {
  test("are valid, and differ from their journey's app and from each other", () => {
    const content = (app: App) =>
      JSON.stringify([(app as ScriptedApp).screens, (app as ScriptedApp).dialogs]);
    const seen = new Set(JOURNEYS.map(({ app }) => content(app)));
    for (const { name, base, journey, app } of RELEASES) {
      expect(name).toMatch(/^[a-z]+(-[a-z]+)+$/);
      expect([parseApp(app).package, journeyOf(journey).app.package]).toEqual([base, base]);
      expect(seen.has(content(app)) && name).toBe(false);
      seen.add(content(app));
    }
    expect(new Set(RELEASES.map(({ name }) => name)).size).toBe(RELEASES.length);
  });

  test('have the same make-up in both sets', () => {
    const makeUp = (wanted: string) =>
      RELEASES.filter(({ set }) => set === wanted).map(({ base, family }) => `${base} ${family}`);
    expect(makeUp('held-out').toSorted()).toEqual(makeUp('tuning').toSorted());
  });

  test('fail their journey, if they have a bug or change what it asserts', async () => {
    const broken = RELEASES.filter(({ kind }) => kind !== 'redesign');
    const faults = await faultsOf(broken, async ({ name, journey, app }) => {
      const source = journeyOf(journey).case;
      const steps = source.steps.map((step) => (step.launch ? step : { ...step, timeout_ms: 1500 }));
      const { verdict } = await run({ ...source, steps }, app);
      return verdict !== 'failed' && `${name}: ${verdict}`;
    });
    expect(faults).toEqual([]);
  });
});
