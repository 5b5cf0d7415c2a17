import type { Device } from '../../phone/device.ts';
import { physicalDisplays, type PhysicalDisplay } from '../../phone/physical-displays.ts';

export function surfaceFlingerSection(device: Device, args: string[]): string[] {
  const lines = physicalDisplays(device).map(
    ({ id, port }) =>
      `Display ${id} (HWC display ${port}): port=${port} pnpId=GGL displayName="SIM_panel_${port}"`,
  );
  // This lists every panel, and does not say which is lit.
  return args.includes('--display-id') ? lines : ['Display identification data:', ...lines];
}

export function displaySection(device: Device): string[] {
  const { display, apiLevel } = device;
  const all = physicalDisplays(device);
  const isOn = ({ inUse }: PhysicalDisplay): boolean => inUse && display.awake;
  const state = (each: PhysicalDisplay): string => (isOn(each) ? 'ON' : 'OFF');
  const logicalId = ({ inUse }: PhysicalDisplay): number => (inUse ? 0 : 1);
  const logical = all.toSorted((a, b) => logicalId(a) - logicalId(b));
  const viewports = logical.map((each) => {
    const { width, height, rotation } = each.scene;
    const frame = `Rect(0, 0 - ${width}, ${height})`;
    const fields = [
      'type=INTERNAL, valid=true',
      ...(apiLevel >= 31 ? [`isActive=${isOn(each)}`] : []),
      `displayId=${logicalId(each)}, uniqueId='local:${each.id}', physicalPort=${each.port}, orientation=${rotation}`,
      `logicalFrame=${frame}, physicalFrame=${frame}, deviceWidth=${width}, deviceHeight=${height}`,
    ];
    return `DisplayViewport{${fields.join(', ')}}`;
  });
  const devices = all.map((each) => {
    const { width, height, rotation } = each.scene;
    const size = rotation % 2 === 1 ? `${height} x ${width}` : `${width} x ${height}`;
    return `  DisplayDeviceInfo{"${each.name}": uniqueId="local:${each.id}", ${size}, density ${display.panel.density}, type INTERNAL, address {port=${each.port}}, state ${state(each)}, FLAG_SECURE}`;
  });
  return [
    'DISPLAY MANAGER (dumpsys display)',
    `  mViewports=[${viewports.join(', ')}]`,
    '',
    `Display Devices: size=${all.length}`,
    ...devices,
    '',
    `Logical Displays: size=${all.length}`,
    ...logical.flatMap((each) => [
      `  Display ${logicalId(each)}:`,
      `    mDisplayId=${logicalId(each)}`,
      `    mPrimaryDisplayDevice=${each.name}`,
      `    mOverrideDisplayInfo=DisplayInfo{"${each.name}", displayId ${logicalId(each)}, real ${each.scene.width} x ${each.scene.height}, rotation ${each.scene.rotation}, state ${state(each)}, type INTERNAL, uniqueId "local:${each.id}"}`,
    ]),
  ];
}
