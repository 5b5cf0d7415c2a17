import { basename, dirname, join, resolve } from 'node:path';
import { Draft } from './draft.ts';
import { type FileSource, readText } from './file-source.ts';
import { problemsIn } from './input-error.ts';
import { draftMaestroFlow, isMaestroFlow } from './maestro/flow.ts';
import { isWorkspaceConfig, NOT_A_FLOW, type Workspace, workspaceOf } from './maestro/workspace.ts';
import { draftTapfarmFlow } from './tapfarm-flow.ts';
import { parseYaml } from './yaml-text.ts';

/** Reads each flow file once. Await one before asking for the next. */
export class Drafts {
  /** The files that turned out to be Maestro's workspace configurations. */
  readonly workspaces = new Map<Draft, Workspace>();
  readonly #read = new Map<string, Draft>();
  /** The chain of calls that is being followed. */
  readonly #reading = new Map<string, Draft>();
  readonly source: FileSource;

  constructor(source: FileSource) {
    this.source = source;
  }

  /** One name for a file, through whichever links its folder is reached. */
  async identityOf(file: string): Promise<string> {
    const folder = await this.source.realpath(dirname(file)).catch(() => resolve(dirname(file)));
    return join(folder, basename(file));
  }

  async of(file: string): Promise<Draft> {
    const identity = await this.identityOf(file);
    const known = this.#read.get(identity);
    if (known) return known;
    const draft = new Draft(file, (sub) => this.#subFlow(sub));
    this.#reading.set(identity, draft);
    try {
      const documents = parseYaml(file, await readText(file, this.source));
      if (isMaestroFlow(documents)) await draftMaestroFlow(draft, documents);
      else if (isWorkspaceConfig(file, documents)) this.workspaces.set(draft, workspaceOf(draft, documents));
      else await draftTapfarmFlow(draft, documents);
    } catch (error) {
      draft.problems.push(...problemsIn(error, file));
    }
    this.#reading.delete(identity);
    this.#read.set(identity, draft);
    return draft;
  }

  async #subFlow(file: string): Promise<Draft | string> {
    const caller = this.#reading.get(await this.identityOf(file));
    if (caller) {
      const chain = [...this.#reading.values()];
      const circle = [...chain.slice(chain.indexOf(caller)), caller].map((draft) => basename(draft.file));
      return `A flow cannot call itself: ${circle.join(' → ')}`;
    }
    const facts = await this.source.stat(file).catch(() => undefined);
    if (!facts?.isFile()) return `There is no file ${file}${this.source.advice ?? ''}`;
    const draft = await this.of(file);
    return this.workspaces.has(draft) ? `${file} is ${NOT_A_FLOW}` : draft;
  }
}
