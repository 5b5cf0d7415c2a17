import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { expect, test } from '@jest/globals';
import { Relay } from '#relay';
import { after, GOAL, NEVER, requestOf, TASK } from './support/model-server/relay-rig.ts';

test('a thinking model gets its reasoning back, and is not made to call a tool once it has refused that', async () => {
  const choices: unknown[] = [];
  const server = createServer((request, response) => {
    void (
      json(request) as Promise<{
        tool_choice: string;
        messages: { role: string; reasoning_content?: string }[];
      }>
    ).then(({ tool_choice: choice, messages }) => {
      choices.push(choice);
      const refuse = (message: string) => response.writeHead(400).end(JSON.stringify({ error: { message } }));
      if (choice === 'required') return refuse('Thinking mode does not support this tool_choice');
      if (messages.some((message) => message.role === 'assistant' && message.reasoning_content !== 'Hmm'))
        return refuse('The `reasoning_content` in the thinking mode must be passed back to the API.');
      const delta = {
        reasoning_content: 'Hmm',
        tool_calls: [{ index: 0, function: { name: 'tap', arguments: '{}' } }],
      };
      return response.end(
        `data: ${JSON.stringify({ choices: [{ delta, finish_reason: 'tool_calls' }] })}\n\ndata: [DONE]\n\n`,
      );
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const relay = new Relay({
    model: 'thinker',
    base_url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
  });

  const first = await relay.ask(requestOf(), TASK, NEVER);
  const second = await relay.ask(requestOf({ messages: after([GOAL], first.reply) }), TASK, NEVER);
  relay.close();
  server.close();
  expect([second.fault, choices]).toEqual([undefined, ['required', 'auto', 'auto']]);
});
