import type { FarmClient } from '#client';
import type { Case, Patch, Step, TaskRequest } from '#contracts';
import { buildApk } from '#simulator';
import { ADMIN_TOKEN, type TestFarm } from './farm.ts';
import { leaseOnceFree } from './lease.ts';
import { until } from './until.ts';
import { APP, app, button, launch, text } from './workbench.ts';

export const PAY = 'tap "Pay"; expect "Paid in full"';
export const HELP = 'tap "Help"; expect "Questions and answers"';
export const DETOUR = `tap "Help"; tap "Back"; ${PAY}`;
export const POOL = { pool: 'simulated' };

interface Release {
  pay?: string | null;
  receipt?: string;
  popUp?: boolean;
  smallPrint?: boolean;
}

/** A release of an app whose basket leads to a receipt. */
export function basket({
  pay = 'Pay',
  receipt = 'Paid in full',
  popUp = false,
  smallPrint = false,
}: Release = {}) {
  const controls = [
    button('Help', { go: 'help' }, { id: 'help' }),
    ...(pay === null ? [] : [button(pay, { go: 'receipt' }, { id: 'pay' })]),
    ...Array.from({ length: smallPrint ? 30 : 0 }, (_, at) => text(`Term ${at + 1}`)),
  ];
  return app(
    {
      basket: {
        title: 'Basket',
        on_enter: popUp ? [{ dialog: 'rate' }] : [],
        body: [text('Blue kettle'), text('Delivery is free'), ...controls],
      },
      receipt: { title: 'Receipt', body: [text(receipt), text('Thank you for shopping')] },
      help: { title: 'Help', body: [text('Questions and answers'), button('Back', { back: true })] },
    },
    {
      dialogs: { rate: { title: 'Enjoying the app?', buttons: [{ text: 'Rate us' }, { text: 'Not now' }] } },
    },
  );
}

export const worded = (words: string, more: Partial<Case> = {}): Case => ({
  name: 'Checkout',
  app: APP,
  steps: [{ do: words }],
  ...more,
});

let projects = 0;

/** A new project on a farm, so that each test has a library of its own. */
export async function libraryDesk(farm: TestFarm) {
  const project = `library-${++projects}`;
  await farm.client.createProject(project, { pools: ['*'] });
  const client: FarmClient = farm.as(ADMIN_TOKEN, project);

  const buildOf = async (release: Release = {}) =>
    (
      await client.builds.upload(
        new Blob([new Uint8Array(buildApk({ app: basket(release), versionCode: 1 }))]),
      )
    ).id;
  const submit = async (request: TaskRequest, release?: Release) =>
    client.submit({ device: POOL, build_id: await buildOf(release), ...request });
  const ended = async ({ id }: { id: string }) => (
    await client.task(id, { wait_ms: 90_000 }),
    client.trace(id)
  );
  const run = async (request: TaskRequest, release?: Release) => ended(await submit(request, release));

  return {
    project,
    client,
    submit,
    ended,
    run,
    /** Exact steps with what they saw, saved as this case. */
    record: async (number: string, steps: Step[] = [launch, { tap: 'Pay' }, { expect: 'Paid in full' }]) => {
      const { id } = await run({ case: { name: 'Pay', steps }, tape: true });
      return (await client.saveTask(id, { exact: true, number })).case;
    },
    /** The patches, oldest first, once no proof is under way. */
    settled: (): Promise<Patch[]> =>
      until('the proofs', async () => {
        const { patches } = await client.patches.list();
        return patches.every(({ proof }) => proof?.state !== 'waiting') && patches.reverse();
      }),
    origins: async (name: string, branch?: string) =>
      (await client.versions(name, { branch })).versions.map(({ origin }) => origin).reverse(),
    /** Keeps every simulated phone from the tasks, until what it gives is called. */
    holdPhones: async () => {
      const take = () => leaseOnceFree(client, { device: POOL });
      const leases = [await take(), await take()];
      return () => Promise.all(leases.map(({ id }) => client.release(id)));
    },
  };
}

export type LibraryDesk = Awaited<ReturnType<typeof libraryDesk>>;
