import type { Axis, Scroller } from './scroller.ts';
import { rect } from './shapes.ts';
import type { Rect, View } from './view.ts';

/** Shows the part of its content that the scroller has come to. */
export function scrollView(area: Rect, content: View, scroller: Scroller): View {
  const side = ({ x: 'width', y: 'height' } as const satisfies Record<Axis, keyof Rect>)[scroller.axis];
  scroller.range = Math.max(0, content[side] - area[side]);
  return {
    className: `android.widget.${scroller.axis === 'x' ? 'Horizontal' : ''}ScrollView`,
    ...area,
    scroller,
    children: [
      { ...content, [scroller.axis]: -scroller.offset, [side]: Math.max(content[side], area[side]) },
    ],
  };
}

/** A page's elements have their HTML ids, with no package, and its boxes are plain views. */
export function asWebContent(view: View): View {
  return {
    ...view,
    className: view.className.endsWith('Layout') ? 'android.view.View' : view.className,
    id: view.id?.replace(/^.*:id\//, ''),
    children: view.children?.map(asWebContent),
  };
}

const wordsOf = (view: View): string[] =>
  [view.text || view.desc || [], ...(view.children ?? []).map(wordsOf)].flat();

/** Flutter's merged semantics: one enabled node with all the labels, while touches go to what is really there. */
export function mergedView(content: View): View {
  return {
    className: 'android.widget.Button',
    ...rect(0, 0, content.width, content.height),
    desc: wordsOf(content).join('\n'),
    children: content.children,
    merged: true,
    onTap: () => undefined,
  };
}
