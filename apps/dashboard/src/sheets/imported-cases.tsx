import { Anchor, Badge, Box, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { FlowImport, SheetImport } from '#contracts';
import { ScriptSteps } from '../cases/step-list.tsx';
import { useCaseWords } from '../cases/words.ts';
import { type Column, DataTable } from '../kit/data-table.tsx';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { Section } from '../kit/page.tsx';
import { defineWords } from '../kit/words.ts';

const useWords = defineWords({
  created: ['new', '新增'],
  updated: ['changed', '有改动'],
  unchanged: ['unchanged', '未变化'],
  skipped: ['left out', '跳过'],
  file: ['File', '文件'],
  change: ['Change', '变化'],
});
const PAGE = 50;
type Row = (SheetImport | FlowImport)['cases'][number];

interface Props {
  cases: Row[];
  skipped?: number;
  /** Once they are, each links to its case. */
  saved?: boolean;
  /** The line that they were saved on. */
  branch?: string;
}

/** The cases of an import, each of which unfolds to the steps that were read. */
export function ImportedCases({ cases, skipped = 0, saved, branch }: Props): ReactNode {
  const [own, words] = [useWords(), useCaseWords()];
  const [limit, setLimit] = useState(PAGE);
  const [first] = cases;
  if (!first) return null;
  const sumOf = (kind: Row['change'] | 'skipped'): number =>
    kind === 'skipped' ? skipped : cases.filter(({ change }) => change === kind).length;
  const about = (['created', 'updated', 'unchanged', 'skipped'] as const)
    .filter((kind) => sumOf(kind) > 0)
    .map((kind) => `${sumOf(kind)} ${own[kind]}`);
  const columns: Column<Row>[] = [
    {
      header: words.number,
      tight: true,
      cell: ({ id, number }) => (
        <Text inherit truncate maw="min(180px, 20vw)" title={number ?? undefined}>
          {saved && id ? (
            <Anchor component={Link} href={links.case(id, { branch })} inherit>
              {number}
            </Anchor>
          ) : (
            (number ?? '–')
          )}
        </Text>
      ),
    },
    {
      header: words.case,
      cell: (row) => (
        <details>
          <summary style={{ cursor: 'pointer' }}>{row.case.name}</summary>
          <Box mt="xs">
            <ScriptSteps script={row.case} />
          </Box>
        </details>
      ),
    },
    {
      header: 'file' in first ? own.file : words.folder,
      from: 'md',
      cell: (row) => (
        <Text inherit c="dimmed">
          {'file' in row ? row.file : row.folder}
        </Text>
      ),
    },
    {
      header: own.change,
      tight: true,
      cell: ({ change }) => <Badge color={change === 'unchanged' ? 'gray' : 'blue'}>{own[change]}</Badge>,
    },
  ];
  return (
    <Section title={words.count(cases.length)} about={about.join(', ')}>
      <DataTable
        label={words.cases}
        rows={cases.slice(0, limit)}
        columns={columns}
        rowKey={(row) => ('file' in row ? row.file : row.number)}
        empty={null}
        more={cases.length > limit ? { loading: false, load: () => setLimit(limit * 2) } : undefined}
      />
    </Section>
  );
}
