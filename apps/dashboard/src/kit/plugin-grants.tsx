import { Checkbox, Fieldset, MultiSelect, Stack, TagsInput, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { PluginGrants, PluginParameter, PluginParameters } from '#contracts';
import { farm } from '../farm/farm.ts';
import { NumberField } from './fields.tsx';
import { compact } from './form-values.ts';
import { defineWords } from './words.ts';

const useWords = defineWords({
  plugins: ['Plugins', '插件'],
  about: [
    'Tools on the host that it may use, besides the case’s own.',
    '除用例自带的以外，允许使用的主机工具。',
  ],
  nothing: ['No host has such a plugin', '没有主机提供此插件'],
});

type Given = PluginParameters[string] | undefined;

interface ParameterProps {
  name: string;
  parameter: PluginParameter;
  value: Given;
  onChange: (value: Given) => void;
}

function ParameterField({
  name,
  parameter: { type, description, required },
  value,
  onChange,
}: ParameterProps): ReactNode {
  const named = { label: name, description };
  if (type === 'boolean')
    return (
      <Checkbox
        {...named}
        checked={value === true}
        indeterminate={value === undefined}
        onChange={({ target }) => onChange(target.checked)}
      />
    );
  const asked = { ...named, withAsterisk: required };
  if (type === 'number')
    return (
      <NumberField
        {...asked}
        hideControls
        value={typeof value === 'number' ? value : undefined}
        onChange={onChange}
      />
    );
  if (type === 'strings')
    return (
      <TagsInput
        {...asked}
        value={Array.isArray(value) ? value : []}
        onChange={(given) => onChange(given.length > 0 ? given : undefined)}
      />
    );
  return (
    <TextInput
      {...asked}
      value={typeof value === 'string' ? value : ''}
      onChange={({ target }) => onChange(target.value || undefined)}
    />
  );
}

export function PluginGrantsField({
  value = {},
  onChange,
  about,
}: {
  value: PluginGrants | undefined;
  onChange: (value: PluginGrants | undefined) => void;
  about?: string;
}): ReactNode {
  const words = useWords();
  const hosts = useQuery({ queryKey: ['plugins'], queryFn: () => farm.plugins() }).data?.hosts ?? [];
  const known = new Map(
    hosts.flatMap(({ plugins }) => plugins.map((plugin) => [plugin.name, plugin] as const)),
  );
  const granted = new Map(Object.entries(value));
  return (
    <Stack gap="xs">
      <MultiSelect
        label={words.plugins}
        description={about ?? words.about}
        nothingFoundMessage={words.nothing}
        searchable
        data={[...new Set([...known.keys(), ...granted.keys()])]}
        value={[...granted.keys()]}
        onChange={(names) =>
          onChange(compact(Object.fromEntries(names.map((name) => [name, granted.get(name) ?? {}]))))
        }
      />
      {[...granted].map(([plugin, given]) => {
        const parameters = Object.entries(known.get(plugin)?.parameters ?? {});
        const set = (name: string, next: Given): void =>
          onChange({ ...value, [plugin]: (compact({ ...given, [name]: next }) ?? {}) as PluginParameters });
        return (
          parameters.length > 0 && (
            <Fieldset key={plugin} legend={plugin}>
              <Stack gap="xs">
                {parameters.map(([name, parameter]) => (
                  <ParameterField
                    key={name}
                    name={name}
                    parameter={parameter}
                    value={given[name]}
                    onChange={(next) => set(name, next)}
                  />
                ))}
              </Stack>
            </Fieldset>
          )
        );
      })}
    </Stack>
  );
}
