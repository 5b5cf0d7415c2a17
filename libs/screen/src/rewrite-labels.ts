import { decodeXML } from 'entities/decode';
import { escapeUTF8 } from 'entities/escape';

const ATTRIBUTE = / ([\w-]+)=(?:"([^"]*)"|'([^']*)')/g;
const SHAPE = /^(?:bounds|index|class|package|width|height|rotation|drawing-order|window-id|input-type)$/;

/** Rewrites what a tree says, and leaves its shape alone: a PIN may well look like a coordinate. */
export function rewriteLabels(xml: string, rewrite: (label: string) => string): string {
  return xml.replace(ATTRIBUTE, (whole, name: string, double?: string, single?: string) => {
    const raw = double ?? single ?? '';
    if (raw === '' || raw === 'true' || raw === 'false' || SHAPE.test(name)) return whole;
    const label = decodeXML(raw);
    const rewritten = rewrite(label);
    return rewritten === label ? whole : ` ${name}="${escapeUTF8(rewritten)}"`;
  });
}
