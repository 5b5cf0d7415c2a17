import { createHash } from 'node:crypto';
import type { ModelChoice, ModelRequest, ModelRole, ModelSettings, ModelTransport } from '#contracts';

export type Effort = Exclude<ModelChoice['reasoning_effort'], 'default'>;

export function addressOf({ base_url: url }: Pick<ModelSettings, 'base_url'>): URL {
  return new URL(url ?? 'https://api.openai.com/v1');
}

export function isOpenAi(settings: Pick<ModelSettings, 'base_url'>): boolean {
  return addressOf(settings).origin === addressOf({}).origin;
}

export function transportOf(settings: Pick<ModelSettings, 'base_url' | 'transport'>): ModelTransport {
  return settings.transport ?? (isOpenAi(settings) ? 'websocket' : 'chat');
}

export function chooseModel(
  farm: ModelSettings,
  { role, fallback }: Pick<ModelRequest, 'role' | 'fallback'>,
  task: ModelChoice = {},
): { model: string; effort: Effort } {
  const ranks = [task.roles?.[role], task, farm.roles?.[role], farm];
  const first = <Key extends Exclude<keyof ModelChoice, 'roles'>>(key: Key): ModelChoice[Key] =>
    ranks.find((rank) => rank?.[key] !== undefined)?.[key];
  const effort = first('reasoning_effort');
  return {
    model: (fallback ? first('fallback_model') : undefined) ?? first('model') ?? farm.model,
    effort: effort === 'default' ? undefined : effort,
  };
}

/** Routes a conversation to one cache, and tells the provider nothing of the task. */
export function cacheKeyOf(taskId: string, role: ModelRole, model: string): string {
  return createHash('sha256')
    .update(JSON.stringify([taskId, role, model]))
    .digest('hex')
    .slice(0, 32);
}
