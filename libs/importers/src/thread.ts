import { parentPort, workerData } from 'node:worker_threads';
import { readSentFlows } from './sent-flows.ts';
import * as sheets from './sheets/index.ts';

const JOBS = { ...sheets, readSentFlows };
export type Jobs = typeof JOBS;

const { name, args } = workerData as { name: keyof Jobs; args: unknown[] };
parentPort?.postMessage(await (JOBS[name] as (...given: unknown[]) => unknown)(...args));
