import { escapeUTF8 } from 'entities/escape';
import { Parser } from 'htmlparser2';
import { damaged } from './archive.ts';

const MAX_DEPTH = 100;

export type Attributes = Record<string, string | undefined>;

interface Visitor {
  open?(name: string, attributes: Attributes, parser: Parser): void;
  text?(text: string): void;
  close?(name: string, parser: Parser): void;
}

/** Names come without their prefix, since some programs write every element with one. */
export function visitXml(xml: string, visitor: Visitor): void {
  const local = (name: string): string => name.slice(name.indexOf(':') + 1);
  let depth = 0;
  const parser: Parser = new Parser(
    {
      onopentag(name, attributes) {
        if (++depth > MAX_DEPTH) throw damaged('its XML is nested too deeply');
        visitor.open?.(local(name), attributes, parser);
      },
      ontext: (text) => visitor.text?.(text),
      onclosetag(name) {
        depth--;
        visitor.close?.(local(name), parser);
      },
    },
    { xmlMode: true },
  );
  parser.end(xml);
}

export function elementsOf(xml: string | undefined, wanted: string): Attributes[] {
  const found: Attributes[] = [];
  visitXml(xml ?? '', { open: (name, attributes) => name === wanted && found.push(attributes) });
  return found;
}

/** A workbook writes a character that XML cannot hold as _x000D_, and a literal underscore of that form likewise. */
export function escapeText(text: string): string {
  const code = (char: string): string =>
    `_x${char.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`;
  return escapeUTF8(text.replace(/_(?=x[\da-f]{4})|(?![\t\n])[\p{Cc}\uFFFE\uFFFF]/giu, code));
}

export function unescapeText(text: string): string {
  return text.replace(/_x([\da-fA-F]{4})_/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}
