import type { Element, Group } from '../app/element-schema.ts';
import { asList, evaluate, withNames } from '../app/expression.ts';
import { asWebContent, mergedView, scrollView } from './containers.ts';
import { fill, keep, MARGIN, type LayoutContext } from './layout-context.ts';
import { Scroller, type Axis } from './scroller.ts';
import { box, rect } from './shapes.ts';
import type { View } from './view.ts';
import { widgetView } from './widgets.ts';

const GAP = 12;
const STRIP_CELL = 140;
const WEB_VIEW_HEIGHT = 560;

interface Placed {
  element: Element;
  context: LayoutContext;
}

function repetitions(element: Element, context: LayoutContext): LayoutContext[] {
  if (!('children' in element) || element.each === undefined) return [context];
  return asList(evaluate(element.each, context.scope)).map((item, index) => ({
    ...context,
    copy: `${context.copy}/${index}`,
    scope: withNames(context.scope, { [element.as ?? 'item']: item, index }),
  }));
}

/** Repeats what has an `each`, and drops what an `if` hides. */
function expand(elements: Element[], outer: LayoutContext): Placed[] {
  return elements.flatMap((element) =>
    repetitions(element, outer)
      .filter(({ scope }) => evaluate(element.if ?? 'true', scope))
      .map((context) => ({ element, context })),
  );
}

const isToggle = (element: Element): boolean => ['switch', 'checkbox', 'radio'].includes(element.type);

/** List rows reach from edge to edge and touch each other; the rest keeps a margin. */
function isFullBleed(element: Element): boolean {
  if ('children' in element) return element.type === 'column' && element.children.every(isFullBleed);
  return element.type === 'item' || (isToggle(element) && 'text' in element);
}

/** Stacks elements from the top. */
export function column(elements: Element[], width: number, context: LayoutContext, margin = MARGIN): View {
  const children: View[] = [];
  let y = 0;
  let afterRow = false;
  for (const placed of expand(elements, context)) {
    const bleeds = isFullBleed(placed.element);
    if (children.length > 0 && !(bleeds && afterRow)) y += bleeds ? GAP / 2 : GAP;
    const inset = bleeds ? 0 : margin;
    const view = elementView(placed, width - 2 * inset);
    children.push({ ...view, x: view.x + inset, y: view.y + y });
    y += view.height;
    afterRow = bleeds;
  }
  return { className: 'android.widget.LinearLayout', ...rect(0, 0, width, y), children };
}

function fixedWidth(element: Element): number | undefined {
  if (element.type === 'icon') return 48;
  return element.width ?? (isToggle(element) && !('text' in element) ? 52 : undefined);
}

/** Sets elements side by side. With no flexible element, or no limit, the row is only as wide as they are. */
export function row(elements: Element[], width: number, context: LayoutContext, gap = GAP): View {
  const cells = expand(elements, context);
  const widths = cells.map(({ element }) => fixedWidth(element));
  const taken = widths.reduce<number>((sum, each) => sum + (each ?? 0) + gap, -gap);
  const share =
    width === Infinity
      ? STRIP_CELL
      : Math.max(0, width - taken) / widths.filter((each) => each === undefined).length;
  const views = cells.map((cell, i) => elementView(cell, widths[i] ?? share));
  const height = Math.max(0, ...views.map((view) => view.height));
  let x = 0;
  const children = views.map((view) => {
    const placed = { ...view, x: view.x + x, y: view.y + (height - view.height) / 2 };
    x += view.width + gap;
    return placed;
  });
  return { className: 'android.widget.LinearLayout', ...rect(0, 0, Math.max(0, x - gap), height), children };
}

function groupView(group: Group, width: number, context: LayoutContext): View {
  const scrolling = (axis: Axis, content: View, height: number): View =>
    scrollView(
      rect(0, 0, width, height),
      content,
      keep(group, context, () => new Scroller(axis)),
    );
  if (group.type === 'row') return row(group.children, width, context);
  if (group.type === 'merged') return mergedView(row(group.children, width, context));
  if (group.type === 'strip') {
    const cells = row(group.children, Infinity, context);
    return scrolling('x', cells, cells.height);
  }
  if (group.type === 'column') {
    const stack = column(group.children, width, context, 0);
    return group.height === undefined ? stack : scrolling('y', stack, group.height);
  }
  if (group.type === 'webview') {
    const page = asWebContent(column(group.children, width, context, 0));
    const view = scrolling('y', page, group.height ?? WEB_VIEW_HEIGHT);
    return { ...view, className: 'android.webkit.WebView', offscreen: group.offscreen ?? 'unclipped' };
  }
  const content = column(group.children, width, context);
  const area = rect(0, 0, width, content.height + 2 * MARGIN);
  return {
    className: 'androidx.cardview.widget.CardView',
    ...area,
    shapes: [box(area, context.theme.container, 16)],
    children: [{ ...content, y: MARGIN }],
  };
}

function elementView({ element, context }: Placed, width: number): View {
  const { scope } = context;
  const view =
    'children' in element ? groupView(element, width, context) : widgetView(element, width, context);
  const {
    on_tap: tapped,
    on_long_press: pressed,
    on_double_tap: doubled,
    on_drop: dropped,
    slide_in: slide,
  } = element;
  if (element.id) view.id = `${context.packageName}:id/${fill(element.id, context)}`;
  if (element.desc) view.desc = fill(element.desc, context);
  if (element.enabled !== undefined) view.disabled = !evaluate(element.enabled, scope);
  if (tapped || element.type === 'button') {
    const builtIn = view.onTap;
    view.onTap = (x) => {
      builtIn?.(x);
      context.run(tapped ?? [], scope);
    };
  }
  if (pressed) view.onLongPress = () => context.run(pressed, scope);
  if (doubled) view.onDoubleTap = () => context.run(doubled, scope);
  if (element.drag !== undefined) view.dragged = evaluate(element.drag, scope);
  if (dropped) view.onDrop = (dragged) => context.run(dropped, withNames(scope, { dragged }));
  if (slide) {
    const left = context.slide(element, slide.ms);
    view.x += (slide.dx ?? 0) * left;
    view.y += (slide.dy ?? 0) * left;
  }
  return view;
}
