import { asText, lookUp } from '../app/expression.ts';
import { fill, MARGIN, type LayoutContext, type Widget } from './layout-context.ts';
import { border, box, iconIn, labelView, rect } from './shapes.ts';
import { mix, type Theme } from './theme.ts';
import type { Shape, View } from './view.ts';

export function pictureView(
  element: { icon?: string; color?: string },
  width: number,
  height: number,
  context: LayoutContext,
): View {
  const { theme } = context;
  const asked = fill(element.color, context);
  const color = /^#[\da-f]{6}$/i.test(asked) ? asked : theme.primary;
  const area = rect(0, 0, width, height);
  const side = Math.min(width, height);
  const shapes = [
    box(area, mix(theme.surface, color, 0.15), Math.min(24, side / 4)),
    iconIn(area, fill(element.icon, context), side * 0.58, color),
  ];
  return { className: 'android.widget.ImageView', ...area, shapes };
}

/** Something before, a title over a subtitle, and something after. */
function listRow(
  words: { text?: string; subtitle?: string },
  width: number,
  context: LayoutContext,
  { leading, trailing }: { leading?: View; trailing?: View },
): View {
  const { theme, packageName } = context;
  const left = MARGIN + (leading ? leading.width + MARGIN : 0);
  const room = width - left - MARGIN - (trailing ? trailing.width + MARGIN : 0);
  const [title, subtitle] = [fill(words.text, context), fill(words.subtitle, context)];
  const lines: View[] = [];
  if (title)
    lines.push({ ...labelView(title, room, { size: 17, color: theme.text }), id: `${packageName}:id/title` });
  if (subtitle)
    lines.push({
      ...labelView(subtitle, room, { size: 14, color: theme.muted }),
      id: `${packageName}:id/summary`,
    });
  const textHeight = lines.reduce((sum, line) => sum + line.height, 0);
  const height = Math.max(56, textHeight + 28, leading && leading.height > 48 ? leading.height + 20 : 0);
  const centred = (view: View, x: number): View => ({ ...view, x, y: (height - view.height) / 2 });
  const top = (height - textHeight) / 2;
  const children = lines.map((line, i) => ({
    ...line,
    x: left,
    y: top + (i > 0 ? textHeight - line.height : 0),
  }));
  if (leading) children.unshift(centred(leading, MARGIN));
  if (trailing) children.push(centred(trailing, width - MARGIN - trailing.width));
  return { className: 'android.widget.LinearLayout', ...rect(0, 0, width, height), children };
}

export function itemView(element: Widget<'item'>, width: number, context: LayoutContext): View {
  const { theme, packageName } = context;
  const [name, after] = [fill(element.icon, context), fill(element.trailing, context)];
  const glyph = rect(0, 0, 32, 32);
  const leading = element.color
    ? pictureView(element, 64, 64, context)
    : { className: 'android.widget.ImageView', ...glyph, shapes: [iconIn(glyph, name, 24, theme.muted)] };
  const trailing = {
    ...labelView(after, width / 2, { size: 16, medium: true, color: theme.text }),
    id: `${packageName}:id/value`,
  };
  return listRow(element, width, context, {
    leading: name ? leading : undefined,
    trailing: after ? trailing : undefined,
  });
}

function toggleShapes(type: 'switch' | 'checkbox' | 'radio', on: boolean, theme: Theme): Shape[] {
  if (type === 'switch') {
    const track = rect(0, 8, 52, 32);
    if (on) return [box(track, theme.primary, 16), box(rect(24, 12, 24, 24), theme.onPrimary, 12)];
    return [
      box(track, theme.container, 16),
      border(track, theme.outline, 16, 2),
      box(rect(8, 16, 16, 16), theme.outline, 8),
    ];
  }
  const mark = rect(6, 14, 20, 20);
  if (!on) return [border(mark, theme.muted, type === 'radio' ? 10 : 3, 2)];
  if (type === 'radio')
    return [border(mark, theme.primary, 10, 2), box(rect(11, 19, 10, 10), theme.primary, 5)];
  return [box(mark, theme.primary, 3), iconIn(mark, 'check', 18, theme.onPrimary)];
}

export function toggleView(
  element: Widget<'switch' | 'checkbox' | 'radio'>,
  width: number,
  context: LayoutContext,
): View {
  const path = fill(element.bind, context);
  const current = lookUp(path, context.scope);
  const choice = element.type === 'radio' ? fill(element.value, context) : undefined;
  const checked = choice === undefined ? Boolean(current) : asText(current) === choice;
  const control: View = {
    className: `android.widget.${{ switch: 'Switch', checkbox: 'CheckBox', radio: 'RadioButton' }[element.type]}`,
    ...rect(0, 0, element.type === 'switch' ? 52 : 32, 48),
    checked,
    shapes: toggleShapes(element.type, checked, context.theme),
  };
  const onTap = (): void => context.assign(path, choice ?? !checked);
  if (element.text === undefined) return { ...control, onTap };
  // As in Android's own preferences, the row takes the tap and the control only shows the state.
  control.id = element.type === 'switch' ? 'android:id/switch_widget' : `android:id/${element.type}`;
  return {
    ...listRow(
      element,
      width,
      context,
      element.type === 'switch' ? { trailing: control } : { leading: control },
    ),
    onTap,
  };
}
