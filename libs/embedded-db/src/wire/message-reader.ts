import type { Socket } from 'node:net';
import { PROTOCOL_VIOLATION, SqlError } from './messages.ts';

/** Reads whole messages from a socket, taking no more from it than has been asked for. */
export class MessageReader {
  readonly #chunks: AsyncIterator<Buffer>;
  #unread: Buffer = Buffer.alloc(0);

  constructor(socket: Socket) {
    this.#chunks = socket[Symbol.asyncIterator]() as AsyncIterator<Buffer>;
  }

  /** The next message, or nothing once the client has gone. */
  next(limit: number): Promise<Buffer | undefined> {
    return this.#read(1, limit);
  }

  /** A connection's opening messages have no type byte. */
  nextUntyped(limit: number): Promise<Buffer | undefined> {
    return this.#read(0, limit);
  }

  async #read(lengthAt: number, limit: number): Promise<Buffer | undefined> {
    if (!(await this.#fill(lengthAt + 4))) return undefined;
    const size = lengthAt + this.#unread.readUInt32BE(lengthAt);
    if (size < lengthAt + 4) throw new SqlError(PROTOCOL_VIOLATION, 'a message has an impossible length');
    if (size > limit)
      throw new SqlError('54000', `a message of ${size} bytes is larger than the embedded database accepts`);
    if (!(await this.#fill(size))) return undefined;
    const message = this.#unread.subarray(0, size);
    this.#unread = this.#unread.subarray(size);
    return message;
  }

  async #fill(size: number): Promise<boolean> {
    if (this.#unread.length >= size) return true;
    const parts = [this.#unread];
    for (let have = this.#unread.length; have < size;) {
      // A reset is just another way for a client to go.
      const chunk = await this.#chunks.next().catch(() => undefined);
      if (chunk === undefined || chunk.done === true) return false;
      parts.push(chunk.value);
      have += chunk.value.length;
    }
    this.#unread = Buffer.concat(parts);
    return true;
  }
}
