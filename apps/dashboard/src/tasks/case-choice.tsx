import { Anchor, NativeSelect, SimpleGrid, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { type CaseDetail, MAIN_LINE, type SavedCase, stepCount } from '#contracts';
import { CasePicker } from '../cases/case-picker.tsx';
import { VersionField } from '../cases/version-field.tsx';
import { NumberField } from '../kit/fields.tsx';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { defineWords } from '../kit/words.ts';

const useWords = defineWords({
  about: [
    (version: number, steps: number) => `Version ${version}, ${steps} ${steps === 1 ? 'step' : 'steps'}.`,
    (version: number, steps: number) => `版本 ${version}，共 ${steps} 个步骤。`,
  ],
  open: ['Open the case', '查看用例'],
  branch: ['Branch', '分支'],
  row: [(count: number) => `Data row, from 1 to ${count}`, (count: number) => `数据行（1 至 ${count}）`],
});

interface CaseChoice {
  case: string | null;
  branch: string | null;
  version: number | null;
  row: number | null;
}

interface Props {
  value: CaseChoice;
  chosen: CaseDetail | undefined;
  /** Where a newly chosen case runs. A case with no line there yet starts from its main line. */
  usualBranch: string;
  onChange: (change: Partial<CaseChoice>) => void;
}

/** Where a case can run, with the usual branch first if it is one of them. */
function branchesOf(lines: SavedCase['lines'], usual: string): string[] {
  const own = lines.map(({ branch }) => branch);
  return own.includes(usual) || own.includes(MAIN_LINE) ? [...new Set([usual, ...own])] : own;
}

/** One of the library's cases, with its line, its version and its data row. */
export function CaseChoiceFields({ value, chosen, usualBranch, onChange }: Props): ReactNode {
  const words = useWords();
  const choose = ({ id, lines }: SavedCase): void => {
    const [branch = MAIN_LINE] = branchesOf(lines, usualBranch);
    onChange({ case: id, version: null, row: null, branch: branch === MAIN_LINE ? null : branch });
  };
  const branches = branchesOf(chosen?.lines ?? [], usualBranch);
  const revised = chosen?.lines.some(({ version }) => version > 1);
  const rows = chosen?.case.data?.length;
  return (
    <Stack gap={6}>
      <CasePicker chosen={chosen} onChoose={choose} />
      {chosen && (
        <Text size="sm" c="dimmed">
          {words.about(chosen.version.number, stepCount(chosen.case))}{' '}
          <Anchor
            component={Link}
            href={links.case(chosen.id, {
              branch: value.branch ?? undefined,
              version: value.version ?? undefined,
            })}
            inherit
            underline="always"
          >
            {words.open}
          </Anchor>
        </Text>
      )}
      {chosen && (branches.length > 1 || revised || rows) && (
        <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
          {branches.length > 1 && (
            <NativeSelect
              label={words.branch}
              data={branches}
              value={value.branch ?? MAIN_LINE}
              onChange={({ target }) => onChange({ branch: target.value, version: null, row: null })}
            />
          )}
          {revised && (
            <VersionField
              of={chosen.id}
              branch={value.branch ?? undefined}
              value={value.version ?? undefined}
              onChange={(version) => onChange({ version: version ?? null, row: null })}
            />
          )}
          {rows && (
            <NumberField
              label={words.row(rows)}
              min={1}
              max={rows}
              allowDecimal={false}
              placeholder="1"
              value={value.row ?? undefined}
              onChange={(row) => onChange({ row: row ?? null })}
            />
          )}
        </SimpleGrid>
      )}
    </Stack>
  );
}
