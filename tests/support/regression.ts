// A team's nightly regression, through the CLI and the API only: import, schedule, run, export.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Batch, type BatchItem, REPORT_FORMATS, type Totals } from '#contracts';
import { type LatencyName, Phone } from '#simulator';
import { type ChatServices, signedBy, startChatServices } from './chat-services.ts';
import { startEmbedded, type TestFarm } from './farm.ts';
import { POOL } from './library-desk.ts';
import { startModelServer } from './model-server/index.ts';
import { attach } from './phones.ts';
import { patientModel, READER, readerApp, type SheetCase, workbookOf } from './regression-cases.ts';
import { COUNTS, type Reading, readingOf, readReport } from './regression-readings.ts';
import type { Sandbox } from './sandbox.ts';
import { dailyAt, LEAP_DAY } from './schedule-desk.ts';
import { until } from './until.ts';

const NIGHTLY = 'nightly';

export interface Rig {
  phones: number;
  /** How long each page of the app takes to load. */
  loadMs: number;
  latency?: LatencyName;
}

/** The totals by who gave them, and how the batch's end was told. */
export interface Account {
  readings: Record<string, Reading>;
  exitCode: number | null;
  webhooks: { signed: boolean; type: string; verdict: string }[];
}

const countsIn = (totals: Totals): Reading => ({ counts: COUNTS.map((key) => totals[key]) });

export class Regression {
  readonly farm: TestFarm;
  readonly #sandbox: Sandbox;
  readonly #receiver: ChatServices;
  #secret = '';

  private constructor(sandbox: Sandbox, farm: TestFarm, receiver: ChatServices) {
    this.farm = farm;
    this.#sandbox = sandbox;
    this.#receiver = receiver;
  }

  /** An embedded farm with its phones, its model and a receiver for its webhook. */
  static async start(sandbox: Sandbox, { phones, loadMs, latency }: Rig): Promise<Regression> {
    const [model, receiver] = await Promise.all([
      startModelServer({ brain: patientModel }),
      startChatServices(),
    ]);
    sandbox.defer(() => (receiver.close(), model.close()));
    const apps = [readerApp(loadMs)];
    await attach(
      sandbox,
      Array.from({ length: phones }, (_, at) => {
        const serial = `phone-${at}`;
        return new Phone({ serial, apps, latency, props: { 'ro.boot.qemu.avd_name': serial } });
      }),
    );
    const farm = await startEmbedded(sandbox);
    await farm.client.model.set({ model: 'literal', base_url: model.url });
    await farm.idle(phones);
    return new Regression(sandbox, farm, receiver);
  }

  /** Gives the import's id. */
  async import(name: string, cases: SheetCase[]): Promise<string> {
    const file = this.#sandbox.write(name, await workbookOf(cases));
    return JSON.parse(await this.#cli(['import', file, '--app', READER, '--json'])).id;
  }

  /** Schedules an import's cases, and gives the id of the batch that the clock then starts. */
  async fire(sheet: string): Promise<string> {
    const { schedules, notifications } = this.farm.client;
    const url = this.#receiver.url('webhook', NIGHTLY);
    this.#secret = (await notifications.create({ name: 'gate', kind: 'webhook', url })).secret!;
    const when = ['--cron', LEAP_DAY.cron, '--time-zone', LEAP_DAY.time_zone];
    await this.#cli(['schedules', 'add', NIGHTLY, ...when, '--sheet', sheet, '--pool', POOL.pool]);
    // On a slow machine the moment may pass before it is set.
    await until('a firing to be set', async () => {
      const due = Math.ceil(Date.now() / 1000) * 1000 + 2000;
      const { next, last } = await schedules.change(NIGHTLY, { cron: dailyAt(due) });
      return last !== null || Date.parse(next[0]!) === due;
    });
    const firing = await until('the firing', async () =>
      (await schedules.firings(NIGHTLY)).firings.find(({ outcome }) => outcome !== 'starting'),
    );
    if (!firing.batch) throw new Error(`The firing was ${firing.outcome}: ${firing.reason}`);
    return firing.batch.id;
  }

  /** Waits as a script would, with `tapfarm batches wait`. */
  async wait(id: string): Promise<{ batch: Batch; exitCode: number | null }> {
    const { code } = await this.#sandbox.run(['batches', 'wait', id]);
    return { batch: await this.farm.client.batches.get(id), exitCode: code };
  }

  async items(id: string): Promise<BatchItem[]> {
    const all: BatchItem[] = [];
    for await (const item of this.farm.client.batches.allItems(id)) all.push(item);
    return all;
  }

  /** Exports every report, and collects what each face says of the final batch. */
  async account({ batch, exitCode }: { batch: Batch; exitCode: number | null }): Promise<Account> {
    const items = await this.items(batch.id);
    const readings: Account['readings'] = {
      api: countsIn(batch.totals),
      'api items': readingOf(items.map(({ case_number: number, result }) => [String(number), result])),
    };
    for (const format of REPORT_FORMATS) {
      const made = await this.#cli(['report', '--batch', batch.id, '--format', format, '--json']);
      const bytes = readFileSync(resolve(this.#sandbox.home, JSON.parse(made).path));
      Object.assign(readings, await readReport(format, bytes));
    }
    const { body } = await until('the webhook', () => this.#receiver.got(NIGHTLY)[0]);
    readings.webhook = countsIn(body.data.batch.totals);
    const webhooks = this.#receiver.got(NIGHTLY).map((got) => ({
      signed: signedBy(this.#secret, got),
      type: got.body.type,
      verdict: got.body.data.batch.verdict,
    }));
    return { readings, exitCode, webhooks };
  }

  async #cli(args: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.#sandbox.run(args);
    if (code !== 0) throw new Error(`tapfarm ${args.join(' ')} exited ${code}:\n${stdout}${stderr}`);
    return stdout;
  }
}

/** Where an account departs from what these cases, of which some fail, must give. */
export function disagreements(cases: SheetCase[], { readings, exitCode, webhooks }: Account): string[] {
  const known = readingOf(cases.map(({ number, result }) => [number, result]));
  const unless = (what: string, said: unknown, wanted: unknown): string[] =>
    isDeepStrictEqual(said, wanted)
      ? []
      : [`${what}: ${JSON.stringify(said)}, not ${JSON.stringify(wanted)}`];
  return [
    ...Object.entries(readings).flatMap(([face, { counts, results }]) => [
      ...unless(face, counts, known.counts),
      ...(results ? cases : []).flatMap(({ number, result }) =>
        unless(`${face}, ${number}`, results?.[number], result),
      ),
    ]),
    ...unless('exit code', exitCode, 1),
    ...unless('webhooks', webhooks, [{ signed: true, type: 'batch.finished', verdict: 'failed' }]),
  ];
}
