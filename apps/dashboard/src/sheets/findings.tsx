import { Alert, Anchor, Stack } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { FileProblem, SheetProblem } from '#contracts';
import { defineWords, useCommonWords } from '../kit/words.ts';

const useWords = defineWords({
  problems: [
    (n: number) => `${n === 1 ? '1 problem keeps' : `${n} problems keep`} this file from being imported`,
    (n: number) => `有 ${n} 个问题，此文件还不能导入`,
  ],
  flowProblems: [
    (n: number) => `${n === 1 ? '1 problem' : `${n} problems`}. A flow that has one is not imported`,
    (n: number) => `有 ${n} 个问题，有问题的流程不会导入`,
  ],
  notes: [
    (n: number) => (n === 1 ? '1 thing was assumed or left out' : `${n} things were assumed or left out`),
    (n: number) => `有 ${n} 处做了推断或被跳过`,
  ],
  row: [(row: number) => `Row ${row}`, (row: number) => `第 ${row} 行`],
});

interface Props {
  kind: 'problems' | 'flowProblems' | 'notes';
  all: (SheetProblem | FileProblem)[];
}

export function Findings({ kind, all }: Props): ReactNode {
  const [words, common] = [useWords(), useCommonWords()];
  const [limit, setLimit] = useState(3);
  if (all.length === 0) return null;
  const placeOf = (finding: Props['all'][number]): string => {
    if ('file' in finding) return [finding.file, finding.line].filter(Boolean).join(':');
    const { sheet, row, column } = finding;
    return [sheet, row ? (column ? `${column}${row}` : words.row(row)) : column].filter(Boolean).join(', ');
  };
  return (
    <Alert color={kind === 'notes' ? 'gray' : 'red'} role="status" title={words[kind](all.length)}>
      <Stack gap={4} align="flex-start" style={{ overflowWrap: 'anywhere' }}>
        {all.slice(0, limit).map((finding, at) => (
          <div key={at}>
            <b>{placeOf(finding)}</b> {finding.message}
          </div>
        ))}
        {all.length > limit && (
          <Anchor
            component="button"
            type="button"
            inherit
            c="inherit"
            underline="always"
            onClick={() => setLimit(limit + 50)}
          >
            {common.more}
          </Anchor>
        )}
      </Stack>
    </Alert>
  );
}
