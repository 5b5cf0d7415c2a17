import { encode, HEADER_BYTES, stringAt, typeOf } from './messages.ts';

let aliasesGiven = 0;

/** Gives one connection's named statements aliases, since all connections prepare theirs in one session. */
export class StatementNames {
  readonly #aliases = new Map<string, string>();
  readonly #sqlByName = new Map<string, string>();

  /** The message as the session should get it, and the SQL that it is about to run, if any. */
  translate(message: Buffer): { message: Buffer; sql?: string } {
    switch (typeOf(message)) {
      case 'Q':
        return { message, sql: stringAt(message, HEADER_BYTES)[0] };
      case 'P': {
        const [name, sqlAt] = stringAt(message, HEADER_BYTES);
        this.#sqlByName.set(name, stringAt(message, sqlAt)[0]);
        return { message: this.#rename(message, HEADER_BYTES) };
      }
      case 'B': {
        const [, nameAt] = stringAt(message, HEADER_BYTES);
        return {
          message: this.#rename(message, nameAt),
          sql: this.#sqlByName.get(stringAt(message, nameAt)[0]),
        };
      }
      case 'C':
      case 'D': {
        const ofStatement = typeOf(message.subarray(HEADER_BYTES)) === 'S';
        return { message: ofStatement ? this.#rename(message, HEADER_BYTES + 1) : message };
      }
      default:
        return { message };
    }
  }

  /** The messages that free every statement of this connection. */
  closeAll(): Buffer[] {
    return [...this.#aliases.values()].map((alias) => encode('C', `S${alias}`));
  }

  #rename(message: Buffer, nameAt: number): Buffer {
    const [name, restAt] = stringAt(message, nameAt);
    if (name === '') return message;
    const alias = this.#aliases.get(name) ?? `statement_${++aliasesGiven}`;
    this.#aliases.set(name, alias);
    return encode(typeOf(message), message.subarray(HEADER_BYTES, nameAt), alias, message.subarray(restAt));
  }
}
