import type { FarmClient } from '#client';
import {
  describeProblem,
  type ExplorationDetail,
  type GoalRequest,
  type Step,
  Steps,
  type Stretch,
  type Task,
  type Variables,
  type Verdict,
} from '#contracts';
import { parseYaml } from '#importers';
import { Failure } from '../failure.ts';
import { variablesOf } from '../pairs.ts';
import { stepLine } from '../run/lines.ts';
import { typedFiles } from '../run/upload-files.ts';
import { paint, plain } from '../terminal.ts';
import { verdictOf } from './explorations.ts';
import {
  batchLine,
  endingLine,
  historyLines,
  previewLines,
  savedLines,
  verdictLine,
} from './explore-lines.ts';
import { GoalWatch, type Say } from './explore-watch.ts';

const HELP = `WORDS                     A goal. While one runs or is paused, guidance for it
- tap: Sign in            A step, as in a flow file. "- tap: { ref: e12 }" names a line of /screen
/screen [TEXT]            The screen, or its lines with that text
/takeover                 Stop the goal's input and show the screen. /pause only stops it
/continue                 Let the goal go on. It is told what you did
/cancel                   Give the goal up
/start WORDS, /wait       In a pipe: a goal that the next line does not wait for; wait for it
/mode flash|pro           How the next goals run
/var NAME=VALUE           Set a variable
/log                      The numbered entries so far
/preview [FROM-TO]        The case that those entries would make
/save [FROM-TO] [NAME]    Save it. With #NUMBER before the name, as a version of that case
/rerun [flash|pro]        Run the last saved case as a task: by replay, or afresh
/batch [NAME]             Gather the saved cases into a draft batch
/end                      Free the device. The entries stay`;

type Mode = NonNullable<GoalRequest['autopilot']>['mode'];

export interface Manner {
  mode: Mode;
  variables: Variables;
  /** Someone types, and may do so while a goal runs. */
  attended: boolean;
  say: Say;
  /** For what goes wrong while no line is being obeyed. */
  onError: (error: unknown) => void;
}

function stepsOf(line: string): Step[] {
  const [document] = parseYaml('the line', line);
  const { data, problems = [] } = document?.check(Steps, document.value) ?? {};
  if (data) return data;
  throw new Failure(
    'usage',
    problems.map(({ path, message }) => describeProblem({ path: path.slice(1), message })).join('. '),
  );
}

