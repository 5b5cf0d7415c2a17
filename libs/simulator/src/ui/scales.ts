import { lookUp } from '../app/expression.ts';
import { fill, keep, MARGIN, type LayoutContext, type Widget } from './layout-context.ts';
import { Scroller } from './scroller.ts';
import { box, labelView, rect } from './shapes.ts';
import type { View } from './view.ts';

interface Binding {
  min: number;
  step: number;
  value: number;
  /** The nearest value that the scale can take. */
  snap: (value: number) => number;
  /** False if that changes nothing. */
  set: (value: number) => boolean;
}

const TIMELINE_HEIGHT = 88;

function bindingOf(element: Widget<'slider' | 'timeline'>, context: LayoutContext): Binding {
  const { min = 0, max, step = 1 } = element;
  const path = fill(element.bind, context);
  const snap = (value: number): number =>
    Math.max(min, Math.min(max, Number((min + Math.round((value - min) / step) * step).toFixed(6))));
  const read = (): number => snap(Number(lookUp(path, context.scope)) || 0);
  const set = (value: number): boolean => {
    if (snap(value) === read()) return false;
    context.assign(path, snap(value));
    context.run(element.on_change ?? [], context.scope);
    return true;
  };
  return { min, step, value: read(), snap, set };
}

/** A SeekBar, whose track stops short of its bounds at both ends. */
export function sliderView(element: Widget<'slider'>, width: number, context: LayoutContext): View {
  const { theme } = context;
  const { min, step, value, set } = bindingOf(element, context);
  const [track, extent] = [width - 2 * MARGIN, element.max - min];
  const done = (track * (value - min)) / extent;
  return {
    className: 'android.widget.SeekBar',
    ...rect(0, 0, width, 48),
    shapes: [
      box(rect(MARGIN, 22, track, 4), theme.divider, 2),
      box(rect(MARGIN, 22, done, 4), theme.primary, 2),
      box(rect(MARGIN + done - 10, 14, 20, 20), theme.primary, 10),
    ],
    // A SeekBar casts the number to an int, where a finger gets the nearest value.
    progress: { value, set: (asked) => set(step === 1 ? Math.trunc(asked) : asked) },
    follower: { axes: ['x'], seeks: true, move: (x) => void set(min + (extent * (x - MARGIN)) / track) },
  };
}

function asTime(seconds: number): string {
  const clock = new Date(seconds * 1000).toISOString().slice(seconds < 3600 ? 14 : 11, 19);
  return clock.replace(/^0/, '');
}

/** A scale with labelled ticks. It moves under a pointer in the middle, or stands while the pointer moves. */
export function timelineView(element: Widget<'timeline'>, width: number, context: LayoutContext): View {
  const { theme, packageName } = context;
  const { min, value, snap, set } = bindingOf(element, context);
  const { max, tick, spacing = 80 } = element;
  const fixed = element.moves === 'pointer';
  const unit = fixed ? (width - 4 * MARGIN) / (max - min) : spacing / tick;
  const state = keep(element, context, () => ({ scroller: new Scroller('x'), written: NaN }));
  const { scroller } = state;
  scroller.range = (max - min) * unit;
  // The app has set the variable itself.
  if (value !== state.written) scroller.jumpTo((value - min) * unit);
  state.written = value;
  scroller.onMove = () => {
    state.written = snap(min + scroller.offset / unit);
    set(state.written);
  };

  const origin = fixed ? 2 * MARGIN : width / 2 - scroller.offset;
  const area = rect(0, 0, width, TIMELINE_HEIGHT);
  const shapes = [box(area, theme.container, 8)];
  const children: View[] = [];
  const gap = tick * unit;
  // Ticks a little past either edge still show a part of their label.
  const lastTick = Math.min((max - min) / tick + 1e-9, (width - origin) / gap + 1);
  for (let i = Math.max(0, Math.floor(-origin / gap)); i <= lastTick; i += 1) {
    const [x, reading] = [origin + i * gap, Number((min + i * tick).toFixed(6))];
    const text = element.labels === 'time' ? asTime(reading) : String(reading);
    const label = labelView(text, width, { size: 13, color: theme.muted });
    shapes.push(box(rect(x - 0.5, 32, 1, 24), theme.outline));
    children.push({ ...label, x: x - label.width / 2, y: 8 });
  }
  children.push({
    className: 'android.view.View',
    id: `${packageName}:id/pointer`,
    ...rect(origin + scroller.offset - 2, 28, 4, TIMELINE_HEIGHT - 28),
    shapes: [box(rect(0, 0, 4, TIMELINE_HEIGHT - 28), theme.primary, 2)],
  });
  const view = { className: 'android.view.ViewGroup', ...area, shapes, children, clips: true };
  if (!fixed) return { ...view, scroller };
  return {
    ...view,
    follower: { axes: ['x'], seeks: true, move: (x) => void set(min + (x - origin) / unit) },
  };
}
