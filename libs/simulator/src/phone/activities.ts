import { CapturedProcess } from '../app/captured-process.ts';
import type { AppHost, AppProcess } from '../app/process.ts';
import { launcherActivity, type App } from '../app/schema.ts';
import { ScriptedProcess } from '../app/scripted-process.ts';
import type { Device } from './device.ts';
import { pause } from './latency.ts';
import type { Package } from './packages.ts';

export interface Task {
  id: number;
  pid: number;
  app: App;
  process: AppProcess;
  /** False while the splash screen shows. */
  drawn: boolean;
  /** Settles when the first frame is drawn, or the start is cut short. */
  started: Promise<void>;
  hung: boolean;
}

export function shortComponent(packageName: string, activity: string): string {
  return `${packageName}/${activity.startsWith(`${packageName}.`) ? activity.slice(packageName.length) : activity}`;
}

export const componentOf = (app: App): string => shortComponent(app.package, launcherActivity(app));

const APP_FLAGS = 952_745_540;

/** The activity manager: which apps run, and which is in front. */
export class Activities {
  readonly tasks = new Map<string, Task>();
  /** Undefined when the launcher shows. */
  front: Task | undefined;
  /** The "keeps stopping" dialog, which Android shows from an app's second crash on. */
  crashNotice: App | undefined;
  readonly #device: Device;
  readonly #crashed = new Set<string>();
  #started = 0;

  constructor(device: Device) {
    this.#device = device;
  }

  launch(app: App, storage: Package['storage']): { task: Task; state: 'COLD' | 'HOT' | 'TOP' } {
    const running = this.tasks.get(app.package);
    const state = running ? (running === this.front ? 'TOP' : 'HOT') : 'COLD';
    this.#device.log.write(
      'system',
      'I',
      'ActivityTaskManager',
      `START u0 {cmp=${componentOf(app)}} from uid 2000`,
    );
    const task = running ?? this.#start(app, storage);
    if (state !== 'TOP') this.bringToFront(task);
    return { task, state };
  }

  bringToFront(task: Task | undefined): void {
    this.front = task;
    this.crashNotice = undefined;
    this.#device.display.showKeyboard(false);
  }

  forceStop(name: string): void {
    this.#device.log.write('system', 'I', 'ActivityManager', `Force stopping ${name} user=0: from pid 2000`);
    this.#device.automator.packageStopped(name);
    this.#end(name);
  }

  crash(name: string, exception: string): void {
    const { app, pid } = this.#running(name);
    const { log } = this.#device;
    const trace = [
      `\tat ${launcherActivity(app)}.onClick(MainActivity.java:42)`,
      '\tat android.os.Looper.loop(Looper.java:294)',
    ];
    log.write(
      'crash',
      'E',
      'AndroidRuntime',
      ['FATAL EXCEPTION: main', `Process: ${name}, PID: ${pid}`, exception, ...trace].join('\n'),
      pid,
    );
    const [type, ...message] = exception.split(': ');
    log.write(
      'events',
      'I',
      'am_crash',
      `[${pid},0,${name},${APP_FLAGS},${type},${message.join(': ') || 'NULL'},MainActivity.java,42]`,
    );
    this.#end(name);
    if (this.#crashed.has(name)) this.crashNotice = app;
    this.#crashed.add(name);
  }

  hang(name: string): void {
    const task = this.#running(name);
    const { log, display } = this.#device;
    const reason = `Input dispatching timed out (${componentOf(task.app)} is not responding. Waited 5001ms for MotionEvent)`;
    task.hung = true;
    log.write('events', 'I', 'am_anr', `[0,${task.pid},${name},${APP_FLAGS},${reason}]`);
    log.write('system', 'E', 'ActivityManager', `ANR in ${name}\nPID: ${task.pid}\nReason: ${reason}`);
    display.showKeyboard(false);
  }

  endAll(): void {
    for (const name of this.tasks.keys()) this.#end(name);
  }

  #running(name: string): Task {
    const task = this.tasks.get(name);
    if (!task) throw new Error(`${name} is not running on ${this.#device.serial}`);
    return task;
  }

  #end(name: string): void {
    const task = this.tasks.get(name);
    if (!task) return;
    task.process.stop?.();
    this.tasks.delete(name);
    if (this.front === task) this.bringToFront(undefined);
  }

  #start(app: App, storage: Package['storage']): Task {
    const { display, latency, log, power } = this.#device;
    const alive = (): boolean => this.tasks.get(app.package) === task;
    const host: AppHost = {
      storage,
      newWindowId: () => display.newWindowId(),
      changed: (ms) => (this.front === task ? display.changed(ms) : undefined),
      showKeyboard: (shown) => (this.front === task ? display.showKeyboard(shown) : undefined),
      toast: (text) => display.showToast(text),
      crash: (exception) => (alive() ? this.crash(app.package, exception) : undefined),
      finish: () => this.#end(app.package),
    };
    const process: AppProcess =
      'captures' in app ? new CapturedProcess(app, host) : new ScriptedProcess(app, host);
    const ms = latency.draw('launch');
    const draw = (): void => {
      if (!alive()) return;
      task.drawn = true;
      process.begin?.();
      display.changed();
      log.write('system', 'I', 'ActivityTaskManager', `Displayed ${componentOf(app)}: +${Math.round(ms)}ms`);
    };
    const id = ++this.#started;
    // The pause is cut short only by the phone closing, and then nothing is left to draw.
    const started = pause(ms, power).then(draw, () => undefined);
    const task: Task = { id: 10 + id, pid: 4000 + 7 * id, app, process, drawn: false, hung: false, started };
    this.tasks.set(app.package, task);
    log.write('system', 'I', 'ActivityManager', `Start proc ${task.pid}:${app.package} for top-activity`);
    return task;
  }
}
