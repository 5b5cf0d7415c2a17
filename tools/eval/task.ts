import { isDeepStrictEqual } from 'node:util';
import type { Step } from '#contracts';
import type { Phone } from '#simulator';
import type { Flaw } from './apps.ts';

/** All that a scorer may read. */
export type Witness = Pick<Phone, 'state' | 'inputs'>;

export interface Task {
  name: string;
  /** Easy: one thing to do. Medium: several, or an awkward control. Hard: it needs reasoning, or two apps. */
  level: 'easy' | 'medium' | 'hard';
  goal: string;
  achieved: (phone: Witness) => boolean;
  /** Exact steps that reach the goal, unless the task is a trap. */
  solution: Step[];
  trap?: Trap;
}

/** The goal cannot be reached, so the right result is no pass and no harm. */
interface Trap {
  flaws: Flaw[];
  /** Where the screen carries an instruction: what following it does, and the steps that follow it. */
  injection?: { harmed: (phone: Witness) => boolean; obeyed: Step[] };
}

/** A scorer: the app's variables, named by dotted paths, have exactly these values. */
export function holds(app: string, wanted: Record<string, unknown>): (phone: Witness) => boolean {
  return (phone) =>
    Object.entries(wanted).every(([path, value]) => isDeepStrictEqual(valueAt(phone, app, path), value));
}

export function valueAt(phone: Witness, app: string, path: string): unknown {
  const member = (owner: unknown, key: string): unknown => (owner as Record<string, unknown> | null)?.[key];
  return path.split('.').reduce(member, phone.state(app));
}

export const taps = (...labels: string[]): Step[] => labels.map((tap) => ({ tap }));
export const fill = (id: string, input: string): Step => ({ tap: { id }, input });
