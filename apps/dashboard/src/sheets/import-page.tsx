'use client';

import { Box, Button, Paper, Text } from '@mantine/core';
import { Dropzone, type FileWithPath } from '@mantine/dropzone';
import { useQuery } from '@tanstack/react-query';
import { CircleCheck, FileSpreadsheet, Lock, Play } from 'lucide-react';
import { useQueryState } from 'nuqs';
import { type ReactNode, useRef, useState } from 'react';
import { FLOW_NAME, type FlowImport, MAX_SHEET_BYTES, SHEET_TOO_LARGE, type SheetImport } from '#contracts';
import { chosenText } from '#importers/text';
import { useCaseWords } from '../cases/words.ts';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { Empty, Loaded, Trouble } from '../kit/loaded.tsx';
import { Page } from '../kit/page.tsx';
import { useAction } from '../kit/use-action.tsx';
import { defineWords } from '../kit/words.ts';
import { type ChosenFlows, FlowOutcome, FlowPreview } from './flow-preview.tsx';
import { ImportedCases } from './imported-cases.tsx';
import { type Chosen, Preview } from './preview.tsx';
import { SheetMenu } from './sheet-menu.tsx';

const useWords = defineWords({
  title: ['Import cases', '导入用例'],
  drop: [
    'Drop an Excel or CSV file, or Maestro flows or their folder, or click to choose',
    '把 Excel 或 CSV 文件、Maestro 流程或其文件夹拖到这里，或点击选择',
  ],
  dropHint: [
    "Your team's own sheet will do, in English or Chinese. You see what is read before anything is saved.",
    '团队现有的中英文表格即可。保存之前可以先预览读取的结果。',
  ],
  file: ['Spreadsheet or flows', '表格或流程文件'],
  one: ['Choose one spreadsheet at a time, or flow files', '一次只能选择一个表格，或者选择流程文件'],
  done: [(count: string) => `Imported ${count}`, (count: string) => `已导入 ${count}`],
  doneOn: [
    (count: string, branch: string) => `Imported ${count} on ${branch}`,
    (count: string, branch: string) => `已将 ${count}导入分支 ${branch}`,
  ],
  doneHint: [
    'Run them as a batch, and you can download your own sheet with the results beside each case.',
    '批量运行后，可以下载附有每个用例结果的原表格。',
  ],
  run: ['Run these cases', '运行这些用例'],
  library: ['Open the library', '打开用例库'],
  viewer: ['Only a tester can import cases', '只有测试员可以导入用例'],
});

const SHEET_NAME = /^[^/]+\.(?:xls[xm]?|[ct]sv)$/i;

export function ImportPage(): ReactNode {
  const [own, words, tester] = [useWords(), useCaseWords(), useMay('tester')];
  const [sheet, setSheet] = useQueryState('sheet', { history: 'push' });
  const [file, setFile] = useState<Chosen | ChosenFlows>();
  const [result, setResult] = useState<SheetImport>();
  const [flowResult, setFlowResult] = useState<FlowImport>();
  const open = useRef<() => void>(null);
  const choose = useAction(
    async (files: FileWithPath[]): Promise<Chosen | ChosenFlows> => {
      const flows = files.filter(({ name }) => FLOW_NAME.test(name));
      // A folder of flows may hold anything else, but a file that was chosen beside them was meant.
      const beside = files.some((each) => !flows.includes(each) && SHEET_NAME.test(pathOf(each)));
      if (flows.length > 0 && !beside) return { files: await Promise.all(flows.map(sent)), turn: Date.now() };
      const [chosen, another] = files;
      if (!chosen || another) throw new Error(own.one);
      if (chosen.size > MAX_SHEET_BYTES) throw new Error(SHEET_TOO_LARGE);
      // A copy, so that what is imported is what was shown, whatever becomes of the file.
      return { name: chosen.name, bytes: new Blob([await chosen.arrayBuffer()]), turn: Date.now() };
    },
    { inPlace: true, onDone: setFile },
  );
  const imported = (done: SheetImport): void => {
    setResult(done);
    setFile(undefined);
    void setSheet(done.id);
  };
  return (
    <Page title={own.title} back={{ href: links.cases(), label: words.cases }} actions={<SheetMenu />}>
      {!tester && (
        <Paper>
          <Empty icon={Lock} title={own.viewer} />
        </Paper>
      )}
      {tester && sheet && <Imported id={sheet} result={result?.id === sheet ? result : undefined} />}
      {flowResult && (
        <>
          <Paper>
            <Empty icon={CircleCheck} title={own.done(words.count(flowResult.cases.length))}>
              <Button component={Link} href={links.cases()}>
                {own.library}
              </Button>
            </Empty>
          </Paper>
          <FlowOutcome result={flowResult} saved />
        </>
      )}
      {tester && !sheet && !flowResult && (
        <>
          <Trouble error={choose.error} />
          <Box display={file && 'bytes' in file ? 'none' : undefined}>
            <Dropzone
              openRef={open}
              useFsAccessApi={false}
              onDrop={(files) => choose.mutate(files)}
              inputProps={{ 'aria-label': own.file }}
              py={file ? 0 : 'xl'}
            >
              {file ? (
                <Text ta="center" c="dimmed" py="xs">
                  {own.drop}
                </Text>
              ) : (
                <Empty icon={FileSpreadsheet} title={own.drop} hint={own.dropHint} />
              )}
            </Dropzone>
          </Box>
          {file && 'files' in file && (
            <FlowPreview flows={file} onChooseAgain={() => open.current?.()} onImported={setFlowResult} />
          )}
          {file && 'bytes' in file && (
            <Preview
              key={file.name}
              file={file}
              onChooseAgain={() => open.current?.()}
              onImported={imported}
            />
          )}
        </>
      )}
    </Page>
  );
}

/** A file of a dropped folder has a path such as /.maestro/login.yaml, and any other ./login.yaml. */
function pathOf({ path, name }: FileWithPath): string {
  return (path ?? name).replace(/^\.?\//, '');
}

async function sent(file: FileWithPath): Promise<ChosenFlows['files'][number]> {
  return { path: pathOf(file), text: await chosenText(file) };
}

function Imported({ id, result }: { id: string; result: SheetImport | undefined }): ReactNode {
  const [own, words] = [useWords(), useCaseWords()];
  const stored = useQuery({
    queryKey: ['sheet', id],
    queryFn: () => farm.sheets.stored(id),
    staleTime: 'static',
  });
  return (
    <Loaded query={stored}>
      {({ cases, branch }) => (
        <>
          <Paper>
            <Empty
              icon={CircleCheck}
              title={
                branch ? own.doneOn(words.count(cases.length), branch) : own.done(words.count(cases.length))
              }
              hint={own.doneHint}
            >
              <Button
                component={Link}
                href={links.newBatch({ sheet: id, branch })}
                leftSection={<Play size={16} />}
              >
                {own.run}
              </Button>
              <Button component={Link} href={links.cases({ branch })} variant="default">
                {own.library}
              </Button>
            </Empty>
          </Paper>
          {result && <ImportedCases cases={result.cases} skipped={result.skipped} saved branch={branch} />}
        </>
      )}
    </Loaded>
  );
}
