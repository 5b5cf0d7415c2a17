import type { Command } from 'commander';
import { JSON_OUTPUT, lazy, serialNumber } from '../arguments.ts';

export function addBuilds(root: Command): void {
  const load = (): Promise<typeof import('../commands/builds.ts')> => import('../commands/builds.ts');
  const builds = root.command('builds').description('list and upload builds of your apps');
  builds
    .command('list', { isDefault: true })
    .description('list the newest builds')
    .option('--app <package>', 'of this app')
    .option('--branch <name>', 'of this branch; the main line is "main"')
    .option('--commit <id>', 'of a commit that starts with this')
    .option('--before <number>', 'the next page', serialNumber)
    .option(...JSON_OUTPUT)
    .action(lazy(load, 'list'));
  builds
    .command('upload <files...>')
    .description('upload an APK, a base with its splits, or an .apks, .xapk or .zip of them')
    .option('--branch <name>', "by default CI's, or else git's")
    .option('--commit <id>', "by default git's, or else CI's")
    .option(...JSON_OUTPUT)
    .action(lazy(load, 'upload'));
}
