import { descend, type Node, type Window } from '../ui/view.ts';
import type { Device } from './device.ts';
import type { Scene } from './display.ts';
import { pause } from './latency.ts';
import { homeWindow } from './window-stack.ts';

/** What one read of the accessibility tree saw. */
export interface Reading {
  scene: Scene;
  /** Top first, as Android lists them. */
  windows: Window[];
  active: Window | undefined;
}

/** Keeps the first of a tree's nodes, as when a screen is caught while it is being built. */
function firstPart(root: Node, share: number): Node {
  const all = [...descend(root)];
  const kept = new Set(all.slice(0, Math.ceil(all.length * share)));
  const prune = (node: Node): Node => ({
    ...node,
    children: node.children.filter((child) => kept.has(child)).map(prune),
  });
  return prune(root);
}

/** The UiAutomation connection, of which a phone has one. */
export class Accessibility {
  holder: 'server' | 'dump' | undefined;
  /** What every read gets, from a cache that nothing refreshes. */
  stuck: Reading | undefined;
  readonly #device: Device;
  #last: Reading | undefined;

  constructor(device: Device) {
    this.#device = device;
  }

  /** The truth, with no fault applied. Windows under a modal one are not reported. */
  look(): Reading {
    const scene = this.#device.display.scene();
    const lowest = Math.max(
      0,
      scene.windows.findLastIndex((window) => window.modal),
    );
    return { scene, windows: scene.windows.slice(lowest).toReversed(), active: scene.active };
  }

  /** Awaited before a read, which an injected fault can hold up. */
  stall(signal: AbortSignal): Promise<void> {
    return pause(this.#device.faults.take('slow-read')?.ms ?? 0, signal);
  }

  /** A read of the whole tree, which injected faults can spoil. */
  read(): Reading {
    const { faults } = this.#device;
    if (this.stuck) return this.stuck;
    if (faults.take('stale-tree') && this.#last) return this.#last;
    const reading = this.look();
    this.#last = reading;
    if (faults.take('empty-tree')) return { ...reading, windows: [], active: undefined };
    if (faults.take('wrong-app-tree')) {
      const { width, height, scale } = reading.scene;
      const home = homeWindow(this.#device, { width: width / scale, height: height / scale, scale });
      const bars = reading.windows.filter((window) => window.type === 'system');
      return { ...reading, active: home, windows: [...bars, home] };
    }
    const partial = reading.active && faults.take('half-tree');
    if (!reading.active || !partial) return reading;
    const active = { ...reading.active, root: firstPart(reading.active.root, partial.share ?? 0.5) };
    return {
      ...reading,
      active,
      windows: reading.windows.map((window) => (window === reading.active ? active : window)),
    };
  }

  /** Waits for `quietMs` without events, counted from no earlier than `since`. False if it gives up. */
  async waitForIdle(
    quietMs: number,
    timeoutMs: number,
    signal: AbortSignal,
    since = -Infinity,
  ): Promise<boolean> {
    const deadline = performance.now() + timeoutMs;
    for (;;) {
      const now = performance.now();
      const missing = Math.max(since, this.#device.display.lastEvent) + quietMs - now;
      if (missing <= 0) return true;
      if (now >= deadline) return false;
      await pause(Math.min(missing, deadline - now), signal);
    }
  }
}
