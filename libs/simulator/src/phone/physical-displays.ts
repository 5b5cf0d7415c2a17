import type { Device } from './device.ts';
import type { Scene } from './display.ts';

/** A panel, as SurfaceFlinger knows it. */
export interface PhysicalDisplay {
  /** 64 bits, which a JavaScript number cannot hold. */
  id: string;
  port: number;
  name: string;
  /** Whether it is the one that shows logical display 0. */
  inUse: boolean;
  scene: Scene;
}

const FIRST_ID = 4_619_827_677_550_801_152n;
const INNER_PANEL = { width: 2208, height: 1840, rotation: 0, windows: [], painted: [], active: undefined };

/** In SurfaceFlinger's order. A folded phone's first display is its inner one, which is off. */
export function physicalDisplays({ display, apiLevel }: Device): PhysicalDisplay[] {
  const scene = display.scene();
  const panels = display.folded
    ? [
        { name: 'Inner Display', inUse: false, scene: { ...scene, ...INNER_PANEL } },
        { name: 'Outer Display', inUse: true, scene },
      ]
    : [{ name: 'Built-in Screen', inUse: true, scene }];
  // Stable ids came with Android 10.
  const first = apiLevel >= 29 ? FIRST_ID : 0n;
  return panels.map((panel, port) => ({ ...panel, port, id: String(first + BigInt(port)) }));
}
