import type { Command } from 'commander';
import { JSON_OUTPUT, lazy, serialNumber } from '../arguments.ts';
import { addQuarantine } from './batches.ts';

const BRANCH = ['--branch <name>', 'on this branch, and not the main line'] as const;
const NOTE = ['--note <text>', 'why, for the list of versions'] as const;

export function addCases(root: Command): void {
  const load = (): Promise<typeof import('../commands/cases.ts')> => import('../commands/cases.ts');
  const loadRevise = (): Promise<typeof import('../commands/cases-revise.ts')> =>
    import('../commands/cases-revise.ts');
  const cases = root.command('cases').description('saved cases, their versions and their kept steps');
  const ofCase = (name: string, description: string): Command =>
    cases.command(name).description(description).argument('<case>', 'its number, or its id');

  cases
    .command('list', { isDefault: true })
    .description('list saved cases')
    .option('--text <text>', 'with this in their number, id, name or steps')
    .option('--folder <folder>', 'in this folder, or within it')
    .option('--tag <tag>', 'with this tag')
    .option('--branch <name>', 'with versions on this branch')
    .option('--unreviewed', 'with kept steps that nobody has approved')
    .option('--quarantined', "that have no say in a batch's verdict")
    .option('--archived', 'the archived ones')
    .option(...JSON_OUTPUT)
    .action(lazy(load, 'list'));
  ofCase('show', "print a case's steps, and what is kept under its words")
    .argument('[version]', 'the newest by default', serialNumber)
    .option(...BRANCH)
    .option(...JSON_OUTPUT)
    .action(lazy(load, 'show'));
  cases
    .command('save [paths...]')
    .description("save flow files, or a task's case with what it learnt")
    .option('--task <number>', 'in place of files')
    .option('--exact', 'with --task: the exact steps that it ran, if it kept them, as a goal does')
    .option('--name <name>', 'with --task: what to call the case')
    .option('--number <number>', 'the case to save to, or to make, such as TC-012')
    .option('--folder <folder>', 'where to file it')
    .option('--based-on <version>', 'refuse if the case has changed since this version', serialNumber)
    .option('--branch <name>', "by default, that of the files' checkout")
    .option(...NOTE)
    .option(...JSON_OUTPUT)
    .action(lazy(loadRevise, 'save'));
  ofCase('export', 'print a case as a flow file')
    .argument('[version]', 'the newest by default', serialNumber)
    .option(...BRANCH)
    .option('--out <file>', 'write it to this new file')
    .action(lazy(load, 'exportCase'));
  ofCase('versions', "list a case's versions")
    .option('--branch <name>', 'only those of this line')
    .option(...JSON_OUTPUT)
    .action(lazy(load, 'versions'));
  ofCase('diff', 'compare two versions')
    .argument('[from]', 'by default, the one before the other', serialNumber)
    .argument('[to]', 'the newest by default', serialNumber)
    .option(...BRANCH)
    .option(...JSON_OUTPUT)
    .action(lazy(load, 'diff'));
  ofCase('approve', 'approve the kept steps of a version that you have read')
    .argument('[version]', 'without it, the newest is printed and nothing is approved', serialNumber)
    .option('--branch <name>', "by default, the version's own")
    .option(...NOTE)
    .option(...JSON_OUTPUT)
    .action(lazy(loadRevise, 'approve'));
  ofCase('forget', 'drop kept steps, so that the autopilot runs their words afresh')
    .option('--words <words>', 'only those under the do or check with these words')
    .option(...BRANCH)
    .option(...NOTE)
    .option(...JSON_OUTPUT)
    .action(lazy(loadRevise, 'forget'));
  ofCase('restore', "make an old version's content the newest")
    .argument('<version>', 'the one to go back to', serialNumber)
    .option(...BRANCH)
    .option(...NOTE)
    .option(...JSON_OUTPUT)
    .action(lazy(loadRevise, 'restore'));
  ofCase('move', 'give a case another number or folder')
    .option('--number <number>', 'such as TC-012')
    .option('--folder <folder>', 'such as Shop/Checkout')
    .option(...JSON_OUTPUT)
    .action(lazy(loadRevise, 'move'));
  ofCase('archive', 'take a case out of the lists, and keep its versions')
    .option('--undo', 'bring it back')
    .option(...JSON_OUTPUT)
    .action(lazy(loadRevise, 'archive'));
  addQuarantine(cases);
}
