import type { Message } from '#contracts';
import { type Prompt, Violation } from './protocol.ts';
import { checkTools } from './strict-tools.ts';

/** Every call is answered once, before anything else is said. */
function checkCalls(messages: Message[]) {
  const used = new Set<string>();
  const waiting = new Set<string>();
  const noneWaits = () => {
    for (const id of waiting) throw new Violation(`No tool output found for function call ${id}.`, 'input');
  };
  for (const message of messages) {
    if (message.role !== 'tool') noneWaits();
    else if (!waiting.delete(message.call_id))
      throw new Violation(
        `No tool call found for function call output with call_id ${message.call_id}.`,
        'input',
      );
    for (const { id } of message.role === 'assistant' ? message.calls : []) {
      if (used.has(id)) throw new Violation(`Duplicate call_id ${id}.`, 'input');
      used.add(id);
      waiting.add(id);
    }
  }
  noneWaits();
}

export function checked(prompt: Prompt, options: { tool_choice?: string; parallel_tool_calls?: boolean }) {
  for (const name of ['tool_choice', 'parallel_tool_calls'] as const)
    if (options[name] !== undefined && prompt.tools.length === 0)
      throw new Violation(
        `Invalid value for '${name}': '${name}' is only allowed when 'tools' are specified.`,
        name,
      );
  checkTools(prompt.tools);
  checkCalls(prompt.messages);
  return prompt;
}
