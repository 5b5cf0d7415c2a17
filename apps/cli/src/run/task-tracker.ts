import type { StreamEvent } from '#client';
import { HELD_BY_RATE_LIMIT, type StepRecord, type Task } from '#contracts';
import type { Watcher } from './progress.ts';

interface Tracked {
  attempt: number;
  /** How many steps of the attempt have been told. */
  told: number;
  paused?: boolean;
  held?: boolean;
  ended?: boolean;
}

interface Claim {
  /** What to call a task. Nothing, if it is not of this run. */
  titleOf(task: Task): string | undefined;
  ended(task: Task): void;
}

const ROLES = {
  retry: 'is retried',
  other_device: 'runs on another device, for triage',
  same_device: 'runs again, for triage',
  last_good: 'runs on the last good build, for triage',
};

/** Tells what a run's tasks are doing, from the farm's events, and each thing once. No result rests on it. */
export class TaskTracker {
  readonly #watcher: Watcher;
  readonly #tasks = new Map<string, Tracked>();
  readonly #listening = Promise.withResolvers<void>();
  /** An event can outrun the answer to the submission. */
  readonly #early: StreamEvent[] = [];
  #claim: Claim | undefined;

  constructor(watcher: Watcher) {
    this.#watcher = watcher;
  }

  /** Resolves once the event stream has opened, or has failed to. */
  get listening(): Promise<void> {
    return this.#listening.promise;
  }

  claim(claim: Claim): void {
    this.#claim = claim;
    for (const event of this.#early.splice(0)) this.hear(event);
  }

  hear(event: StreamEvent): void {
    this.#listening.resolve();
    if (!this.#claim) this.#early.push(event);
    else if (event.type === 'task') this.#update(event.task, this.#claim);
    else if (event.type === 'steps') this.#tell(event.task_id, event.steps);
  }

  /** Tells what the events have missed of a task that has ended. */
  complete(task: Task, steps: StepRecord[]): void {
    if (!this.#claim) return;
    const ending = !this.#tasks.get(task.id)?.ended;
    if (ending) this.#update(task, { ...this.#claim, ended: () => undefined }, steps);
    else this.#tell(task.id, steps);
  }

  #update(task: Task, claim: Claim, steps: StepRecord[] = []): void {
    const title = claim.titleOf(task);
    const tracked = this.#tasks.get(task.id) ?? { attempt: 0, told: 0 };
    if (title === undefined || tracked.ended) return;
    this.#tasks.set(task.id, tracked);
    const attempt = task.attempts.at(-1);
    if (attempt && attempt.number > tracked.attempt) {
      const [before, role = 'first'] = [task.attempts.at(-2), task.batch?.role];
      if (before)
        this.#watcher.note(`${title} ${tracked.paused ? 'goes on' : `is tried again. ${before.reason}`}`);
      else if (role !== 'first') this.#watcher.note(`${title} ${ROLES[role]}`);
      Object.assign(tracked, { attempt: attempt.number, told: 0 });
      this.#watcher.started(task.id, title, attempt.device.serial);
    }
    if (task.status === 'paused' && !tracked.paused)
      this.#watcher.note(`${task.reason}. "tapfarm tasks resume ${task.number}" goes on`);
    if (task.reason === HELD_BY_RATE_LIMIT && !tracked.held) this.#watcher.note(`${title}: ${task.reason}`);
    tracked.held = task.reason === HELD_BY_RATE_LIMIT;
    if (task.status !== 'queued') tracked.paused = task.status === 'paused';
    this.#tell(task.id, steps);
    if (task.verdict === null) return;
    tracked.ended = true;
    this.#watcher.stopped(task.id);
    claim.ended(task);
  }

  #tell(id: string, steps: StepRecord[]): void {
    const tracked = this.#tasks.get(id);
    for (const step of steps) {
      if (tracked?.told !== step.index) continue;
      tracked.told++;
      this.#watcher.stepped(id, step);
    }
  }
}
