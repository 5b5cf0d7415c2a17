import { Document, isCollection, isMap, visit } from 'yaml';
import type { Case, Step } from '#contracts';

/** Of a step or a target as JSON, up to which it stays on one line. */
const ONE_LINE = 100;

/** The text of a flow file that reads back as this case. */
export function writeFlow(source: Case): string {
  const document = new Document(source, (_: string, value: unknown) => nameFirst(value), {
    aliasDuplicateObjects: false,
  });
  visit(document, (key, node, parents) => {
    if (!isCollection(node) || parents.length === 1) return undefined;
    const json = JSON.stringify(node);
    const isLoneAction = typeof key === 'number' && isMap(node) && node.items.length === 1;
    const isList = !isMap(node) && node.items.some(isCollection);
    if (isLoneAction || isList || json.length > ONE_LINE || /"steps":|\\n/.test(json)) return undefined;
    node.flow = true;
    return visit.SKIP;
  });
  return document.toString({ lineWidth: 0, singleQuote: true });
}

function nameFirst(value: unknown): unknown {
  const name = (value as Step | null | undefined)?.name;
  return name === undefined ? value : { name, ...(value as Step) };
}
