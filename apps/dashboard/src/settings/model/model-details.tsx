import { Fieldset, Select, SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import type { ModelSettings } from '#contracts';
import { NumberField, WordField } from '../../kit/fields.tsx';
import { Fold, Folds } from '../../kit/folded.tsx';
import { compact } from '../../kit/form-values.ts';
import { EFFORTS, RoleFields } from '../../kit/model-choice.tsx';
import { useWords } from './words.ts';

const WAITS = [
  ['request_ms', 300],
  ['retry_ms', 10],
  ['rate_limit_ms', 60],
] as const;
const PRICES = ['input', 'cached_input', 'cache_write', 'output'] as const;

export type ModelDraft = Partial<Omit<ModelSettings, 'prices'>> & {
  prices?: Record<string, Partial<Record<(typeof PRICES)[number], number>> | undefined>;
};

interface Props {
  value: ModelDraft;
  set: (change: ModelDraft) => void;
  disabled: boolean;
}

/** All that a first connection does not need. */
export function ModelDetails({ value, set, disabled }: Props): ReactNode {
  const words = useWords();
  const { roles, prices } = value;
  const choices = [value, ...Object.values(roles ?? {})];
  const models = new Set(
    [...choices.flatMap((each) => [each.model, each.fallback_model]), ...Object.keys(prices ?? {})].filter(
      (name) => name !== undefined,
    ),
  );

  const number = (
    key: 'context_window' | 'retries' | (typeof WAITS)[number][0],
    placeholder: string,
    unit: number = 1,
  ): ReactNode => (
    <NumberField
      key={key}
      label={words[key]}
      placeholder={placeholder}
      hideControls
      allowNegative={false}
      decimalScale={unit > 1 ? 3 : 0}
      unit={unit}
      value={value[key]}
      onChange={(given) => set({ [key]: given })}
    />
  );
  const grid = (fields: ReactNode, columns: number = 3): ReactNode => (
    <SimpleGrid type="container" cols={{ base: 1, '560px': columns }} spacing="sm">
      {fields}
    </SimpleGrid>
  );
  const part = (key: 'prices' | 'more' | 'roles', fields: ReactNode): ReactNode => (
    <Fold title={words[key]} about={key === 'prices' ? words.pricesHint : undefined} disabled={disabled}>
      {fields}
    </Fold>
  );

  return (
    <Folds>
      {part(
        'prices',
        [...models].map((model) => (
          <Fieldset key={model} legend={model} miw={0} style={{ overflowWrap: 'anywhere' }}>
            {grid(
              PRICES.map((key) => (
                <NumberField
                  key={key}
                  label={words[key]}
                  hideControls
                  allowNegative={false}
                  value={prices?.[model]?.[key]}
                  onChange={(given) =>
                    set({
                      prices: compact({
                        ...prices,
                        [model]: compact({ ...prices?.[model], [key]: given }),
                      }),
                    })
                  }
                />
              )),
              PRICES.length,
            )}
          </Fieldset>
        )),
      )}
      {part(
        'more',
        grid(
          <>
            <Select
              label={words.transport}
              placeholder={words.automatic}
              clearable
              data={['websocket', 'responses', 'chat'] as const}
              value={value.transport ?? null}
              onChange={(chosen) => set({ transport: chosen ?? undefined })}
            />
            <Select
              label={words.reasoning_effort}
              placeholder="default"
              clearable
              data={EFFORTS}
              value={value.reasoning_effort ?? null}
              onChange={(chosen) => set({ reasoning_effort: chosen ?? undefined })}
            />
            <WordField
              label={words.fallback_model}
              placeholder={words.same}
              value={value.fallback_model}
              onChange={(text) => set({ fallback_model: text })}
            />
            <Select
              label={words.images}
              placeholder={words.tried}
              clearable
              data={(['true', 'false'] as const).map((key) => ({ value: key, label: words[key] }))}
              value={value.images === undefined ? null : `${value.images}`}
              onChange={(chosen) => set({ images: chosen === null ? undefined : chosen === 'true' })}
            />
            {number('context_window', words.learnt)}
            {number('retries', '5')}
            {WAITS.map(([key, usual]) => number(key, String(usual), 1000))}
          </>,
        ),
      )}
      {part('roles', <RoleFields value={roles} onChange={(next) => set({ roles: next })} />)}
    </Folds>
  );
}
