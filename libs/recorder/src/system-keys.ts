import type { Key } from '#contracts';
import { heightOf, type Screen, shortId, SYSTEM_UI, visibleElements, widthOf, type Window } from '#screen';
import { elementsAt, windowAt } from './hit.ts';
import { distance, type Stroke } from './stroke.ts';
import type { Manner } from './subject.ts';

/** As Android's generic key layout maps them. */
export const HARDWARE_KEYS: Partial<Record<string, Key>> = {
  KEY_BACK: 'back',
  KEY_HOMEPAGE: 'home',
  KEY_APPSELECT: 'recents',
  KEY_VOLUMEUP: 'volume_up',
  KEY_VOLUMEDOWN: 'volume_down',
  KEY_ENTER: 'enter',
  KEY_KPENTER: 'enter',
  KEY_TAB: 'tab',
  KEY_ESC: 'escape',
  KEY_UP: 'up',
  KEY_DOWN: 'down',
  KEY_LEFT: 'left',
  KEY_RIGHT: 'right',
};
/** The keys of a real keyboard that write. */
export const WRITING_KEY =
  /^KEY_(?:(?:KP)?[A-Z\d]|SPACE|BACKSPACE|DELETE|MINUS|EQUAL|DOT|COMMA|SLASH|BACKSLASH|SEMICOLON|APOSTROPHE|GRAVE|(?:LEFT|RIGHT)BRACE)$/;

const BAR_BUTTONS: Partial<Record<string, Key>> = { back: 'back', home: 'home', recent_apps: 'recents' };
/** How near its edge a gesture starts, and how far it goes at least, in dp. */
const EDGE = { side: 30, bottom: 32, top: 28, travel: 24 };
/** A finger that stops on its way up opens the recent apps. */
const PAUSE_MS = 150;
const LOCK_SCREEN =
  /\/(?:keyguard_(?:indication_text|security_container|\w*(?:pin|password|pattern)_view)|lockPatternView|pinEntry)$/;

export function isLockScreen(screen: Screen): boolean {
  return visibleElements(screen).some(({ id }) => id.startsWith(SYSTEM_UI) && LOCK_SCREEN.test(id));
}

/** The key that a touch on a bar or from an edge stands for; `unknown` if the system took it for something else. */
export function systemKey(
  stroke: Stroke,
  screen: Screen,
  after: Screen | undefined,
  manner: Manner,
): Key | 'unknown' | undefined {
  const gesture = stroke.moved ? edgeGesture(stroke, screen, manner) : undefined;
  const bar = windowAt(screen, stroke.from);
  // With gestures, the bar lets taps through to the app, or to the keyboard's own buttons.
  if (gesture || bar?.kind !== 'system') return gesture;
  if (stroke.moved || stroke.ms >= manner.longPressMs) return 'unknown';
  const named = elementsAt(screen, stroke.from).map((button) => BAR_BUTTONS[shortId(button)]);
  if (bar.elements.length > 0 || manner.gestures) return named.find(Boolean) ?? 'unknown';
  return unreadButton(stroke, bar, after);
}

function edgeGesture(
  { from, to, direction, restMs }: Stroke,
  { width, height }: Screen,
  { scale, gestures }: Manner,
): Key | 'unknown' | undefined {
  const [x, y] = from;
  if (distance(from, to) < EDGE.travel * scale) return undefined;
  if (y < EDGE.top * scale && direction === 'down') return 'notifications';
  if (!gestures) return undefined;
  if (y >= height - EDGE.bottom * scale)
    return direction !== 'up' ? 'unknown' : restMs >= PAUSE_MS ? 'recents' : 'home';
  const inward = x < EDGE.side * scale ? 'right' : x >= width - EDGE.side * scale ? 'left' : undefined;
  return direction === inward ? 'back' : undefined;
}

/** Home is in the middle. Makers differ on which side Back is, so that is told by what came of the tap. */
function unreadButton({ from }: Stroke, { area }: Window, after: Screen | undefined): Key | 'unknown' {
  const length = Math.max(widthOf(area), heightOf(area));
  const along = widthOf(area) > heightOf(area) ? from[0] - area[0] : from[1] - area[1];
  // In dp a button is at least 80 long, and the bar 48 thick.
  if (Math.abs(along - length / 2) < Math.min(widthOf(area), heightOf(area))) return 'home';
  if (!after) return 'unknown';
  const overview = /(?:launcher|systemui|home)\w*:id\/(?:overview_panel|recents_view)$/;
  return visibleElements(after).some(({ id }) => overview.test(id)) ? 'recents' : 'back';
}
