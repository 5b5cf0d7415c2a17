import { FileError } from '../../phone/files.ts';
import { pause } from '../../phone/latency.ts';
import { physicalDisplays } from '../../phone/physical-displays.ts';
import { screenshot } from '../../render/screenshot.ts';
import { dumpXml } from '../../ui/hierarchy.ts';
import { fail, print, readOptions, withVerbs, type Call, type Command } from '../command.ts';
import { forEachPath } from './files.ts';

const QUIET_MS = 1000;
const IDLE_TIMEOUT_MS = 10_000;
const WARNING = '[Warning] Multiple displays were found, but no display id was specified!';
const ADVICE = [
  'Defaulting to the first display found, however this default is not guaranteed to be consistent across captures. A display id should be specified.',
  'A display ID can be specified with the [-d display-id] option.',
  'See "dumpsys SurfaceFlinger --display-id" for valid display IDs.',
].join('\n');

/** Its failures exit 0, and leave an earlier dump where it was. */
async function dumpWindow(call: Call, path: string): Promise<number> {
  const { device, signal } = call;
  // Most of what is not the wait for quiet goes on starting a JVM, before it.
  const overhead = Math.max(0, device.latency.draw('dump') - QUIET_MS);
  await pause(overhead * 0.8, signal);
  await device.accessibility.stall(signal);
  const idle = await device.accessibility.waitForIdle(QUIET_MS, IDLE_TIMEOUT_MS, signal, performance.now());
  if (!idle || device.faults.take('read-error')) return fail(call, 'ERROR: could not get idle state.', 0);
  const { active, scene } = device.accessibility.read();
  if (!active) return fail(call, 'ERROR: null root node returned by UiTestAutomationBridge.', 0);
  const xml = Buffer.from(dumpXml(active, scene.rotation));
  await pause(overhead * 0.2, signal);
  try {
    if (path === '/dev/tty' || path === '/dev/stdout') call.out(xml);
    else device.files.write(path, xml);
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    device.log.write(
      'main',
      'E',
      'AccessibilityNodeInfoDumper',
      `failed to dump window to file: ${error.message}`,
    );
  }
  return print(call, `UI hierchary dumped to: ${path}`);
}

export const uiautomator: Command = withVerbs({
  async dump(call) {
    const { accessibility, log } = call.device;
    if (accessibility.holder) {
      const exception = 'java.lang.IllegalStateException: UiAutomationService already registered!';
      log.write('crash', 'E', 'AndroidRuntime', `FATAL EXCEPTION: main\nPID: 9002\n${exception}`, 9002);
      return fail(call, 'Killed', 137);
    }
    accessibility.holder = 'dump';
    try {
      return await dumpWindow(call, readOptions(call.args).operands[0] ?? '/sdcard/window_dump.xml');
    } finally {
      accessibility.holder = undefined;
    }
  },
});

export const screencap: Command = async (call) => {
  const { device } = call;
  const { operands, has, value } = readOptions(call.args, { '-d': 1 });
  if (!has('-d') && physicalDisplays(device).length > 1) call.err(`${WARNING} ${ADVICE}\n`);
  const image = await device.latency.during('screencap', call.signal, async () => {
    const scene = physicalDisplays(device).find(({ id }) => id === (value('-d') ?? id))?.scene;
    if (!scene) return undefined;
    if (has('-p') || operands[0]?.endsWith('.png')) return screenshot(scene);
    // The header gives the size, RGBA_8888 and sRGB.
    const header = Buffer.from(Uint32Array.of(scene.width, scene.height, 1, 1).buffer);
    return Buffer.concat([header, await screenshot(scene, { type: 'raw' })]);
  });
  if (!image) return fail(call, 'Capturing failed.');
  if (device.faults.take('screencap-warning')) print(call, WARNING);
  if (operands.length === 0) call.out(image);
  return forEachPath(call, operands.slice(0, 1), (path) => device.files.write(path, image));
};
