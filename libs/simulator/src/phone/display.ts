import type { App } from '../app/schema.ts';
import type { Field } from '../ui/field.ts';
import { Keyboard, keyboardHeight } from '../ui/keyboard.ts';
import { dialogView, type DialogContent } from '../ui/page.ts';
import { keyguard, launcher, navigationBar, splash, statusBar, toast } from '../ui/system-ui.ts';
import { makeTheme } from '../ui/theme.ts';
import { toNodes, type Metrics, type Window } from '../ui/view.ts';
import type { Device } from './device.ts';

export interface Panel {
  width: number;
  height: number;
  density: number;
}

/** The screen at one moment. Sizes are pixels, as rotated. */
export interface Scene {
  width: number;
  height: number;
  scale: number;
  rotation: number;
  /** The windows that take touches, bottom first. */
  windows: Window[];
  /** Those, and what is only drawn. */
  painted: Window[];
  active: Window | undefined;
}

const TOAST_SHOWN_MS = 2000;
const TOAST_REMEMBERED_MS = 3500;

/** A capture does not say its density, so this assumes a phone of ordinary width. */
export function panelOf(app: App | undefined): Panel | undefined {
  if (!app || !('captures' in app)) return undefined;
  const across = Math.min(app.width, app.height);
  return {
    width: app.width,
    height: app.height,
    density: across < 720 ? 180 : Math.round((across * 420) / 1080),
  };
}

const lookOf = (app: App): { icon?: string; color?: string } =>
  'screens' in app ? { icon: app.icon, color: app.color } : {};

function errorDialog(title: string, content: DialogContent, metrics: Metrics): Window {
  const root = toNodes(dialogView(content, makeTheme(), metrics), 8, metrics);
  return { id: 8, type: 'system', title, packageName: 'android', root, modal: true, focusable: true };
}

/** The window manager: composes the scene, and knows when it last changed. */
export class Display {
  readonly keyboard = new Keyboard();
  override: Partial<Panel> = {};
  awake = true;
  lock: 'none' | 'swipe' | 'secure' = 'none';
  readonly #device: Device;
  readonly #panel: Panel;
  #scene: Scene | undefined;
  #sceneExpires = 0;
  #stillFrom = -Infinity;
  #layoutDue = false;
  #toast: { text: string; at: number } | undefined;
  #lastWindowId = 20;

  constructor(device: Device, panel: Panel) {
    this.#device = device;
    this.#panel = panel;
  }

