import type { ToolCall } from '#contracts';

export function isJsonObject(text: string): boolean {
  if (!text.trimEnd().endsWith('}')) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** vLLM and llama.cpp parse past calls too, so one bad call would have every later request refused. */
export function replayable(call: ToolCall): ToolCall {
  if (isJsonObject(call.arguments)) return call;
  return { ...call, arguments: JSON.stringify(call.arguments.trim() ? { unparsed: call.arguments } : {}) };
}
