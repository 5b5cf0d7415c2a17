import { runNode } from './run-node.ts';

runNode(
  ['node_modules/prisma/build/index.js', 'generate', '--no-hints', '--schema', 'prisma/schema.prisma'],
  {
    // Generating never runs the native schema engine, but Prisma downloads it unless told of some executable.
    PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
    CHECKPOINT_DISABLE: '1',
  },
);
