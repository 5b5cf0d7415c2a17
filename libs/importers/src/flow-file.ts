import { readFile, stat } from 'node:fs/promises';
import { parse as parsePath } from 'node:path';
import {
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseAllDocuments,
} from 'yaml';
import { Case, describeProblem, type Problem, problemsOf } from '#contracts';
import { type FileProblem, InputError } from './input-error.ts';

const MAX_BYTES = 1 << 20;
const MAX_PROBLEMS = 20;

export interface Flow {
  file: string;
  case: Case;
  /** Places a problem with the case in the file. */
  locate(problem: Problem): FileProblem;
}

/** Reads a flow file, in YAML or JSON. Throws an InputError that lists what is wrong with it. */
export async function readFlow(file: string): Promise<Flow> {
  if ((await stat(file)).size > MAX_BYTES)
    throw new InputError([{ file, message: 'A flow file can hold at most 1 MiB' }]);
  const bytes = await readFile(file);
  let source: string;
  try {
    source = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new InputError([{ file, message: 'It is not UTF-8 text. Save it as UTF-8' }]);
  }
  return parseFlow(source, file);
}

export function parseFlow(source: string, file: string): Flow {
  const lines = new LineCounter();
  const at = (offset: number, message: string): FileProblem => {
    const { line, col } = lines.linePos(offset);
    return { file, line, column: col, message };
  };
  const documents = parseAllDocuments(source, { lineCounter: lines, prettyErrors: false, merge: true });
  const [document, second] = documents.filter(
    ({ contents }) => !(isScalar(contents) && contents.value === null),
  );
  if (!document) throw new InputError([{ file, message: 'It is empty. A flow needs a list of "steps"' }]);
  const [syntax] = document.errors;
  if (syntax) throw new InputError([at(syntax.pos[0], syntax.message)]);
  if (second)
    throw new InputError([
      at(second.range[0], 'A flow file holds one case, and a second document starts here'),
    ]);

  // A file may be just its list of steps.
  const inFile = (path: Problem['path']): Problem['path'] =>
    isSeq(document.contents) ? path.slice(1) : path;
  const locate = (problem: Problem): FileProblem =>
    at(nodeAt(document, inFile(problem.path)).offset, describeProblem(problem));
  const check = (): ReturnType<typeof Case.safeParse> => {
    const value = valueOf(document, file);
    const body = Array.isArray(value) ? { steps: value } : value;
    return Case.safeParse(typeof body === 'object' ? { name: parsePath(file).name, ...body } : body);
  };

  let result = check();
  if (result.error) {
    // `input: 007` and `expect: 1.50` mean the text as typed, which YAML has read as a number.
    for (const { path, wrongKind } of problemsOf(result.error.issues)) {
      const { node } = nodeAt(document, inFile(path));
      if (wrongKind && isScalar(node) && node.value !== null && node.source !== undefined)
        node.value = node.source;
    }
    result = check();
  }
  if (result.error) throw new InputError(problemsOf(result.error.issues).slice(0, MAX_PROBLEMS).map(locate));
  return { file, case: result.data, locate };
}

function valueOf(document: Document, file: string): unknown {
  try {
    return document.toJS();
  } catch (error) {
    throw new InputError([{ file, message: (error as Error).message }]);
  }
}

/** The node at a path, and where its key is written; for a path that is not there, where its parent is. */
function nodeAt(document: Document, path: Problem['path']): { node?: Node; offset: number } {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const part of path) {
    const pair = isMap(node)
      ? node.items.find(({ key }) => isScalar(key) && String(key.value) === part)
      : undefined;
    node = isSeq(node) ? node.items[Number(part)] : pair?.value;
    const written = pair?.key ?? node;
    if (!isNode(written)) return { offset };
    offset = written.range?.[0] ?? offset;
  }
  return { node: isNode(node) ? node : undefined, offset };
}