  /** Captures of several sizes can share a phone, so the one in front decides. */
  get panel(): Panel {
    return panelOf(this.#device.activities.front?.app) ?? this.#panel;
  }

  get rotation(): number {
    const { system } = this.#device.settings;
    const fixed = system.get('accelerometer_rotation') === '1' || panelOf(this.#device.activities.front?.app);
    return fixed ? 0 : Number(system.get('user_rotation')) & 3;
  }

  /** The field that keys go to. */
  get focusedField(): Field | undefined {
    const task = this.#device.activities.front;
    return this.lock === 'none' && !task?.hung ? task?.process.focusedField : undefined;
  }

  /** The toast that the server still remembers. */
  get recentToast(): string | undefined {
    return this.#toast && performance.now() - this.#toast.at < TOAST_REMEMBERED_MS
      ? this.#toast.text
      : undefined;
  }

  /** When the last accessibility event was sent; in the future while something moves. */
  get lastEvent(): number {
    return this.#device.activities.front?.process.restless ? performance.now() : this.#stillFrom;
  }

  newWindowId(): number {
    return ++this.#lastWindowId;
  }

  changed(animationMs = 0): void {
    this.#stillFrom = Math.max(this.#stillFrom, performance.now() + animationMs);
    this.#scene = undefined;
    if (this.#layoutDue) return;
    // Laying out starts the slides, which must not wait until somebody looks.
    this.#layoutDue = true;
    queueMicrotask(() => {
      if (!this.#device.power.aborted) this.scene();
      this.#layoutDue = false;
    });
  }

  showKeyboard(shown: boolean): void {
    this.keyboard.shown = shown;
    this.changed();
  }

  showToast(text: string): void {
    this.#toast = { text, at: performance.now() };
    this.changed();
  }

  /** Going to sleep locks the phone. */
  setAwake(awake: boolean): void {
    this.awake = awake;
    this.setLock(!awake && this.lock === 'none' ? 'swipe' : this.lock);
  }

  setLock(lock: Display['lock']): void {
    this.lock = lock;
    this.showKeyboard(this.keyboard.shown && lock === 'none');
  }

  dismissKeyguard(): void {
    if (this.lock === 'swipe' && this.awake) this.setLock('none');
  }

  scene(): Scene {
    const now = performance.now();
    if (this.#scene && now < this.#sceneExpires) return this.#scene;
    const toastEnds = (this.#toast?.at ?? -Infinity) + TOAST_SHOWN_MS;
    const scene = this.#compose(now < toastEnds ? this.#toast?.text : undefined);
    this.#scene = scene;
    this.#sceneExpires = now < this.#stillFrom ? now : now < toastEnds ? toastEnds : Infinity;
    return scene;
  }

  #compose(toastText: string | undefined): Scene {
    const { rotation } = this;
    const panel = { ...this.panel, ...this.override };
    const [width, height] = rotation % 2 === 1 ? [panel.height, panel.width] : [panel.width, panel.height];
    const scale = panel.density / 160;
    const metrics = { width: width / scale, height: height / scale, scale };
    const task = this.lock === 'none' ? this.#device.activities.front : undefined;
    const windows = this.#content(metrics);
    const active = windows.findLast((window) => window.focusable);
    const dark = windows[0]?.dark ?? false;
    const field = this.focusedField;
    if (this.keyboard.shown && field) windows.push(this.keyboard.window(field, metrics, dark));
    // A capture is served as it was taken, and its targets may lie where these bars would.
    if (!panelOf(task?.app)) {
      const press = (keycode: number): void => this.#device.keys.handle(keycode);
      windows.push(statusBar(metrics, dark), navigationBar(metrics, dark, press));
    }
    const painted = [...windows];
    if (task && !task.drawn) painted.unshift(splash(metrics, lookOf(task.app).icon, lookOf(task.app).color));
    if (toastText !== undefined) painted.push(toast(metrics, toastText));
    return { width, height, scale, rotation, windows, painted: this.awake ? painted : [], active };
  }

  #content(metrics: Metrics): Window[] {
    if (this.lock !== 'none') return [keyguard(metrics, this.lock === 'secure')];
    const { activities, packages } = this.#device;
    const { front: task, crashNotice } = activities;
    if (task) {
      const own = task.drawn
        ? task.process.windows(metrics, this.keyboard.shown ? keyboardHeight(metrics) : 0)
        : [];
      if (!task.hung) return [...own];
      const wait = (): void => {
        task.hung = false;
        this.changed();
      };
      const buttons = [
        {
          text: 'Close app',
          id: 'android:id/aerr_close',
          onTap: () => activities.forceStop(task.app.package),
        },
        { text: 'Wait', id: 'android:id/aerr_wait', onTap: wait },
      ];
      const content = { title: `${task.app.label} isn't responding`, buttons };
      return [...own, errorDialog(`Application Not Responding: ${task.app.package}`, content, metrics)];
    }
    const entries = packages
      .all()
      .flatMap(({ app, storage }) =>
        app ? [{ label: app.label, ...lookOf(app), open: () => void activities.launch(app, storage) }] : [],
      );
    if (!crashNotice) return [launcher(metrics, entries)];
    const buttons = [
      { text: 'Close app', id: 'android:id/aerr_close', onTap: () => activities.bringToFront(undefined) },
    ];
    const content = { title: `${crashNotice.label} keeps stopping`, buttons };
    return [
      launcher(metrics, entries),
      errorDialog(`Application Error: ${crashNotice.package}`, content, metrics),
    ];
  }
}
