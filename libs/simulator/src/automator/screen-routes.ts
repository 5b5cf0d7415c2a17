import { z } from 'zod';
import type { Scene } from '../phone/display.ts';
import { pause } from '../phone/latency.ts';
import { physicalDisplays } from '../phone/physical-displays.ts';
import { screenshot } from '../render/screenshot.ts';
import { sourceXml } from '../ui/hierarchy.ts';
import { NAVIGATION_BAR, STATUS_BAR } from '../ui/view.ts';
import { readBody, WebDriverError } from './errors.ts';
import type { Routes, Session } from './session.ts';

const ROTATION_TIMEOUT_MS = 2000;
const clipSchema = z.object({
  contentType: z
    .string()
    .regex(/^plaintext$/i, 'Use plaintext')
    .nullish(),
});
const WINDOW_TYPES = { application: 1, keyboard: 2, system: 3 };

/** The server reports the height that is left for apps, which is not the screen's. */
function usableSize({ width, height, scale, windows }: Scene): { width: number; height: number } {
  const hasBars = windows.some((window) => window.title === 'StatusBar');
  return { width, height: height - (hasBars ? Math.round((STATUS_BAR + NAVIGATION_BAR) * scale) : 0) };
}

async function rotate({ device, signal }: Session, degrees: number): Promise<void> {
  const turned = (): boolean => device.display.rotation * 90 === degrees;
  if (turned()) return;
  device.settings.system.set('accelerometer_rotation', '0').set('user_rotation', String(degrees / 90));
  device.display.changed();
  for (let waited = 0; !turned(); waited += 100) {
    if (waited >= ROTATION_TIMEOUT_MS) {
      const message = `Screen rotation cannot be changed to ROTATION_${degrees} after ${ROTATION_TIMEOUT_MS}ms. Is it locked programmatically?`;
      throw new WebDriverError('invalid element state', message);
    }
    await pause(100, signal);
  }
}

const rotationOf = ({ device }: Session): object => ({ x: 0, y: 0, z: device.display.rotation * 90 });
const orientationOf = ({ device }: Session): string =>
  device.display.rotation % 2 === 1 ? 'LANDSCAPE' : 'PORTRAIT';

export const SCREEN_ROUTES: Routes = {
  'GET /': () => ({}),
  'GET /appium/settings': ({ session }) => session.settings,
  'POST /appium/settings': ({ session, body }) =>
    session.updateSettings(
      readBody(z.object({ settings: z.record(z.string(), z.unknown()) }), body).settings,
    ),

  'GET /source': ({ session }) =>
    session.read(({ windows, scene }) =>
      sourceXml(windows, {
        ...usableSize(scene),
        rotation: scene.rotation,
        maxDepth: session.settings.snapshotMaxDepth,
        toast: session.settings.enableNotificationListener ? session.device.display.recentToast : undefined,
      }),
    ),

  'POST /appium/list_windows': ({ session: { device, signal } }) =>
    device.latency.during('input', signal, () => {
      const { windows, active } = device.accessibility.look();
      return windows.map((window, i) => ({
        windowId: window.id,
        displayId: 0,
        physicalDisplayId: physicalDisplays(device).find(({ inUse }) => inUse)?.id,
        virtualDisplayId: null,
        rect: window.root.bounds,
        packageName: window.packageName,
        screenshot: null,
        type: WINDOW_TYPES[window.type],
        title: window.title,
        layer: windows.length - 1 - i,
        isAccessibilityFocused: false,
        isActive: window === active,
        isFocused: window === active,
        isInPictureInPictureMode: false,
      }));
    }),

  'GET /screenshot': async ({ session: { device, signal } }) =>
    (await device.latency.during('screenshot', signal, () => screenshot(device.display.scene()))).toString(
      'base64',
    ),

  'GET /window/*/size': ({ session }) => usableSize(session.device.display.scene()),
  'GET /rotation': ({ session }) => rotationOf(session),
  'POST /rotation': async ({ session, body }) => {
    await rotate(session, readBody(z.object({ z: z.literal([0, 90, 180, 270]) }), body).z);
    return rotationOf(session);
  },
  'GET /orientation': ({ session }) => orientationOf(session),
  'POST /orientation': async ({ session, body }) => {
    const { orientation } = readBody(
      z.object({
        orientation: z
          .string()
          .toUpperCase()
          .pipe(z.enum(['PORTRAIT', 'LANDSCAPE'])),
      }),
      body,
    );
    await rotate(session, orientation === 'PORTRAIT' ? 0 : 90);
    return orientationOf(session);
  },

  'POST /appium/device/open_notifications': ({ session }) => session.device.display.setShade('notifications'),
  'POST /appium/device/set_clipboard': ({ session, body }) => {
    const { content } = readBody(clipSchema.extend({ content: z.string() }), body);
    session.device.clipboard = Buffer.from(content, 'base64').toString();
  },
  'POST /appium/device/get_clipboard': ({ session: { device }, body }) => {
    readBody(clipSchema, body);
    // From Android 10, only the app that has the focus may read it.
    return device.apiLevel >= 29 ? '' : Buffer.from(device.clipboard).toString('base64');
  },

  'GET /alert/text': ({ session }) => {
    const { active } = session.device.accessibility.look();
    if (!active?.modal) throw new WebDriverError('no such alert', 'No alert is present on the screen');
    return active.root.children
      .flatMap((node) => (node.className.endsWith('TextView') ? (node.text ?? []) : []))
      .join('\n');
  },
  'GET /appium/device/pixel_ratio': ({ session }) => session.device.display.scene().scale,
  'GET /appium/device/system_bars': ({ session }) => ({
    statusBar: Math.round(STATUS_BAR * session.device.display.scene().scale),
  }),
  'GET /appium/device/info': ({ session: { device } }) => {
    const { width, height, scale } = device.display.scene();
    return {
      androidId: device.settings.secure.get('android_id'),
      manufacturer: device.property('ro.product.manufacturer'),
      model: device.property('ro.product.model'),
      brand: device.property('ro.product.brand'),
      apiVersion: String(device.apiLevel),
      platformVersion: device.property('ro.build.version.release'),
      carrierName: '',
      realDisplaySize: `${width}x${height}`,
      displayDensity: Math.round(scale * 160),
      networks: [],
      locale: 'en_US',
      timeZone: device.property('persist.sys.timezone'),
      bluetooth: { state: 'OFF' },
    };
  },
};
