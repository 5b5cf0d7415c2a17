import { defineWords } from '../kit/words.ts';

export const useStepWords = defineWords({
  done: ['done', '已完成'],
  skipped: ['skipped', '已跳过'],
  failed: ['failed', '失败'],
  unknown: ['outcome unknown', '结果未知'],
  not_run: ['not run', '未执行'],
  healed: ['healed', '已自愈'],
  replayed: ['replayed', '回放'],
  unreviewed: ['replayed, unreviewed', '回放（未审核）'],
  decided: ['decided by the model', '模型决策'],
  judged: ['judged by the model', '模型判定'],
  teardown: ['teardown', '清理'],
  step: [(place: string) => `Step ${place}`, (place: string) => `步骤 ${place}`],
  screenshot: [(place: string) => `Screenshot of step ${place}`, (place: string) => `步骤 ${place} 的截图`],
  source: [
    (source: string, plugin: string) => `${source}, by the plugin ${plugin}`,
    (source: string, plugin: string) => `${source}（插件 ${plugin}）`,
  ],
  tokens: [
    (count: number) => `${count.toLocaleString('en')} tokens`,
    (count: number) => `${count.toLocaleString('en')} token`,
  ],
  cached: [
    (rate: number) => `${Math.round(rate * 100)}% cached`,
    (rate: number) => `缓存命中 ${Math.round(rate * 100)}%`,
  ],
  calls: [
    (count: number) => `${count} model ${count === 1 ? 'call' : 'calls'}`,
    (count: number) => `${count} 次模型调用`,
  ],
  held: [
    (seconds: number) => `held ${seconds} s by the rate limit`,
    (seconds: number) => `因限流等待 ${seconds} 秒`,
  ],
  unmetered: [(count: number) => `${count} not metered`, (count: number) => `${count} 次未计量`],
  cost: [(cost: number) => `cost ${cost.toFixed(4)}`, (cost: number) => `费用 ${cost.toFixed(4)}`],
});
