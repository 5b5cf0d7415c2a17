import { Select } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Build } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useNewestBuilds } from '../farm/queries.ts';
import { useErrorText } from './loaded.tsx';
import { defineWords } from './words.ts';

const useWords = defineWords({
  build: ['Build', '构建'],
  none: ['Install nothing', '不安装'],
  nothing: ['No build fits. Upload one in Settings.', '没有匹配的构建。可在设置中上传。'],
});

export function describeBuild({
  app,
  version_name: name,
  version_code: code,
  branch,
  commit,
  sha256,
}: Build): string {
  return [
    [app, name, code !== null && `(${code})`].filter(Boolean).join(' '),
    branch,
    (commit ?? sha256).slice(0, 8),
  ].join(' · ');
}

export function useBuild(id: string | null | undefined): Build | undefined {
  return useQuery({
    queryKey: ['builds', 'one', id],
    queryFn: () => farm.builds.list({ id: id ?? '', limit: 1 }),
    enabled: Boolean(id),
  }).data?.builds[0];
}

interface Props {
  /** A build's id. */
  value: string | undefined;
  onChange: (id: string | undefined) => void;
  placeholder?: string;
}

export function BuildPicker({ value, onChange, placeholder }: Props): ReactNode {
  const [words, textOf] = [useWords(), useErrorText()];
  const { data, error } = useNewestBuilds();
  const chosen = useBuild(value);
  // A build comes once for each branch that it was given for.
  const labels = new Map<string, string>();
  for (const build of [...(data ?? []), ...(chosen ? [chosen] : [])])
    if (!labels.has(build.id)) labels.set(build.id, describeBuild(build));
  if (value && !labels.has(value)) labels.set(value, value);
  return (
    <Select
      label={words.build}
      placeholder={placeholder ?? words.none}
      nothingFoundMessage={words.nothing}
      error={error && textOf(error)}
      searchable
      clearable
      data={[...labels].map(([id, label]) => ({ value: id, label }))}
      value={value ?? null}
      onChange={(id) => onChange(id ?? undefined)}
    />
  );
}
