import type {
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageParam,
} from 'openai/resources/chat/completions';
import type { Message } from '#contracts';
import { replayable } from './arguments.ts';
import { type Call, imageUrl, sharedOptions } from './line.ts';

function chatMessage(message: Message, model: string): ChatCompletionMessageParam {
  if (message.role === 'tool') return { role: 'tool', tool_call_id: message.call_id, content: message.text };
  if (message.role === 'assistant') {
    // DeepSeek, Kimi and MiMo refuse a history that lacks the reasoning that they gave.
    const [thoughts] = message.carried?.model === model ? message.carried.items : [];
    const reasoning = typeof thoughts === 'string' && { reasoning_content: thoughts };
    if (message.calls.length === 0) return { role: 'assistant', content: message.text, ...reasoning };
    return {
      role: 'assistant',
      ...reasoning,
      content: message.text || null,
      tool_calls: message.calls.map(replayable).map(({ id, name, arguments: text }) => ({
        id,
        type: 'function',
        function: { name, arguments: text },
      })),
    };
  }
  // Some text-only servers take nothing but a string.
  if (!message.images?.length) return { role: 'user', content: message.text };
  const images = message.images.map((image) => ({
    type: 'image_url' as const,
    image_url: { url: imageUrl(image) },
  }));
  return { role: 'user', content: [{ type: 'text', text: message.text }, ...images] };
}

export function chatRequest(call: Call): ChatCompletionCreateParamsStreaming {
  const { instructions, tools, messages } = call.request;
  return {
    ...sharedOptions(call),
    stream: true,
    stream_options: { include_usage: true },
    reasoning_effort: call.effort,
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, parameters }) => ({
        type: 'function',
        function: { name, description, parameters, strict: true },
      })),
    }),
    messages: [
      { role: 'system', content: instructions },
      ...messages.map((message) => chatMessage(message, call.model)),
    ],
  };
}
