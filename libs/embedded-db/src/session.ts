import type { PGlite } from '@electric-sql/pglite';
import {
  decodeError,
  decodeRow,
  encode,
  HEADER_BYTES,
  quoteName,
  quoteText,
  split,
  stringAt,
  typeOf,
} from './wire/messages.ts';

export type Settings = ReadonlyMap<string, string>;

export interface Reply {
  /** What to tell the client, without notifications and without "ready for query". */
  messages: Buffer[];
  /** `I` when idle, `T` in a transaction, `E` in a failed one. */
  status: string;
}

export interface Listener {
  readonly channels: ReadonlySet<string>;
  notify(message: Buffer): void;
}

/** PGlite's one database session, and the queue of those who wait for a turn at it. */
export class Session {
  readonly listeners = new Set<Listener>();
  readonly #cluster: PGlite;
  readonly #waiting: (() => void)[] = [];
  #taken = false;
  /** The settings in force, as the SQL that makes them; unknown after a client has changed some. */
  #settingsSql: string | undefined;

  constructor(cluster: PGlite) {
    this.#cluster = cluster;
  }

  /** Turns are given strictly in the order asked. Everything below needs one. */
  async acquire(): Promise<void> {
    if (this.#taken) await new Promise<void>((yourTurn) => this.#waiting.push(yourTurn));
    this.#taken = true;
  }

  release(): void {
    const next = this.#waiting.shift();
    if (next === undefined) this.#taken = false;
    else next();
  }

  /** Runs protocol messages, and hands any notifications that result to those who listen. */
  async run(request: Buffer[]): Promise<Reply> {
    const output: Buffer[] = [];
    await this.#cluster.execProtocolRawStream(Buffer.concat(request), {
      syncToFs: false,
      // Copied, because the bytes are a view of Postgres's own memory.
      onRawData: (bytes) => output.push(Buffer.from(bytes)),
    });

    const reply: Reply = { messages: [], status: '' };
    for (const message of split(Buffer.concat(output))) {
      const type = typeOf(message);
      // After an error PGlite says "ready" twice, and a client would take the second for its next query's.
      if (type === 'Z') reply.status = message.toString('latin1', HEADER_BYTES);
      else if (type === 'A') this.#announce(message);
      // A changed parameter is dropped, as it may be another connection's.
      else if (type !== 'S') reply.messages.push(message);
    }
    return reply;
  }

  /** Runs SQL of our own, and returns its rows as text. */
  async query(sql: string): Promise<string[][]> {
    const { messages } = await this.run([encode('Q', sql)]);
    const error = messages.find((message) => typeOf(message) === 'E');
    if (error !== undefined) throw decodeError(error);
    return messages.filter((message) => typeOf(message) === 'D').map(decodeRow);
  }

  /** Puts these settings in force, and the defaults for all others. */
  async adopt(settings: Settings): Promise<void> {
    const calls = [...settings].map(
      ([name, value]) => `set_config(${quoteText(name)}, ${quoteText(value)}, false)`,
    );
    const sql = `RESET ALL; SELECT ${calls.join(', ')}`;
    if (sql === this.#settingsSql) return;
    await this.query(sql);
    this.#settingsSql = sql;
  }

  /** The settings in force, after a client has changed some by itself. */
  async captureSettings(): Promise<Settings> {
    this.forgetSettings();
    const rows = await this.query(
      `SELECT name, setting FROM pg_catalog.pg_settings WHERE source = 'session' AND name NOT LIKE 'transaction\\_%'`,
    );
    return new Map(rows.map(([name = '', value = '']) => [name, value]));
  }

  forgetSettings(): void {
    this.#settingsSql = undefined;
  }

  /** Listens to just the channels that someone wants, undoing one client's UNLISTEN for the others. */
  async relisten(): Promise<void> {
    const wanted = new Set([...this.listeners].flatMap((listener) => [...listener.channels]));
    await this.query(
      ['UNLISTEN *', ...[...wanted].map((channel) => `LISTEN ${quoteName(channel)}`)].join(';'),
    );
  }

  #announce(notification: Buffer): void {
    const [channel] = stringAt(notification, HEADER_BYTES + 4);
    for (const listener of this.listeners) {
      if (listener.channels.has(channel)) listener.notify(notification);
    }
  }
}
