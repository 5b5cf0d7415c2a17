import type { StepRecord } from '#contracts';
import { frontApp, type Screen } from '#screen';
import type { ImageTime, Screenshot } from './device.ts';
import { outcomeOf } from './outcome.ts';
import type { Stage } from './stage.ts';

const SCREENSHOT_MS = 10_000;
export const WITHHELD = 'No screenshot was kept, because the screen may show a secret';

export interface Evidence {
  read: Screen;
  tree: string;
  screen: StepRecord['screen'];
  /** The image, or why there is none. It never rejects. */
  image: Promise<Screenshot | string> | undefined;
}

/** The tree that the engine last read, and an image asked for now. Nothing waits for the image. */
export function takeEvidence(stage: Stage, when: ImageTime, typedSecret: boolean): Evidence | undefined {
  const screen = stage.observer.lastSeen;
  if (!screen) return undefined;
  const tree = stage.redactor.tree(screen.xml);
  const image = stage.screenshots ? imageOf(stage, when, typedSecret || tree !== screen.xml) : undefined;
  return {
    read: screen,
    tree,
    image,
    screen: { width: screen.width, height: screen.height, app: frontApp(screen) },
  };
}

async function imageOf({ device }: Stage, when: ImageTime, secret: boolean): Promise<Screenshot | string> {
  if (secret) return WITHHELD;
  return device
    .screenshot(when, AbortSignal.timeout(SCREENSHOT_MS))
    .catch((error: unknown) => `No screenshot: ${outcomeOf(error).reason}`);
}

/** An image can be newer than its tree, and show a secret that the tree does not. A read after it tells. */
export async function vetted(stage: Stage, evidence: Evidence, signal: AbortSignal): Promise<Evidence> {
  const { redactor, observer, asleep } = stage;
  if (!redactor.active || typeof (await evidence.image) !== 'object') return evidence;
  const after = asleep ? undefined : await observer.read(signal).catch(() => undefined);
  return after && !redactor.shows(after) ? evidence : { ...evidence, image: Promise.resolve(WITHHELD) };
}
