import { Button, Tabs } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { FileSpreadsheet } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { ColumnRole, SheetImport, SheetImportRequest } from '#contracts';
import { farm } from '../farm/farm.ts';
import { Loaded, Trouble } from '../kit/loaded.tsx';
import { Section } from '../kit/page.tsx';
import { useAction } from '../kit/use-action.tsx';
import { defineWords } from '../kit/words.ts';
import { Findings } from './findings.tsx';
import { ImportBar } from './import-bar.tsx';
import { ImportOptions, type Options } from './import-options.tsx';
import { ImportedCases } from './imported-cases.tsx';
import { SheetGrid } from './sheet-grid.tsx';

const useWords = defineWords({
  columns: ['Columns', '列'],
  columnsHint: [
    'Check what each column is taken for. Mend a faulty cell in your own file, and choose the file again.',
    '请确认每一列的用途。有问题的单元格请在原文件中修改，然后重新选择文件。',
  ],
  reset: ['Reset the columns', '重置列'],
  options: ['Options', '选项'],
});

export interface Chosen {
  name: string;
  bytes: Blob;
  /** Tells one choice of a file from the next. */
  turn: number;
}

interface Props {
  file: Chosen;
  onChooseAgain: () => void;
  onImported: (result: SheetImport) => void;
}

/** What importing the file would do. The roles and options stay when a mended file is chosen. */
export function Preview({ file, onChooseAgain, onImported }: Props): ReactNode {
  const words = useWords();
  const [roles, setRoles] = useState<Record<string, ColumnRole>>({});
  const [options, setOptions] = useState<Options>({});
  const [tab, setTab] = useState<string | null>(null);
  const wanted = useMemo((): SheetImportRequest => {
    const isRead = (column: string): boolean =>
      !options.sheet?.length || options.sheet.includes(column.slice(0, column.lastIndexOf('!')));
    const map = Object.entries(roles).flatMap(([column, role]) =>
      isRead(column) ? `${column}=${role}` : [],
    );
    return { ...options, name: file.name, map };
  }, [options, roles, file.name]);
  const [request] = useDebouncedValue(wanted, 300);
  const preview = useQuery({
    queryKey: ['sheet-preview', file.turn, request],
    queryFn: () => farm.sheets.import(file.bytes, { ...request, dry_run: true, excerpts: true }),
    // It is an upload, so it is made again only when asked for.
    staleTime: 'static',
    gcTime: 0,
  });
  // The last reading stays up while the next is made, or refused for a half-typed option.
  const [reading, setReading] = useState<SheetImport>();
  if (preview.data && preview.data !== reading) setReading(preview.data);
  const save = useAction(() => farm.sheets.import(file.bytes, request), {
    inPlace: true,
    onDone: onImported,
  });

  const excerpts = reading?.excerpts ?? [];
  const first = reading?.problems[0]?.sheet ?? reading?.columns[0]?.sheet;
  const excerpt =
    excerpts.find(({ sheet }) => sheet === tab) ??
    excerpts.find(({ sheet }) => sheet === first) ??
    excerpts[0];
  const sheets = excerpts.flatMap(({ sheet }) => sheet ?? []);
  const grid = reading && excerpt && (
    <SheetGrid
      excerpt={excerpt}
      reading={reading}
      roles={roles}
      onRole={(column, role) => {
        setTab(excerpt.sheet ?? null);
        setRoles({ ...roles, [column]: role });
      }}
    />
  );
  return (
    <>
      <ImportBar
        icon={FileSpreadsheet}
        name={file.name}
        cases={reading?.cases.length ?? 0}
        reading={request !== wanted || preview.isFetching}
        ready={preview.data?.problems.length === 0}
        save={save}
        onChooseAgain={onChooseAgain}
      />
      <Trouble error={save.error} />
      {(preview.error || !reading) && <Loaded query={{ ...preview, data: undefined }}>{() => null}</Loaded>}
      {reading && (
        <>
          <Findings kind="problems" all={reading.problems} />
          <Findings kind="notes" all={reading.notes} />
          {grid && (
            <Section
              title={words.columns}
              about={words.columnsHint}
              actions={
                Object.keys(roles).length > 0 && (
                  <Button size="xs" variant="default" onClick={() => setRoles({})}>
                    {words.reset}
                  </Button>
                )
              }
            >
              {sheets.length > 1 ? (
                <Tabs
                  value={String(sheets.indexOf(excerpt.sheet ?? ''))}
                  onChange={(at) => setTab(sheets[Number(at)] ?? null)}
                  keepMounted={false}
                >
                  <Tabs.List mb="xs">
                    {sheets.map((name, at) => (
                      <Tabs.Tab key={at} value={String(at)}>
                        {name}
                      </Tabs.Tab>
                    ))}
                  </Tabs.List>
                  {sheets.map((_, at) => (
                    <Tabs.Panel key={at} value={String(at)}>
                      {grid}
                    </Tabs.Panel>
                  ))}
                </Tabs>
              ) : (
                <div>{grid}</div>
              )}
            </Section>
          )}
          <Section title={words.options}>
            <ImportOptions value={options} onChange={setOptions} sheets={sheets} />
          </Section>
          <ImportedCases cases={reading.cases} skipped={reading.skipped} />
        </>
      )}
    </>
  );
}
