import { skipToken, useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Bounds } from '#contracts';
import { farm } from '../farm/farm.ts';
import { readOnce } from '../farm/queries.ts';

export interface UiNode {
  parent: UiNode | undefined;
  kind: string;
  id: string;
  label: string;
  bounds: Bounds;
  /** It has a label or takes input, as against only laying out others. */
  tells: boolean;
  attributes: [name: string, value: string][];
}

/** Android writes references that XML forbids: each half of an emoji by itself, and control characters. */
function wellFormed(xml: string): string {
  return xml
    .replace(/&#(\d{1,5});/g, (whole, digits: string) => {
      const code = Number(digits);
      return code >= 0xd800 || (code < 32 && code !== 10) ? String.fromCodePoint(code) : whole;
    })
    .toWellFormed()
    .replace(/[^\P{Cc}\t\n\r]|[\uFFFE\uFFFF]/gu, '\uFFFD');
}

/** Every element that has bounds, in document order. Nothing if the text is no UI tree. */
function readUiTree(xml: string): UiNode[] {
  const whole = /<hierarchy[^]*<\/hierarchy>/.exec(xml)?.[0] ?? '';
  const nodes = new Map<Element | null, UiNode>();
  for (const element of new DOMParser()
    .parseFromString(wellFormed(whole), 'text/xml')
    .querySelectorAll('[bounds]')) {
    const read = (name: string): string => element.getAttribute(name) ?? '';
    const [left = 0, top = 0, right = 0, bottom = 0] = read('bounds').match(/-?\d+/g)?.map(Number) ?? [];
    const label = read('text') || read('content-desc') || read('hint');
    nodes.set(element, {
      parent: nodes.get(element.parentElement),
      kind: read('class').replace(/^.*\./, ''),
      id: read('resource-id').replace(/^.*:id\//, ''),
      label,
      bounds: [left, top, right, bottom],
      tells: label !== '' || ['clickable', 'checkable', 'scrollable'].some((name) => read(name) === 'true'),
      attributes: [...element.attributes].map(({ name, value }) => [name, value]),
    });
  }
  return [...nodes.values()];
}

export function nodeWith(nodes: UiNode[] | undefined, bounds: Bounds | undefined): UiNode | undefined {
  return nodes?.findLast((node) => node.bounds.every((edge, at) => edge === bounds?.[at]));
}

/** A tree's URL names its content, so it is read once. */
export function useUiTree(url: string | null): UseQueryResult<UiNode[]> {
  return useQuery({
    queryKey: ['tree', url],
    queryFn:
      url === null
        ? skipToken
        : async (): Promise<UiNode[]> => readUiTree(await (await farm.download(url)).text()),
    staleTime: readOnce,
  });
}
