import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';

const open: pg.Client[] = [];

export async function connect(config: pg.ClientConfig): Promise<pg.Client> {
  const client = new pg.Client(config);
  // Tests cut connections on purpose, and see that in the queries that fail.
  client.on('error', () => {});
  await client.connect();
  open.push(client);
  return client;
}

export async function closeClients(): Promise<void> {
  await Promise.all(open.splice(0).map((client) => client.end()));
}

/** The first column of every row. */
export async function column(client: pg.Client, text: string): Promise<unknown[]> {
  const { rows } = await client.query<unknown[]>({ text, rowMode: 'array' });
  return rows.map((row) => row[0]);
}

export async function until(condition: () => Promise<boolean> | boolean): Promise<void> {
  const deadline = Date.now() + 60_000;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`Never came true: ${condition.toString()}`);
    await sleep(25);
  }
}
