import { Select, SimpleGrid, Stack, TagsInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { Autopilot, Limits, type RunSettings } from '#contracts';
import { useDefaults } from '../farm/queries.ts';
import { DevicePicker } from './device-picker.tsx';
import { NumberField } from './fields.tsx';
import { Fold, Folds } from './folded.tsx';
import { compact } from './form-values.ts';
import { ModelChoiceFields, RoleFields } from './model-choice.tsx';
import { PluginGrantsField } from './plugin-grants.tsx';
import { useRunWords } from './run-words.ts';
import { VariablesField } from './variables-field.tsx';

type Words = ReturnType<typeof useRunWords>;
type Word = { [Key in keyof Words]: Words[Key] extends string ? Key : never }[keyof Words];

const COLUMNS = { base: 1, '420px': 2, '760px': 3 };
const TUNING = ['actions_per_turn', 'context_tokens', 'check_ms'] as const;

interface Props {
  value: RunSettings;
  onChange: (value: RunSettings) => void;
  /** What the view asks for in its own way. */
  without?: ('device' | 'execution_target' | 'inputs' | 'replay')[];
  /** What an empty field stands for, if not the project's defaults. */
  usual?: Required<Pick<RunSettings, 'limits' | 'autopilot' | 'replay' | 'video'>>;
  /** The same in words, where the values are not known. */
  empty?: string;
  disabled?: boolean;
  /** More fields, under the device. */
  children?: ReactNode;
  /** One more fold, with the values of its fields. */
  more?: { title: string; values: object; fields: ReactNode };
}

/** How a task or a batch runs. A field that is left empty is left out. `retries` is a batch's alone, so it is not here. */
export function RunSettingsFields({
  value,
  onChange,
  without = [],
  usual: own,
  empty,
  disabled,
  children,
  more,
}: Props): ReactNode {
  const words = useRunWords();
  const project = useDefaults().data?.effective;
  const usual = own ?? project;
  const { autopilot, replay, limits, video } = value;
  const computer = value.execution_target === 'computer';
  const set = (change: RunSettings): void => onChange(compact({ ...value, ...change }) ?? {});
  const pilot = (change: Autopilot): void => set({ autopilot: compact({ ...autopilot, ...change }) });
  const hint = (fallback: string | number | undefined): string =>
    empty ?? (fallback === undefined ? words.default : words.defaultIs(String(fallback)));

  const choice = <Option extends Extract<Word, string> | boolean>(
    label: Word,
    options: Option[],
    chosen: Option | undefined,
    fallback: Option | undefined,
    choose: (option: Option | undefined) => void,
  ): ReactNode => {
    const nameOf = (option: Option): string => words[String(option) as Word];
    return (
      <Select
        label={words[label]}
        placeholder={hint(fallback === undefined ? undefined : nameOf(fallback))}
        clearable
        data={options.map((option) => ({ value: String(option), label: nameOf(option) }))}
        value={chosen === undefined ? null : String(chosen)}
        onChange={(given) => choose(options.find((option) => String(option) === given))}
      />
    );
  };
  const count = (
    key: Word,
    range: { minValue: number | null; maxValue: number | null },
    given: number | undefined,
    fallback: number | undefined,
    change: (next: number | undefined) => void,
  ): ReactNode => {
    const unit = key.endsWith('_ms') ? 1000 : 1;
    return (
      <NumberField
        key={key}
        label={words[key]}
        placeholder={hint(fallback && fallback / unit)}
        hideControls
        decimalScale={unit > 1 ? 3 : 0}
        min={(range.minValue ?? 0) / unit}
        max={(range.maxValue ?? Infinity) / unit}
        unit={unit}
        value={given}
        onChange={change}
      />
    );
  };
  const part = (title: string, given: (object | undefined)[], fields: ReactNode): ReactNode => {
    const changed = given.flatMap((each) => Object.keys(compact(each ?? {}) ?? {})).length;
    return (
      <Fold title={title} badge={changed > 0 && words.changed(changed)} disabled={disabled}>
        {fields}
      </Fold>
    );
  };
  const grid = (fields: ReactNode): ReactNode => (
    <SimpleGrid type="container" cols={COLUMNS} spacing="sm">
      {fields}
    </SimpleGrid>
  );
  const figure = (key: (typeof TUNING)[number] | 'max_steps' | 'max_tokens'): ReactNode =>
    count(key, Autopilot.shape[key].unwrap(), autopilot?.[key], usual?.autopilot[key], (next) =>
      pilot({ [key]: next }),
    );
  const { roles, actions_per_turn, context_tokens, check_ms, ...general } = autopilot ?? {};
  const film = typeof video === 'object' ? video : {};

  return (
    <Stack gap="sm">
      {!without.includes('device') && !computer && (
        <DevicePicker empty={empty} value={value.device} onChange={(device) => set({ device })} />
      )}
      {children}
      <Folds>
        {part(
          words.autopilot,
          [general],
          grid(
            <>
              {choice('mode', ['flash', 'pro'], autopilot?.mode, usual?.autopilot.mode, (mode) =>
                pilot({ mode }),
              )}
              <ModelChoiceFields
                value={autopilot}
                onChange={pilot}
                hint={(key) => hint(usual?.autopilot[key])}
              />
              {choice('checker', [true, false], autopilot?.checker, usual?.autopilot.checker, (checker) =>
                pilot({ checker }),
              )}
              {choice('frames', [true, false], autopilot?.frames, usual?.autopilot.frames, (frames) =>
                pilot({ frames }),
              )}
              {(['max_steps', 'max_tokens'] as const).map(figure)}
              <TagsInput
                label={words.apps}
                placeholder="com.example.shop"
                value={autopilot?.apps ?? []}
                onChange={(apps) => pilot({ apps: apps.length > 0 ? apps : undefined })}
              />
            </>,
          ),
        )}
        {part(
          words.tuning,
          [{ roles, actions_per_turn, context_tokens, check_ms }],
          <>
            {grid(TUNING.map(figure))}
            <RoleFields value={roles} onChange={(next) => pilot({ roles: next })} />
          </>,
        )}
        {!without.includes('replay') &&
          part(
            words.replay,
            [replay, { video }],
            grid(
              <>
                {choice('heal', [true, false], replay?.heal, usual?.replay.heal, (heal) =>
                  set({ replay: compact({ ...replay, heal }) }),
                )}
                {choice('kept', ['all', 'reviewed', 'none'], replay?.kept, usual?.replay.kept, (kept) =>
                  set({ replay: compact({ ...replay, kept }) }),
                )}
                {choice(
                  'video',
                  [true, false],
                  video === undefined ? undefined : Boolean(video),
                  usual && Boolean(usual.video),
                  (on) => set({ video: on }),
                )}
                {video &&
                  count('fps', { minValue: 1, maxValue: 15 }, film.fps, undefined, (fps) =>
                    set({ video: compact({ ...film, fps }) ?? true }),
                  )}
                {video &&
                  count(
                    'max_long_edge',
                    { minValue: 160, maxValue: 1920 },
                    film.max_long_edge,
                    undefined,
                    (edge) => set({ video: compact({ ...film, max_long_edge: edge }) ?? true }),
                  )}
              </>,
            ),
          )}
        {part(
          words.limits,
          [limits],
          grid(
            Limits.keyof().options.map((key) =>
              count(key, Limits.shape[key].unwrap(), limits?.[key], usual?.limits[key], (next) =>
                set({ limits: compact({ ...limits, [key]: next }) }),
              ),
            ),
          ),
        )}
        {!without.includes('inputs') &&
          part(
            words.inputs,
            [value.variables, value.plugins],
            <>
              <VariablesField value={value.variables} onChange={(variables) => set({ variables })} />
              <PluginGrantsField value={value.plugins} onChange={(plugins) => set({ plugins })} />
              {!without.includes('execution_target') &&
                choice('target', ['android', 'computer'], value.execution_target, undefined, (target) =>
                  set({ execution_target: target, ...(target === 'computer' && { device: undefined }) }),
                )}
            </>,
          )}
        {more && part(more.title, [more.values], grid(more.fields))}
      </Folds>
    </Stack>
  );
}
