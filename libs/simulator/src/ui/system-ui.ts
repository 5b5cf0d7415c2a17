import { KEYCODES } from '../keycodes.ts';
import { textWidth } from './font.ts';
import { box, frameLayout, iconIn, labelView, lineIn, rect, textView } from './shapes.ts';
import { DEFAULT_COLOR } from './theme.ts';
import { NAVIGATION_BAR, STATUS_BAR, toNodes, type Metrics, type View, type Window } from './view.ts';

export const SYSTEM_UI = 'com.android.systemui';
export const LAUNCHER = 'com.android.launcher3';
export const LAUNCHER_ACTIVITY = `${LAUNCHER}.Launcher`;

// The clock stands still, as in Android's demo mode, so that equal screens give equal images.
const CLOCK = '10:30';
const IMAGE = 'android.widget.ImageView';

export interface LauncherEntry {
  label: string;
  icon?: string;
  color?: string;
  open: () => void;
}

const inkOn = (dark: boolean): string => (dark ? '#f1f1f4' : '#3b3d42');

export function systemWindow(id: number, title: string, root: View, metrics: Metrics): Window {
  return { id, type: 'system', title, packageName: SYSTEM_UI, root: toNodes(root, id, metrics) };
}

export function statusBar(metrics: Metrics, dark: boolean): Window {
  const color = inkOn(dark);
  const signal = [iconIn(rect(0, 0, 18, 18), 'wifi', 17, color)];
  const cell = [box(rect(5, 3.5, 8.5, 13), color, 1.5), box(rect(7.5, 2, 3.5, 2), color)];
  const root = frameLayout(rect(0, 0, metrics.width, STATUS_BAR), [
    { ...labelView(CLOCK, 80, { size: 14, medium: true, color }), id: `${SYSTEM_UI}:id/clock`, x: 18, y: 6 },
    { className: IMAGE, desc: 'Wifi signal full.', ...rect(metrics.width - 56, 6, 18, 18), shapes: signal },
    { className: IMAGE, desc: 'Battery 100 percent.', ...rect(metrics.width - 35, 6, 18, 18), shapes: cell },
  ]);
  return systemWindow(1, 'StatusBar', { ...root, id: `${SYSTEM_UI}:id/status_bar` }, metrics);
}

/** With gestures, there is nothing to press, and it holds only a handle. */
export function navigationBar(metrics: Metrics, dark: boolean, press?: (keycode: number) => void): Window {
  const buttons = [
    { desc: 'Back', id: 'back', icon: 'triangle', keycode: KEYCODES.BACK },
    { desc: 'Home', id: 'home', icon: 'circle', keycode: KEYCODES.HOME },
    { desc: 'Overview', id: 'recent_apps', icon: 'square', keycode: KEYCODES.APP_SWITCH },
  ].map(({ desc, id, icon, keycode }, i): View => ({
    className: IMAGE,
    id: `${SYSTEM_UI}:id/${id}`,
    desc,
    ...rect(metrics.width / 2 - 140 + i * 100, 0, 80, NAVIGATION_BAR),
    shapes: [iconIn(rect(0, 0, 80, NAVIGATION_BAR), icon, 22, inkOn(dark))],
    onTap: () => press?.(keycode),
  }));
  const area = rect(0, metrics.height - NAVIGATION_BAR, metrics.width, NAVIGATION_BAR);
  const handle = box(rect(metrics.width / 2 - 54, NAVIGATION_BAR - 14, 108, 4), inkOn(dark), 2);
  const root = press ? frameLayout(area, buttons) : frameLayout(area, [], [handle]);
  return systemWindow(2, 'NavigationBar0', root, metrics);
}

function wallpaper({ width, height }: Metrics, children: View[]): View {
  const whole = rect(0, 0, width, height);
  return frameLayout(whole, children, [
    box(whole, '#1d2b4a'),
    box(rect(-width * 0.5, height * 0.5, width * 1.5, width * 1.5), '#263a63', width),
    box(rect(width * 0.3, height * 0.68, width * 1.3, width * 1.3), '#31497b', width),
  ]);
}

export function launcherWindow(id: number, content: View, metrics: Metrics): Window {
  const root = toNodes(wallpaper(metrics, [content]), id, metrics);
  const title = `${LAUNCHER}/${LAUNCHER_ACTIVITY}`;
  return { id, type: 'application', title, packageName: LAUNCHER, root, focusable: true, dark: true };
}

export function launcher(metrics: Metrics, entries: LauncherEntry[]): Window {
  const cell = (metrics.width - 16) / 4;
  const icons = entries.map(({ label, icon = 'apps', color = DEFAULT_COLOR, open }, i): View => {
    const disc = rect(cell / 2 - 29, 8, 58, 58);
    const caption = lineIn(rect(0, 72, cell, 20), label, { size: 13, color: '#ffffff', align: 'center' });
    return {
      className: 'android.widget.TextView',
      text: label,
      desc: label,
      ...rect(8 + (i % 4) * cell, 90 + Math.floor(i / 4) * 108, cell, 100),
      shapes: [box(disc, '#ffffff', 29), iconIn(disc, icon, 30, color), caption],
      onTap: open,
    };
  });
  const workspace = {
    ...frameLayout(rect(0, 0, metrics.width, metrics.height), icons),
    id: `${LAUNCHER}:id/workspace`,
  };
  return launcherWindow(4, workspace, metrics);
}

export function keyguard(metrics: Metrics, secure: boolean): Window {
  const line = (text: string, id: string, size: number, y: number): View => ({
    ...textView(text, metrics.width, { size, color: '#e8edfb', align: 'center' }),
    id: `${SYSTEM_UI}:id/${id}`,
    y,
  });
  const root = wallpaper(metrics, [
    line(CLOCK, 'lockscreen_clock_view', 84, metrics.height * 0.2),
    line(
      secure ? 'Enter your PIN' : 'Swipe up to open',
      'keyguard_indication_text',
      16,
      metrics.height - 120,
    ),
  ]);
  return { ...systemWindow(5, 'NotificationShade', root, metrics), focusable: true, dark: true };
}

/** Drawn, but no part of any tree: a starting app's splash screen. */
export function splash(metrics: Metrics, icon = 'apps', color = DEFAULT_COLOR): Window {
  const whole = rect(0, 0, metrics.width, metrics.height);
  return systemWindow(
    6,
    'Splash Screen',
    frameLayout(whole, [], [box(whole, '#fbfbfd'), iconIn(whole, icon, 96, color)]),
    metrics,
  );
}

/** Drawn, but no part of any tree: a toast reaches accessibility only as an event. */
export function toast(metrics: Metrics, text: string): Window {
  const width = Math.min(metrics.width - 32, textWidth(text, 14) + 40);
  const pill = rect(0, 0, width, 44);
  const shapes = [
    box(pill, '#303136', 22),
    lineIn(pill, text, { size: 14, color: '#f3f3f6', align: 'center' }),
  ];
  const area = rect((metrics.width - width) / 2, metrics.height - 180, width, 44);
  return systemWindow(7, 'Toast', frameLayout(area, [], shapes), metrics);
}
