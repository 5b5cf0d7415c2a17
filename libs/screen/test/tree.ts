import { escapeUTF8 } from 'entities/escape';
import type { Target } from '#contracts';
import { aim, parseScreen, type Screen } from '../src/index.ts';

type Attributes = Record<string, string | number | boolean>;

/** One element of a tree, in the dialect of `uiautomator dump`. */
export function node(bounds: number[], attributes: Attributes = {}, ...children: string[]) {
  const [left, top, right, bottom] = bounds;
  const all = {
    class: 'android.view.View',
    package: 'com.example',
    ...attributes,
    bounds: `[${left},${top}][${right},${bottom}]`,
  };
  const written = Object.entries(all).map(
    ([name, value]) => `${name}="${escapeUTF8(String(value)).replaceAll('\n', '&#10;')}"`,
  );
  return `<node ${written.join(' ')}>${children.join('')}</node>`;
}

export const page = (...children: string[]) => node([0, 0, 1000, 2000], {}, ...children);
export const label = (top: number, text: string, more: Attributes = {}) =>
  node([50, top, 450, top + 60], { text, ...more });
export const button = (top: number, text: string, more: Attributes = {}) =>
  label(top, text, { clickable: true, ...more });

export const xmlOf = (...windows: string[]) =>
  `<?xml version='1.0' ?><hierarchy rotation="0">${windows.join('')}</hierarchy>`;

/** Windows go topmost first. */
export const screenOf = (...windows: string[]) =>
  parseScreen(xmlOf(...windows), { keyboardPackage: 'com.example.keys' });

/** Where a tap would go, or why it is refused. */
export function tapPoint(screen: Screen, target: Target) {
  const found = aim(screen, target);
  return 'value' in found ? found.value.point : found.why();
}

export const keyboard = node(
  [0, 60, 1000, 2000],
  { package: 'com.example.keys' },
  node([0, 1300, 100, 1400], { package: 'com.example.keys', 'content-desc': 'Done', clickable: true }),
);
export const statusBar = node([0, 0, 1000, 60], { package: 'com.android.systemui' }, label(0, '12:00'));
