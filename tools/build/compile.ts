import { rmSync } from 'node:fs';
import { runNode } from './run-node.ts';

// The compiler never removes the output of a source file that is gone.
for (const folder of ['dist/apps', 'dist/libs']) rmSync(folder, { recursive: true, force: true });
runNode(['node_modules/ts7/bin/tsc', '--project', 'tsconfig.build.json']);