function stretchOf(words: string): Stretch & { number?: string } {
  const [, from, dash, to, number, name] =
    /^(?:(\d+)(-(\d+)?)?(?:\s+|$))?(?:#(\S+)\s*)?(.*)$/s.exec(words) ?? [];
  const last = dash === undefined ? from : to;
  return {
    from: from ? Number(from) : undefined,
    to: last ? Number(last) : undefined,
    number,
    name: name || undefined,
  };
}

function modeOf(words: string): Mode {
  if (words === 'flash' || words === 'pro') return words;
  throw new Failure('usage', 'The modes are flash and pro');
}

/** Obeys the lines of one exploration. */
export class Talk {
  /** Of every goal, step and rerun that has ended. */
  readonly verdicts: Verdict[] = [];
  readonly #client: FarmClient;
  readonly #id: string;
  readonly #manner: Manner;
  readonly #watch: GoalWatch;
  readonly #reruns: Promise<void>[] = [];
  readonly #givenUp = new Set<string>();
  readonly #keptFiles = new Set<string>();
  #following: Promise<void> | undefined;
  /** A goal is running or paused, as far as its user has been told. So a late hint never becomes a goal. */
  #hasGoal = false;

  constructor(client: FarmClient, exploration: ExplorationDetail, manner: Manner, signal: AbortSignal) {
    this.#client = client;
    this.#id = exploration.id;
    this.#manner = manner;
    this.#watch = new GoalWatch(client, manner.say, signal);
    if (exploration.goal?.verdict === null) this.#follow(exploration);
  }

  get isRunning(): boolean {
    return this.#following !== undefined;
  }

  async obey(line: string): Promise<void> {
    if (line === '' || line.startsWith('#')) return;
    if (/^-\s/.test(line)) return this.drive(stepsOf(line));
    const [, command, words = ''] = /^\/(\S*)\s*(.*)$/s.exec(line) ?? [];
    if (command !== undefined) return this.#command(command, words);
    if (this.#hasGoal) return this.#guide(line);
    await this.#start(line);
    if (!this.#manner.attended) await this.#following;
  }

  async drive(steps: Step[]): Promise<void> {
    const { say, variables } = this.#manner;
    const files = await typedFiles(this.#client, steps, this.#keptFiles);
    const { screen: _screen, ...result } = await this.#client.drive(this.#id, { steps, variables, files });
    // A push lists its file too, and that one is read afresh each time.
    for (const { name } of result.steps.flatMap((step) => step.files ?? []))
      if (!Object.hasOwn(files, name)) this.#keptFiles.add(name);
    const { verdict, reason } = result;
    this.verdicts.push(verdict);
    const ending = verdict === 'passed' ? [] : [verdictLine(verdict, reason)];
    say({ type: 'demonstration', ...result }, ...result.steps.map((step) => stepLine(step)), ...ending);
  }

  async goalStopped(): Promise<void> {
    await this.#following;
  }

  async rerunsEnded(): Promise<void> {
    await Promise.all(this.#reruns);
  }

  async #command(command: string, words: string): Promise<void> {
    const [{ explorations }, id, manner] = [this.#client, this.#id, this.#manner];
    const { say } = manner;
    switch (command) {
      case 'help':
        return say({ type: 'help', text: HELP }, HELP);
      case 'screen':
        return this.#screen(words);
      case 'pause':
      case 'takeover':
        return this.#pause(command === 'takeover');
      case 'continue':
        this.#follow(await explorations.continue(id));
        return manner.attended ? undefined : this.#following;
      case 'cancel':
        return this.#cancel();
      case 'start':
        return this.#start(words);
      case 'wait':
        return this.#following;
      case 'mode':
        return void (manner.mode = modeOf(words));
      case 'var':
        return void Object.assign(manner.variables, variablesOf([words]));
      case 'log': {
        const [detail, entries] = [await explorations.get(id), await explorations.allEntries(id)];
        return say({ type: 'entries', entries }, ...historyLines(detail, entries));
      }
      case 'preview': {
        const { number: _number, ...stretch } = stretchOf(words);
        const preview = await explorations.preview(id, stretch);
        return say({ type: 'preview', ...preview }, ...previewLines(preview));
      }
      case 'save': {
        const saved = await explorations.save(id, stretchOf(words));
        return say({ type: 'saved', ...saved }, ...savedLines(saved));
      }
      case 'rerun':
        return this.#rerun(
          await explorations.rerun(id, {
            mode: /^(?:replay)?$/.test(words) ? 'replay' : modeOf(words),
          }),
        );
      case 'batch': {
        const batch = await explorations.gather(id, { name: words || undefined });
        return say({ type: 'batch', batch }, batchLine(batch));
      }
      default:
        throw new Failure('usage', `There is no command /${command}. /help lists them`);
    }
  }

  async #start(goal: string): Promise<void> {
    const { mode, variables, say } = this.#manner;
    const started = await this.#client.explorations.goal(this.#id, {
      goal,
      variables,
      autopilot: mode && { mode },
    });
    const lead = `Entry ${started.entry_count} runs as task ${started.goal?.number}`;
    say({ type: 'goal', task: started.goal }, paint('dim', lead));
    this.#follow(started);
  }

  async #guide(text: string): Promise<void> {
    const { entry_count: entry } = await this.#client.explorations.guide(this.#id, text);
    this.#manner.say({ type: 'guidance', entry }, paint('dim', `Entry ${entry} guides the goal`));
  }

  #follow(exploration: ExplorationDetail): void {
    this.#hasGoal = true;
    this.#following ??= this.#watch
      .follow(exploration)
      .then(({ goal }) => {
        this.#hasGoal = goal?.verdict === null;
        // One that its user has given up is no failure of the lines.
        if (goal?.verdict && !this.#givenUp.has(goal.id)) this.verdicts.push(goal.verdict);
      }, this.#manner.onError)
      .finally(() => (this.#following = undefined));
  }

  async #pause(look: boolean): Promise<void> {
    await this.#client.explorations.pause(this.#id);
    await this.#following;
    if (look) await this.#screen('');
  }

  async #cancel(): Promise<void> {
    const now = await this.#client.explorations.get(this.#id);
    if (now.goal?.verdict !== null) throw new Failure('usage', 'No goal is running or paused');
    this.#givenUp.add(now.goal.id);
    const goal = await this.#client.cancel(now.goal.id);
    this.#follow({ ...now, goal });
    await this.#following;
  }

  async #screen(find: string): Promise<void> {
    const screen = await this.#client.screen(this.#id, { find: find || undefined });
    this.#manner.say({ type: 'screen', screen }, plain(screen.text, true));
  }

  #rerun(submitted: Task): void {
    const { say, onError } = this.#manner;
    const waits = `Task ${submitted.number} runs it on another device, or on this one after /end`;
    say({ type: 'rerun', task: submitted }, paint('dim', waits));
    const ended = (task: Task): void => {
      this.verdicts.push(task.verdict ?? 'inconclusive');
      say({ type: 'rerun', task }, endingLine(task));
    };
    this.#reruns.push(verdictOf(this.#client, submitted).then(ended, onError));
  }
}
