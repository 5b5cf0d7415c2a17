import type { App } from '../app/schema.ts';
import { keyboardHeight } from '../ui/keyboard.ts';
import { dialogView, type DialogContent } from '../ui/page.ts';
import { promptWindow, recents, shade, type Tile } from '../ui/system-panels.ts';
import { keyguard, launcher, type LauncherEntry } from '../ui/system-ui.ts';
import { makeTheme } from '../ui/theme.ts';
import { toNodes, type Metrics, type Window } from '../ui/view.ts';
import type { Task } from './activities.ts';
import type { Device } from './device.ts';

const TILES = [
  ['Internet', 'global', 'wifi_on'],
  ['Bluetooth', 'global', 'bluetooth_on'],
  ['Airplane mode', 'global', 'airplane_mode_on'],
  ['Auto-rotate', 'system', 'accelerometer_rotation'],
] as const;

export const lookOf = (app: App): { icon?: string; color?: string } =>
  'screens' in app ? { icon: app.icon, color: app.color } : {};

function errorDialog(title: string, content: DialogContent, metrics: Metrics): Window {
  const root = toNodes(dialogView(content, makeTheme(), metrics), 8, metrics);
  return { id: 8, type: 'system', title, packageName: 'android', root, modal: true, focusable: true };
}

const closeApp = (onTap: () => void): DialogContent['buttons'][number] => ({
  text: 'Close app',
  id: 'android:id/aerr_close',
  onTap,
});

function tiles({ settings, display }: Device): Tile[] {
  return TILES.map(([label, table, key]) => {
    const on = settings[table].get(key) === '1';
    const toggle = (): void => {
      settings[table].set(key, on ? '0' : '1');
      display.changed();
    };
    return { label, on, toggle };
  });
}

const entryOf = ({ activities }: Device, app: App): LauncherEntry => ({
  label: app.label,
  ...lookOf(app),
  open: () => void activities.launch(app),
});

export function homeWindow(device: Device, metrics: Metrics): Window {
  return launcher(
    metrics,
    device.packages.all().flatMap(({ app }) => (app ? [entryOf(device, app)] : [])),
  );
}

function taskWindows({ activities, display }: Device, task: Task, metrics: Metrics): Window[] {
  const keyboard = display.keyboard.shown ? keyboardHeight(metrics) : 0;
  const own = task.drawn ? task.process.windows(metrics, keyboard) : [];
  if (!task.hung) return own;
  const wait = (): void => {
    task.hung = false;
    display.changed();
  };
  const buttons = [
    closeApp(() => activities.forceStop(task.app.package)),
    { text: 'Wait', id: 'android:id/aerr_wait', onTap: wait },
  ];
  const content = { title: `${task.app.label} isn't responding`, buttons };
  return [...own, errorDialog(`Application Not Responding: ${task.app.package}`, content, metrics)];
}

function launcherWindows(device: Device, metrics: Metrics): Window[] {
  const { activities } = device;
  const { crashNotice } = activities;
  if (activities.overview) {
    const latestFirst = [...activities.tasks.values()].toReversed();
    return [
      recents(
        metrics,
        latestFirst.map(({ app }) => entryOf(device, app)),
      ),
    ];
  }
  if (!crashNotice) return [homeWindow(device, metrics)];
  const buttons = [closeApp(() => activities.bringToFront(undefined))];
  const content = { title: `${crashNotice.label} keeps stopping`, buttons };
  return [
    homeWindow(device, metrics),
    errorDialog(`Application Error: ${crashNotice.package}`, content, metrics),
  ];
}

/** The windows under the keyboard and the bars, bottom first. */
export function windowStack(device: Device, metrics: Metrics): Window[] {
  const { display, activities } = device;
  if (display.lock !== 'none') return [keyguard(metrics, display.lock === 'secure')];
  const { front, prompt } = activities;
  return [
    ...(front ? taskWindows(device, front, metrics) : launcherWindows(device, metrics)),
    ...(prompt ? [promptWindow(metrics, prompt)] : []),
    ...(display.shade ? [shade(metrics, display.shade, tiles(device))] : []),
  ];
}
