import { flowSchema } from '#contracts';
import { printJson } from '../terminal.ts';

export async function schema(): Promise<void> {
  printJson(flowSchema());
}
