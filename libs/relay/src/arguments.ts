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

/** Servers check past calls too, so one bad name or bad JSON would have every later request refused. */
export function replayable(call: ToolCall): ToolCall {
  const name = call.name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed';
  if (isJsonObject(call.arguments)) return { ...call, name };
  const wrapped = call.arguments.trim() ? { unparsed: call.arguments } : {};
  return { ...call, name, arguments: JSON.stringify(wrapped) };
}
