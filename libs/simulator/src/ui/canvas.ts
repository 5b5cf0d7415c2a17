import { lookUp } from '../app/expression.ts';
import type { LayoutContext, Widget } from './layout-context.ts';
import { box, rect } from './shapes.ts';
import type { View } from './view.ts';

// Android's 27 mm: fingers closer than this do not scale anything.
const MIN_SPAN_DP = 170;
const LANDMARKS = 8;

/** A map: one node with nothing inside, whose state only its picture and the app's variables show. */
export function canvasView(element: Widget<'canvas'>, width: number, context: LayoutContext): View {
  const { theme, scope } = context;
  const read = (name: string | undefined, start = 0): number =>
    Number((name ? lookUp(name, scope) : null) ?? start);
  const write = (name: string | undefined, value: number): void =>
    name ? context.assign(name, value) : undefined;
  const { zoom, angle, pan_x: panX, pan_y: panY, height = 400, min_span: minSpan = MIN_SPAN_DP } = element;
  const area = rect(0, 0, width, height);
  const size = 24 * read(zoom, 1);
  const landmarks = Array.from({ length: LANDMARKS }, (_, i) => {
    const bearing = 2 * Math.PI * (i / LANDMARKS + read(angle) / 360);
    const x = width / 2 + read(panX) + 3 * size * Math.sin(bearing);
    const y = height / 2 + read(panY) - 3 * size * Math.cos(bearing);
    return box(rect(x - size / 2, y - size / 2, size, size), i === 0 ? theme.error : theme.primary, size / 2);
  });
  return {
    className: 'android.view.View',
    ...area,
    shapes: [box(area, theme.container), ...landmarks],
    clips: true,
    follower: {
      axes: ['x', 'y'],
      move(_, step) {
        write(panX, read(panX) + step.x);
        write(panY, read(panY) + step.y);
      },
    },
    pinch: {
      minSpan,
      apply(factor, degrees) {
        write(zoom, read(zoom, 1) * factor);
        write(angle, read(angle) + degrees);
      },
    },
  };
}
