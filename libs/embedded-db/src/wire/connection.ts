import type { Socket } from 'node:net';
import type { Session, Settings } from '../session.ts';
import { handshake } from './handshake.ts';
import { MessageReader } from './message-reader.ts';
import { encodeFatal, PROTOCOL_VIOLATION, SqlError, typeOf } from './messages.ts';
import { VirtualSession } from './virtual-session.ts';

export interface ConnectionRules {
  password: string;
  serverParameters: Settings;
  idleTransactionMs: number;
}

/** For one statement with its parameters. Postgres has 2 GB of memory here, and makes several copies. */
const BATCH_LIMIT_BYTES = 64 * 1024 * 1024;
const UNREAD_LIMIT_BYTES = 256 * 1024 * 1024;
const HANDSHAKE_LIMIT_MS = 60_000;
const FAREWELL_LIMIT_MS = 1000;

/** Query, sync and flush: after these a client waits for an answer. */
const ENDS_BATCH = 'QSH';
/** Parse, bind, describe, execute and close. */
const JOINS_BATCH = 'PBDEC';
/** What a client still sends for a COPY that has been refused. */
const COPY_MESSAGES = 'dcf';
const TERMINATE = 'X';

/** One client, from its first byte to the rollback of whatever it leaves open. */
export class Connection {
  readonly #socket: Socket;
  readonly #reader: MessageReader;
  readonly #rules: ConnectionRules;
  #dismissed = false;

  constructor(socket: Socket, rules: ConnectionRules) {
    this.#socket = socket;
    this.#reader = new MessageReader(socket);
    this.#rules = rules;
    // The reader reports a broken socket, as the end of the client's messages.
    socket.on('error', () => {});
  }

  /** Rejects only if the session itself is broken. */
  async serve(session: Session): Promise<void> {
    let share: VirtualSession | undefined;
    try {
      const { password, serverParameters } = this.#rules;
      const greeting = handshake(this.#socket, this.#reader, password, serverParameters);
      const settings = await this.#within(HANDSHAKE_LIMIT_MS, greeting, '57014', 'no sign-in came in time');
      if (settings === undefined) return;
      share = new VirtualSession(session, settings, (notification) => this.#send(notification));
      await this.#converse(share);
    } catch (error) {
      if (!(error instanceof SqlError)) throw error;
      this.dismiss(error);
    } finally {
      this.dismiss();
      await share?.close();
    }
  }

  /** Hangs up, saying why if there is a reason. Nothing more that the client has sent will run. */
  dismiss(reason?: SqlError): void {
    if (this.#dismissed) return;
    this.#dismissed = true;
    if (reason !== undefined) this.#socket.write(encodeFatal(reason));
    this.#socket.end();
    setTimeout(() => this.#socket.destroy(), FAREWELL_LIMIT_MS);
  }

  async #converse(share: VirtualSession): Promise<void> {
    const { idleTransactionMs } = this.#rules;
    const tooIdle = `terminating connection: it held the database idle for ${idleTransactionMs} ms, in a transaction or under an advisory lock`;
    for (;;) {
      const reading = this.#readBatch();
      const batch = await (share.hasTurn
        ? this.#within(idleTransactionMs, reading, '25P03', tooIdle)
        : reading);
      if (batch === undefined || this.#dismissed) return;
      this.#send(await share.run(batch));
    }
  }

  /** A batch is read whole before it asks for a turn, so that a slow sender holds up nobody. */
  async #readBatch(): Promise<Buffer[] | undefined> {
    const batch: Buffer[] = [];
    for (let room = BATCH_LIMIT_BYTES; ;) {
      const message = await this.#reader.next(room);
      if (message === undefined) return undefined;
      const type = typeOf(message);
      if (type === TERMINATE) return undefined;
      if (COPY_MESSAGES.includes(type)) continue;
      batch.push(message);
      room -= message.length;
      if (ENDS_BATCH.includes(type)) return batch;
      // Postgres ends its session over a message that it does not know, and that session is everyone's.
      if (!JOINS_BATCH.includes(type))
        throw new SqlError(PROTOCOL_VIOLATION, `unsupported message type ${message[0]}`);
    }
  }

  async #within<T>(ms: number, work: Promise<T>, code: string, reason: string): Promise<T> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, fail) => {
      timer = setTimeout(() => fail(new SqlError(code, reason)), ms);
    });
    try {
      return await Promise.race([work, late]);
    } finally {
      clearTimeout(timer);
    }
  }

  #send(bytes: Buffer): void {
    if (this.#socket.writableLength > UNREAD_LIMIT_BYTES) this.#socket.destroy();
    if (this.#socket.writable) this.#socket.write(bytes);
  }
}
