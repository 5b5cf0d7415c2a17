import { Parser } from 'htmlparser2';
import { rect } from '../ui/shapes.ts';
import type { Node } from '../ui/view.ts';

/** Reads a hierarchy in either dialect. Returns one root for each window in it. */
export function parseCapture(xml: string): Node[] {
  const roots: Node[] = [];
  const open: (Node | undefined)[] = [];
  let count = 0;
  const onopentag = (tag: string, attributes: Record<string, string>): void => {
    const edges = attributes.bounds?.match(/-?\d+/g)?.map(Number);
    if (!edges) return void open.push(undefined);
    const [left = 0, top = 0, right = 0, bottom = 0] = edges;
    const bounds = rect(left, top, right - left, bottom - top);
    const siblings = open.findLast((parent) => parent !== undefined)?.children ?? roots;
    const node: Node = {
      key: String(count++),
      index: Number(attributes.index ?? siblings.length),
      className: attributes.class ?? tag,
      id: attributes['resource-id'] || undefined,
      text: attributes.text,
      desc: attributes['content-desc'] || undefined,
      captured: attributes,
      frame: bounds,
      bounds,
      children: [],
    };
    siblings.push(node);
    open.push(node);
  };
  new Parser({ onopentag, onclosetag: () => void open.pop() }, { xmlMode: true }).end(xml);
  return roots;
}
