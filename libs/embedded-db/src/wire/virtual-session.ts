import type { Listener, Reply, Session, Settings } from '../session.ts';
import { encode, HEADER_BYTES, stringAt, typeOf } from './messages.ts';
import { StatementNames } from './statement-names.ts';
import { Subscriptions } from './subscriptions.ts';

const SYNC = encode('S');
const REFUSE_COPY = encode('f', 'the embedded database does not support COPY FROM STDIN');
const HOLDS_ADVISORY_LOCK = `SELECT 1 FROM pg_catalog.pg_locks WHERE locktype = 'advisory' LIMIT 1`;

/**
 * One connection's share of the real session. It keeps its turn for as long as it has a transaction open or
 * an advisory lock held, and its settings, statements and channels are kept apart from everyone else's.
 */
export class VirtualSession {
  readonly #session: Session;
  readonly #startupSettings: Settings;
  readonly #statements = new StatementNames();
  readonly #subscriptions = new Subscriptions();
  readonly #listener: Listener;
  #settings: Settings;
  #hasTurn = false;
  /** What the current turn may have changed, and so must be looked at before it ends. */
  readonly #touched = { settings: false, channels: false, locks: false };

  constructor(session: Session, settings: Settings, notify: (message: Buffer) => void) {
    this.#session = session;
    this.#startupSettings = settings;
    this.#settings = settings;
    this.#listener = { channels: this.#subscriptions.channels, notify };
    session.listeners.add(this.#listener);
  }

  /** Whether everyone else is waiting for this connection. */
  get hasTurn(): boolean {
    return this.#hasTurn;
  }

  /** Runs a client's messages, the last being a query, a sync or a flush, and returns the answer. */
  async run(batch: Buffer[]): Promise<Buffer> {
    const translated = batch.map((message) => this.#statements.translate(message));
    const request = translated.map(({ message }) => message);
    const sql = translated.map((part) => part.sql ?? '').join('\n;');
    const finished = !batch.some((message) => typeOf(message) === 'H');
    // Postgres would wait for rows that cannot arrive while it runs. Outside a COPY it ignores the refusal.
    if (/\bstdin\b/i.test(sql)) request.push(REFUSE_COPY, ...(finished ? [SYNC] : []));

    if (!this.#hasTurn) {
      await this.#takeTurn();
      await this.#session.adopt(this.#settings);
    }
    const reply = await this.#session.run(request);
    const rolledBack = this.#observe(sql, reply);
    if (!finished) return Buffer.concat(reply.messages);

    if (reply.status === 'I') await this.#endTransaction(rolledBack);
    return Buffer.concat([...reply.messages, encode('Z', Buffer.from(reply.status))]);
  }

  /** Undoes what the connection left open, and frees what it held. */
  async close(): Promise<void> {
    this.#session.listeners.delete(this.#listener);
    if (this.#hasTurn) {
      // A bare sync would commit half a batch. It is needed all the same: after an error, nothing else is heard.
      await this.#session.run([encode('Q', 'ROLLBACK'), SYNC]);
      await this.#session.query('ROLLBACK; SELECT pg_catalog.pg_advisory_unlock_all()');
      this.#session.forgetSettings();
    } else {
      await this.#takeTurn();
    }
    await this.#session.run([...this.#statements.closeAll(), SYNC]);
    if (this.#touched.channels || this.#subscriptions.channels.size > 0) await this.#session.relisten();
    this.#endTurn();
  }

  /** Notes what a batch may have changed, and returns whether it failed or rolled back. */
  #observe(sql: string, { messages }: Reply): boolean {
    const tags = messages
      .filter((message) => typeOf(message) === 'C')
      .map((message) => stringAt(message, HEADER_BYTES)[0]);
    const tagged = (pattern: RegExp): boolean => tags.some((tag) => pattern.test(tag));
    const failed = messages.some((message) => typeOf(message) === 'E');

    this.#touched.settings ||= tagged(/^(SET|RESET|DISCARD ALL)$/) || /\bset_config\b/i.test(sql);
    this.#touched.locks ||= /\bpg_(try_)?advisory_lock/i.test(sql);
    if (tagged(/^(LISTEN|UNLISTEN|DISCARD ALL)$/)) {
      this.#touched.channels = true;
      if (!failed) this.#subscriptions.note(sql);
    }
    return failed || tags.at(-1) === 'ROLLBACK';
  }

  async #endTransaction(rolledBack: boolean): Promise<void> {
    const touched = this.#touched;
    if (touched.channels) {
      if (rolledBack) this.#subscriptions.rollBack();
      else this.#subscriptions.commit();
      await this.#session.relisten();
    }
    if (touched.settings) {
      this.#settings = new Map([...this.#startupSettings, ...(await this.#session.captureSettings())]);
    }
    touched.channels = touched.settings = false;
    // A session is always granted a lock that it holds, so the only way to keep others out is to keep the turn.
    touched.locks &&= (await this.#session.query(HOLDS_ADVISORY_LOCK)).length > 0;
    if (!touched.locks) this.#endTurn();
  }

  async #takeTurn(): Promise<void> {
    await this.#session.acquire();
    this.#hasTurn = true;
  }

  #endTurn(): void {
    this.#hasTurn = false;
    this.#session.release();
  }
}
