import { setTimeout as sleep } from 'node:timers/promises';
import type { ChannelChange, ChannelKind, Delivery, DeliveryFilter, Notice, SavedChannel } from '#contracts';
import { EXIT, Failure } from '../failure.ts';
import { connect } from '../farm/connect.ts';
import { readSecret } from '../read-secret.ts';
import { type Output, plain, printJson, printTable } from '../terminal.ts';

const WAIT_MS = 30_000;

interface Options extends Output, Pick<ChannelChange, 'language' | 'on'> {
  url?: boolean;
  secret?: boolean;
  branch?: string[] | false;
  schedule?: string[] | false;
}

/** The URL and the secret are asked for, or else read from the input, a line each. */
async function changeOf({ url, secret, language, on, branch, schedule }: Options): Promise<ChannelChange> {
  const wanted = [...(url ? ['the URL'] : []), ...(secret ? ['the signing secret'] : [])];
  const lines: string[] = [];
  for (const what of process.stdin.isTTY ? wanted : wanted.slice(0, 1))
    lines.push(...(await readSecret(what)).split('\n').flatMap((line) => line.trim() || []));
  if (lines.length !== wanted.length)
    throw new Failure(
      'usage',
      `Give ${wanted.join(' and then ')} on standard input, a line each. --secret reads a secret`,
    );
  return {
    url: url ? lines[0] : undefined,
    secret: secret === false ? null : secret && lines.at(-1),
    language,
    on,
    branches: branch === false ? [] : branch,
    schedules: schedule === false ? [] : schedule,
  };
}

function print(channel: SavedChannel, json: boolean | undefined, done: string): void {
  if (json) return printJson(channel);
  console.log(plain(`${done} the ${channel.kind} channel ${channel.name}.`));
  if (channel.secret !== null) console.log(`Its signing secret is shown this once:\n${channel.secret}`);
}

export async function list({ json }: Output): Promise<void> {
  const all = await connect().notifications.list();
  if (json) return printJson(all);
  if (all.channels.length === 0) return console.log('No channels yet. "tapfarm notifications add" adds one.');
  printTable(
    ['KIND', 'SIGNED', 'LANGUAGE', 'ON', 'BRANCHES', 'SCHEDULES', 'NAME'],
    all.channels.map(({ name, kind, signed, language, on, paused, branches, schedules }) => [
      kind,
      signed ? 'yes' : 'no',
      language,
      paused ? 'paused' : on,
      branches.join(', ') || 'any',
      schedules.join(', ') || 'any',
      name,
    ]),
  );
}

export async function add(name: string, kind: ChannelKind, options: Options): Promise<void> {
  const { notifications } = connect();
  const { url = '', ...rest } = await changeOf({ ...options, url: true });
  print(await notifications.create({ name, kind, url, ...rest }), options.json, 'Added');
}

export async function edit(name: string, options: Options): Promise<void> {
  print(await connect().notifications.change(name, await changeOf(options)), options.json, 'Changed');
}

export async function pause(name: string, { json }: Output): Promise<void> {
  print(await connect().notifications.change(name, { paused: true }), json, 'Paused');
}

export async function resume(name: string, { json }: Output): Promise<void> {
  print(await connect().notifications.change(name, { paused: false }), json, 'Resumed');
}

export async function remove(name: string, { json }: Output): Promise<void> {
  await connect().notifications.delete(name);
  if (json) return printJson({ deleted: name });
  console.log(plain(`Deleted the channel ${name}.`));
}

function subjectOf(notice: Notice): string {
  if (notice.type === 'batch.finished') return `batch ${notice.data.batch.number}`;
  return notice.type === 'channel.test' ? 'test' : `schedule ${notice.data.schedule}`;
}

export async function deliveries({ json, ...filter }: DeliveryFilter & Output): Promise<void> {
  const page = await connect().notifications.deliveries(filter);
  if (json) return printJson(page);
  if (page.deliveries.length === 0) return console.log('No deliveries.');
  printTable(
    ['DELIVERY', 'MADE', 'STATUS', 'TRIES', 'CHANNEL', 'ABOUT', 'REASON'],
    page.deliveries.map(({ id, created_at: made, status, tries, channel, notice, reason }) => [
      id,
      new Date(made).toLocaleString(),
      status,
      tries,
      channel,
      subjectOf(notice),
      reason,
    ]),
  );
  if (page.next_before !== null) console.log(`For older ones, add --before ${page.next_before}.`);
}

async function tellFirstTry(queued: Delivery, json: boolean | undefined): Promise<void> {
  const { notifications } = connect();
  let delivery = queued;
  for (const deadline = Date.now() + WAIT_MS; delivery.tried_at === null && Date.now() < deadline;) {
    await sleep(100);
    delivery = await notifications.delivery(queued.id);
  }
  const { status, channel, reason, next_try_at: next } = delivery;
  if (status !== 'delivered') process.exitCode = EXIT.undecided;
  if (json) return printJson(delivery);
  const parts = [
    `${status === 'delivered' ? 'Delivered' : 'Not delivered'} to ${channel}`,
    reason,
    next && `The next try is due at ${new Date(next).toLocaleString()}`,
  ];
  console.log(plain(`${parts.filter(Boolean).join('. ')}.`));
}

export async function test(name: string, { json }: Output): Promise<void> {
  await tellFirstTry(await connect().notifications.test(name), json);
}

export async function resend(id: string, { json }: Output): Promise<void> {
  await tellFirstTry(await connect().notifications.resend(id), json);
}
