import type { Bounds } from '#contracts';
import { overlaps } from '../geometry.ts';
import { appWindows, type Screen, type Window } from '../screen.ts';
import { likenessesOf } from './likeness.ts';
import { type Entry, outline } from './outline.ts';
import { type Page, pair } from './pairing.ts';

export interface Outlined {
  window: Window;
  dialog: boolean;
  entries: Entry[];
}

interface Remembered extends Page {
  name: string;
  dialog: boolean;
}

/** Gives each entry of a screen its reference: the one it had on the last screen, or one never used before. */
export class References {
  #last: Remembered[] = [];
  #issued = 0;

  assign(screen: Screen): Outlined[] {
    const keysTop = screen.windows.find(({ kind }) => kind === 'keyboard')?.area[1] ?? Infinity;
    const outlines = appWindows(screen).map((window, at, windows) => ({
      window,
      dialog: isDialog(window, windows[at + 1]),
      entries: outline(window),
    }));
    // An empty read in mid-transition says nothing of what has gone.
    if (outlines.every(({ entries }) => entries.length === 0)) return outlines;

    const unclaimed = [...this.#last];
    const pages = outlines.map(({ window, dialog, entries }): Remembered => {
      const { area, elements } = window;
      const name = `${window.package} ${elements[0]?.windowId} ${dialog}`;
      const view: Bounds = [area[0], area[1], area[2], Math.min(area[3], keysTop)];
      const page = { name, dialog, view, all: likenessesOf(entries) };
      const at = unclaimed.findIndex((old) => old.name === name);
      this.#name(page, at < 0 ? undefined : unclaimed.splice(at, 1)[0]);
      return page;
    });
    // A dialog hides its page from the tree, but the page is still there.
    const beneath = pages.every(({ dialog }) => dialog) ? unclaimed.filter(({ dialog }) => !dialog) : [];
    this.#last = [...pages, ...beneath];
    return outlines;
  }

  #name(page: Page, before: Page | undefined): void {
    const pairs = before && pair(before, page);
    for (const now of page.all) {
      now.entry.element.ref = pairs?.get(now)?.entry.element.ref ?? `e${++this.#issued}`;
    }
  }
}

/** A window that floats: it keeps clear of the screen's top left corner, or lies on another. */
function isDialog({ area }: Window, below: Window | undefined): boolean {
  return (area[0] > 0 && area[1] > 0) || (below !== undefined && overlaps(area, below.area));
}
