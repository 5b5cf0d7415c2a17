import type { FarmClient } from '#client';
import type { ReviewRequest, Task } from '#contracts';
import { connect } from '../farm/connect.ts';
import { paint, plain, printJson } from '../terminal.ts';

const PAUSING_MS = 60_000;

async function change(name: string, how: (client: FarmClient, id: string) => Promise<Task>): Promise<void> {
  const client = connect();
  const { number, status, verdict } = await how(client, (await client.findTask(name)).id);
  console.log(`Task ${number} is ${status === 'finished' ? verdict : status}.`);
}

export function pause(name: string, { release }: { release?: boolean }): Promise<void> {
  return change(name, async (client, id) => {
    const task = await client.pauseFully(id, PAUSING_MS);
    return release ? client.releaseDevice(id) : task;
  });
}

export function resume(name: string, { confirm }: { confirm?: boolean }): Promise<void> {
  return change(name, (client, id) => client.resume(id, { confirm }));
}

export function guide(name: string, text: string): Promise<void> {
  return change(name, (client, id) => client.guide(id, text));
}

export function review(name: string, verdict: ReviewRequest['verdict'], reason: string): Promise<void> {
  return change(name, (client, id) => client.review(id, { verdict, reason }));
}

export async function calls(name: string, { json }: { json?: boolean }): Promise<void> {
  const client = connect();
  const all = await client.allModelCalls((await client.findTask(name)).id);
  if (json) return printJson({ calls: all });
  if (all.length === 0) console.log('It has not called the model.');
  for (const { role, place, meter, instructions, prompt, reply, fault } of all) {
    const tokens =
      meter.input_tokens === null
        ? 'tokens unknown'
        : `${meter.input_tokens} in, ${meter.cached_tokens ?? '?'} cached, ${meter.output_tokens ?? '?'} out`;
    console.log(
      paint('bold', plain(`${role} at step ${place}: ${meter.model}, ${meter.duration_ms} ms, ${tokens}`)),
    );
    const asked = prompt
      .filter((message) => message.role !== 'assistant')
      .flatMap(({ text }) => text.split('\n'));
    const answered = [
      reply?.text,
      ...(reply?.calls.map((call) => `${call.name} ${call.arguments}`) ?? []),
      fault?.message,
    ];
    for (const line of instructions?.split(/\n+/) ?? []) console.log(paint('dim', plain(`  # ${line}`)));
    for (const line of asked) console.log(paint('dim', plain(`  > ${line}`)));
    for (const line of answered) if (line) console.log(plain(`  < ${line}`));
  }
}
