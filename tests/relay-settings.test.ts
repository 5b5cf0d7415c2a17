import { describe, expect, jest, test } from '@jest/globals';
import type { ModelChoice, ModelSettings } from '#contracts';

const loaded: string[] = [];
for (const name of ['openai', 'undici', 'sharp', 'ws'])
  jest.unstable_mockModule(name, () => {
    loaded.push(name);
    return {};
  });
const { chooseModel, Relay, settingsFromEnvironment, transportOf } = await import('#relay');

const LOCAL = { OPENAI_MODEL: 'qwen', OPENAI_BASE_URL: 'http://127.0.0.1:11434/v1' };

test('loads no SDK until a model is asked', () => {
  const relay = new Relay(settingsFromEnvironment(LOCAL) as ModelSettings);
  relay.release('task');
  relay.close();
  expect(loaded).toEqual([]);
});

describe('the environment', () => {
  test('gives no settings without a model', () => {
    expect(settingsFromEnvironment({ OPENAI_API_KEY: 'sk-1', TAPFARM_MODEL_WINDOW: 'x' })).toBeUndefined();
    expect(settingsFromEnvironment({ OPENAI_MODEL: ' ' })).toBeUndefined();
  });

  test('needs no key for a local server, and takes an empty variable as unset', () => {
    expect(settingsFromEnvironment({ ...LOCAL, OPENAI_API_KEY: '', TAPFARM_MODEL_IMAGES: '' })).toEqual({
      model: 'qwen',
      base_url: LOCAL.OPENAI_BASE_URL,
    });
  });

  test('gives every setting', () => {
    expect(
      settingsFromEnvironment({
        OPENAI_MODEL: 'big',
        OPENAI_API_KEY: 'sk-1\n',
        TAPFARM_MODEL_TRANSPORT: 'Responses',
        TAPFARM_MODEL_EFFORT: 'high',
        TAPFARM_MODEL_FALLBACK: 'bigger',
        TAPFARM_MODEL_IMAGES: 'false',
        TAPFARM_MODEL_WINDOW: '32768',
      }),
    ).toEqual({
      model: 'big',
      api_key: 'sk-1',
      transport: 'responses',
      reasoning_effort: 'high',
      fallback_model: 'bigger',
      images: false,
      context_window: 32_768,
    });
  });

  test.each([
    ['OPENAI_BASE_URL', 'localhost:11434', 'Use an http or https address, such as http://localhost:11434/v1'],
    ['OPENAI_API_KEY', 'sk-one two', 'A key is ASCII, with no spaces'],
    ['TAPFARM_MODEL_TRANSPORT', 'grpc', 'Use one of: websocket, responses, chat'],
    ['TAPFARM_MODEL_EFFORT', 'huge', 'Use one of: default, none, minimal, low, medium, high, xhigh, max'],
    ['TAPFARM_MODEL_FALLBACK', 'x'.repeat(201), 'Use at most 200 characters'],
    ['TAPFARM_MODEL_IMAGES', 'maybe', 'Use true or false'],
    ['TAPFARM_MODEL_WINDOW', '32k', 'Use a whole number of tokens, at least 4000'],
    ['TAPFARM_MODEL_WINDOW', '100', 'Use a whole number of tokens, at least 4000'],
  ])('names a bad %s', (variable, value, advice) => {
    expect(() => settingsFromEnvironment({ ...LOCAL, [variable]: value })).toThrow(
      new Error(`${variable}: ${advice}`),
    );
  });

  test('needs a key for OpenAI', () => {
    expect(() => settingsFromEnvironment({ OPENAI_MODEL: 'big' })).toThrow(/^OPENAI_API_KEY: /);
  });
});

test.each([
  [{}, 'websocket'],
  [{ base_url: 'https://API.openai.com:443/v1/' }, 'websocket'],
  [{ base_url: 'https://api.openai.com.example/v1' }, 'chat'],
  [{ base_url: LOCAL.OPENAI_BASE_URL }, 'chat'],
  [{ transport: 'chat' }, 'chat'],
  [{ base_url: LOCAL.OPENAI_BASE_URL, transport: 'websocket' }, 'websocket'],
] as const)('the transport for %j is %s', (settings, transport) => {
  expect(transportOf(settings)).toBe(transport);
});

describe('the choice of model', () => {
  const rank = (name: string, effort: ModelChoice['reasoning_effort']) => ({
    model: name,
    fallback_model: `${name} spare`,
    reasoning_effort: effort,
  });
  const farm = { ...rank('farm', 'low'), roles: { checker: rank('farm role', 'medium') } };
  const task = { ...rank('task', 'high'), roles: { summary: rank('task role', 'default') } };

  test.each([
    ['summary', task, 'task role', undefined],
    ['checker', task, 'task', 'high'],
    ['checker', undefined, 'farm role', 'medium'],
    ['pilot', undefined, 'farm', 'low'],
  ] as const)('goes by rank (%#)', (role, choice, model, effort) => {
    expect(chooseModel(farm, { role, fallback: false }, choice)).toEqual({ model, effort });
    expect(chooseModel(farm, { role, fallback: true }, choice)).toEqual({ model: `${model} spare`, effort });
  });

  test('ranks each setting by itself, and falls back on the same model if there is no other', () => {
    expect(
      chooseModel({ model: 'farm' }, { role: 'pilot', fallback: true }, { reasoning_effort: 'max' }),
    ).toEqual({ model: 'farm', effort: 'max' });
  });
});
