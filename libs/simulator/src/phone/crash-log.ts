import { launcherActivity, type App } from '../app/schema.ts';
import { SYSTEM_PID, type Log } from './log.ts';

/** In place of an exception, this makes a crash native. */
export const NATIVE_CRASH = 'SIGSEGV';

const APP_FLAGS = 952_745_540;
const DEBUGGER_PID = 9003;

interface Victim {
  app: App;
  pid: number;
}

function logNativeCrash(log: Log, { app, pid }: Victim): void {
  // The kernel keeps 15 characters of a thread's name, so only the tombstone has the whole package.
  const thread = app.package.slice(-15);
  const signal = 'signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x0';
  log.write('crash', 'F', 'libc', `Fatal ${signal} in tid ${pid} (${thread}), pid ${pid} (${thread})`, pid);
  const tombstone = [
    '*** '.repeat(16).trim(),
    `pid: ${pid}, tid: ${pid}, name: ${thread}  >>> ${app.package} <<<`,
    signal,
    'Cause: null pointer dereference',
    'backtrace:',
    '      #00 pc 000000000001f2a4  /data/app/base.apk!libapp.so',
  ];
  for (const line of tombstone) log.write('crash', 'F', 'DEBUG', line, DEBUGGER_PID);
  const cause = 'Native crash,Segmentation fault,unknown,0';
  log.write('events', 'I', 'am_crash', `[${SYSTEM_PID},0,${app.package},${APP_FLAGS},${cause}]`);
}

export function logCrash(log: Log, victim: Victim, exception: string): void {
  if (exception === NATIVE_CRASH) return logNativeCrash(log, victim);
  const { app, pid } = victim;
  const report = [
    'FATAL EXCEPTION: main',
    `Process: ${app.package}, PID: ${pid}`,
    exception,
    `\tat ${launcherActivity(app)}.onClick(MainActivity.java:42)`,
    '\tat android.os.Looper.loop(Looper.java:294)',
  ];
  log.write('crash', 'E', 'AndroidRuntime', report.join('\n'), pid);
  const [type, ...message] = exception.split(': ');
  const cause = `${type},${message.join(': ') || 'NULL'},MainActivity.java,42`;
  log.write('events', 'I', 'am_crash', `[${pid},0,${app.package},${APP_FLAGS},${cause}]`);
}

export function logHang(log: Log, { app, pid }: Victim, component: string): void {
  const reason = `Input dispatching timed out (${component} is not responding. Waited 5001ms for MotionEvent)`;
  log.write('events', 'I', 'am_anr', `[0,${pid},${app.package},${APP_FLAGS},${reason}]`);
  log.write('system', 'E', 'ActivityManager', `ANR in ${app.package}\nPID: ${pid}\nReason: ${reason}`);
}
