// The few messages of the PostgreSQL protocol that the front has to write or look into.

/** A refusal that reaches the client as a Postgres error, with its SQLSTATE. */
export class SqlError extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export const PROTOCOL_VIOLATION = '08P01';

/** A type byte and a length come before every body. */
export const HEADER_BYTES = 5;

/** Strings are written with their terminating zero, and numbers as 32 bits. */
export function encode(type: string, ...fields: (string | number | Buffer)[]): Buffer {
  const parts = fields.map((field) => {
    if (typeof field === 'string') return Buffer.from(`${field}\0`);
    return typeof field === 'number' ? int32(field) : field;
  });
  const length = parts.reduce((sum, part) => sum + part.length, 4);
  return Buffer.concat([Buffer.from(type), int32(length), ...parts]);
}

function int32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeInt32BE(value);
  return bytes;
}

export function typeOf(message: Buffer): string {
  return String.fromCharCode(message[0] ?? 0);
}

/** The string at an offset, and the offset after it. */
export function stringAt(message: Buffer, offset: number): [text: string, next: number] {
  const end = message.indexOf(0, offset);
  if (end < 0) throw new SqlError(PROTOCOL_VIOLATION, 'a string in a message has no end');
  return [message.toString('utf8', offset, end), end + 1];
}

/** Splits output that is known to hold whole messages. */
export function split(output: Buffer): Buffer[] {
  const messages: Buffer[] = [];
  for (let start = 0; start < output.length;) {
    const end = start + 1 + output.readInt32BE(start + 1);
    messages.push(output.subarray(start, end));
    start = end;
  }
  return messages;
}

export function encodeFatal({ code, message }: SqlError): Buffer {
  return encode('E', 'SFATAL', 'VFATAL', `C${code}`, `M${message}`, '');
}

export function decodeError(message: Buffer): SqlError {
  const fields = message.toString('utf8', HEADER_BYTES).split('\0');
  const field = (tag: string): string => fields.find((text) => text.startsWith(tag))?.slice(1) ?? '';
  return new SqlError(field('C'), field('M'));
}

/** A data row's columns as text, a null being empty. */
export function decodeRow(message: Buffer): string[] {
  const columns: string[] = [];
  for (let offset = HEADER_BYTES + 2; offset < message.length;) {
    const end = offset + 4 + Math.max(0, message.readInt32BE(offset));
    columns.push(message.toString('utf8', offset + 4, end));
    offset = end;
  }
  return columns;
}

export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export function quoteText(text: string): string {
  return `E'${text.replaceAll(/['\\]/g, '$&$&')}'`;
}
