import type { Bounds } from '#contracts';
import type { Foreground } from '#engine';
import type { ScreenContext } from '#screen';
import type { Link } from '../adb/link.ts';
import { sh } from '../adb/quote.ts';

const FRAME = /\b(?:mFrame|frame)=\[(\d+),(\d+)\]\[(\d+),(\d+)\]/;
/** For up to two hours after an ANR, the dump opens with all the windows and the focus of that moment. */
const LAST_ANR = /^WINDOW MANAGER LAST ANR[^]*?(?=^WINDOW MANAGER POLICY STATE)/m;

export async function foreground(link: Link, signal: AbortSignal): Promise<Foreground | undefined> {
  // The whole dump: which of its sections holds the focus has changed between versions.
  return parseForeground((await link.shell(sh`dumpsys window`, { signal })).stdout);
}

/** The activity in front, from `dumpsys window`. */
export function parseForeground(whole: string): Foreground | undefined {
  const dump = whole.replace(LAST_ANR, '');
  const named = (pattern: RegExp): string[] => [...dump.matchAll(pattern)].map(([, name = '']) => name);
  const activities = named(/mFocusedApp=.*?ActivityRecord\{\S+ u\d+ ([\w.]+\/[^\s}]*)/g);
  const focus = named(/mCurrentFocus=Window\{\S+ u\d+ ([\w.]+\/[^\s}]*)/g);
  // A foldable names one of each for every display.
  const agreed = activities.find((each) => focus.map(packageOf).includes(packageOf(each)));
  const activity = agreed ?? activities[0] ?? focus[0] ?? topActivity(dump);
  if (activity === undefined) return undefined;
  return { app: packageOf(activity), activity, focused: agreed !== undefined };
}

function packageOf(activity: string): string {
  return activity.slice(0, activity.indexOf('/'));
}

export async function keyboardWanted(link: Link, signal: AbortSignal): Promise<boolean> {
  return (await link.shell(sh`dumpsys input_method`, { signal })).stdout.includes('mInputShown=true');
}

function windowsIn(dump: string): string[] {
  return dump.split(/^\s*Window #\d+ /m).slice(1);
}

function isShown(window: string): boolean {
  return window.includes('isVisible=')
    ? /\bisVisible=true/.test(window)
    : window.includes('mHasSurface=true');
}

/** Where no focus is named: the highest shown window that belongs to an activity. */
function topActivity(dump: string): string | undefined {
  return windowsIn(dump)
    .filter((window) => isShown(window) && /\bty=(?:1|BASE_APPLICATION)\b/.test(window))
    .map((window) => /^Window\{\S+ u\d+ ([\w.]+\/[^\s}]*)/.exec(window)?.[1])
    .find(Boolean);
}

export async function keyboardArea(link: Link, signal: AbortSignal): Promise<Bounds | undefined> {
  return parseKeyboardArea((await link.shell(sh`dumpsys window InputMethod`, { signal })).stdout);
}

/** Where a shown keyboard takes touches. Its window's frame may be the whole screen. */
export function parseKeyboardArea(dump: string): Bounds | undefined {
  const window = windowsIn(dump).find((text) => /^Window\{\S+ u\d+ InputMethod\}/.test(text));
  if (window === undefined || !isShown(window)) return undefined;
  const numbers = (pattern: RegExp): Bounds | undefined => boundsIn(window, pattern);
  const region = numbers(/touchable region=SkRegion\(\((\d+),(\d+),(\d+),(\d+)\)/);
  const frame = numbers(FRAME);
  const inset = numbers(/mGivenContentInsets=\[(\d+),(\d+)\]\[(\d+),(\d+)\]/)?.[1] ?? 0;
  if (!frame) return region;
  return [frame[0], region?.[1] ?? frame[1] + inset, frame[2], frame[3]];
}

/** Where a shown navigation bar lies. On some devices the launcher draws it, as its task bar. */
export function parseNavigationBar(dump: string): Bounds | undefined {
  const window = windowsIn(dump).find(
    (text) => /^Window\{\S+ u\d+ (?:NavigationBar0?|Taskbar)\}/.test(text) && isShown(text),
  );
  return window === undefined ? undefined : boundsIn(window, FRAME);
}

function boundsIn(window: string, pattern: RegExp): Bounds | undefined {
  return pattern.exec(window)?.slice(1).map(Number) as Bounds | undefined;
}

export async function screenContext(link: Link, signal: AbortSignal): Promise<ScreenContext> {
  const { stdout } = await link.shell(sh`wm size; settings get secure default_input_method`, { signal });
  return { display: parseDisplaySize(stdout), keyboardPackage: /^([\w.]+)\//m.exec(stdout)?.[1] };
}

/** The size that coordinates are in, from `wm size`. An override, where there is one, comes last. */
export function parseDisplaySize(output: string): { width: number; height: number } | undefined {
  const size = [...output.matchAll(/(?:Physical|Override) size: (\d+)x(\d+)/g)].at(-1);
  return size && { width: Number(size[1]), height: Number(size[2]) };
}

/** From `wm density`, likewise. */
export function parseDensity(output: string): number | undefined {
  const density = [...output.matchAll(/density: (\d+)/g)].at(-1);
  return density && Number(density[1]);
}
