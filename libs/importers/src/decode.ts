/** By the first two bytes. */
const MARKS: Record<string, string> = { '239,187': 'utf-8', '255,254': 'utf-16le', '254,255': 'utf-16be' };

/** A byte order mark outranks `encoding`, and stays in the text. Nothing, if the bytes are not in that encoding. */
export function decode(bytes: Uint8Array, encoding: string = 'utf-8'): string | undefined {
  try {
    const label = MARKS[bytes.subarray(0, 2).join()] ?? encoding;
    return new TextDecoder(label, { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}
