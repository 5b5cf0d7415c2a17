import { Refusal } from './device-tools.ts';
import type { ArgsOf } from './pilot-tools.ts';

const MAX_STAGES = 30;

export interface Stage {
  id: string;
  title: string;
  checkpoint: string | null;
  status: 'open' | 'done' | 'blocked';
}

/** The stages of a `do` in pro mode. */
export class Plan {
  stages: Stage[] = [];
  readonly #given = new Set<string>();

  get open(): Stage[] {
    return this.stages.filter(({ status }) => status === 'open');
  }

  /** What is done stays done, so that no new plan repeats its effects. */
  replace(stages: NonNullable<ArgsOf<'plan'>['stages']>): void {
    if (stages.length === 0 || stages.length > MAX_STAGES)
      throw new Refusal(`Give from 1 to ${MAX_STAGES} stages`);
    if (new Set(stages.map(({ id }) => id)).size < stages.length)
      throw new Refusal('Two stages have the same id');
    const wordsOf = ({ title }: { title: string }): string => title.trim().toLowerCase();
    const done = this.stages.filter(({ status }) => status === 'done');
    const fresh = stages.filter(
      (stage) => !done.some((old) => old.id === stage.id || wordsOf(old) === wordsOf(stage)),
    );
    const key = fresh.map(wordsOf).join('\n');
    if (this.#given.has(key))
      throw new Refusal('You have given this plan before. Carry it out, change it, or finish');
    this.#given.add(key);
    this.stages = [...done, ...fresh.map((stage): Stage => ({ ...stage, status: 'open' }))];
  }

  find(id: string): Stage {
    const stage = this.stages.find((other) => other.id === id);
    if (!stage) throw new Refusal(`There is no stage ${JSON.stringify(id)}`);
    if (stage.status === 'done') throw new Refusal(`Stage ${JSON.stringify(id)} is done already`);
    return stage;
  }

  describe(): string {
    return [
      'Plan:',
      ...this.stages.map(
        ({ id, title, status }) => `${JSON.stringify(id)} ${JSON.stringify(title)}: ${status}`,
      ),
    ].join('\n');
  }
}
