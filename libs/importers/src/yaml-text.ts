import { isScalar, LineCounter, parseAllDocuments } from 'yaml';
import { decode } from './decode.ts';
import { InputError, type Place } from './input-error.ts';
import { YamlDocument } from './yaml-document.ts';

/** Room for the largest case that a farm holds, once it is indented. */
export const MAX_FLOW_BYTES = 3 << 20;
export const TOO_LARGE = 'A flow file can hold at most 3 MiB';
export const BOM = /^\uFEFF/;

/** What pasted text brings along, and the parser's own words do not name. */
const SLIPS: [RegExp, string][] = [
  [/[{[].*[:,] +\$\{/, `Inside { } or [ ], put text that holds a variable in quotes: '\${NAME}'`],
  [/^\s*```/, 'Remove the ``` lines around the flow'],
  [/^\s*\/[/*]/, 'Start a comment with #'],
  [/(?:^ *|[:-])[\u00a0\u3000]/, 'This line has a no-break or wide space where a plain one belongs'],
];

/** It keeps a byte order mark, so that a changed text can be written back whole. */
export function decodeText(file: string, bytes: Uint8Array): string {
  const text = decode(bytes);
  if (text === undefined) throw new InputError([{ file, message: 'It is not UTF-8 text. Save it as UTF-8' }]);
  return text;
}

/** The text of a file that someone has chosen in a browser. */
export async function chosenText(file: File): Promise<string> {
  if (file.size > MAX_FLOW_BYTES) throw new InputError([{ file: file.name, message: TOO_LARGE }]);
  return decodeText(file.name, new Uint8Array(await file.arrayBuffer()));
}

/** The documents of a file's text in YAML or JSON, without the empty ones. Throws an InputError if it is neither. */
export function parseYaml(file: string, text: string): YamlDocument[] {
  if (new TextEncoder().encode(text).length > MAX_FLOW_BYTES)
    throw new InputError([{ file, message: TOO_LARGE }]);
  // YAML ends a line at a lone CR too, and the library does not.
  const source = text.replace(BOM, '').replace(/\r(?!\n)/g, '\n');
  const lines = new LineCounter();
  const placeAt = (offset: number): Place => {
    const { line, col } = lines.linePos(offset);
    return { file, line, column: col };
  };
  const documents = parseAllDocuments(source, {
    lineCounter: lines,
    prettyErrors: false,
    merge: true,
    schema: 'core',
    stringKeys: true,
    // The library compares every pair of keys; YamlDocument finds a repeated one in a single pass.
    uniqueKeys: false,
  });
  // One slip in the syntax brings many errors, of which only the first is sure.
  const [syntax] = documents.flatMap(({ errors }) => errors.slice(0, 1));
  if (syntax) {
    const place = placeAt(syntax.pos[0]);
    const line = source.split('\n', place.line).at(-1) ?? '';
    const message = SLIPS.find(([slip]) => slip.test(line))?.[1] ?? syntax.message;
    throw new InputError([{ ...place, message }]);
  }
  return documents
    .filter(({ contents }) => contents && !(isScalar(contents) && contents.value === null))
    .map((document) => new YamlDocument(document, source, placeAt));
}
