import { availableParallelism, totalmem } from 'node:os';
import type { Config } from 'jest';

/** With its farm, its database and its browser. */
const WORKER_BYTES = 2 * 2 ** 30;

const config: Config = {
  roots: ['apps', 'libs', 'tests', 'tools'],
  testMatch: ['**/*.test.ts'],
  modulePathIgnorePatterns: ['/\\.next/'],
  testEnvironmentOptions: { customExportConditions: ['tapfarm-source', 'node', 'node-addons'] },
  extensionsToTreatAsEsm: ['.ts'],
  globalSetup: '<rootDir>/tests/support/global-setup.ts',
  globalTeardown: '<rootDir>/tests/support/global-teardown.ts',
  runtime: '<rootDir>/tests/support/concurrent-runtime.ts',
  transform: {
    '\\.ts$': [
      '@swc/jest',
      {
        jsc: {
          target: 'es2024',
          parser: { syntax: 'typescript', decorators: true },
          transform: { legacyDecorator: true, decoratorMetadata: true },
        },
      },
    ],
  },
  // A guard against hangs, not a measure of speed.
  testTimeout: 300_000,
  // More than one to a core saves little, and starves the browsers.
  maxWorkers: Math.max(2, Math.floor(Math.min(availableParallelism(), totalmem() / WORKER_BYTES))),
  // A worker keeps memory from each file that it has run, and near its heap's limit it stalls for seconds.
  workerIdleMemoryLimit: '500MB',
};

export default config;
