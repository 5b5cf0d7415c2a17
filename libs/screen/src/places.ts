import { BoxTree } from './box-tree.ts';
import type { Element } from './screen.ts';

/** Looks up, by place, the visible elements of one kind in an element's window. Each window is indexed once. */
export function placesOf(isOfKind: (element: Element) => boolean): (near: Element) => BoxTree<Element> {
  const indexed = new WeakMap<Element, BoxTree<Element>>();
  return (near) => {
    let root = near;
    while (root.parent) root = root.parent;
    let tree = indexed.get(root);
    if (!tree) {
      const found: Element[] = [];
      const collect = (node: Element): void => {
        if (node.visible && isOfKind(node)) found.push(node);
        for (const child of node.children) collect(child);
      };
      collect(root);
      tree = new BoxTree(found, ({ visible, bounds }) => visible ?? bounds);
      indexed.set(root, tree);
    }
    return tree;
  };
}
