import { useQuery } from '@tanstack/react-query';
import { FileCode } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FlowImport, FlowImportRequest } from '#contracts';
import { farm } from '../farm/farm.ts';
import { Loaded, Trouble } from '../kit/loaded.tsx';
import { useAction } from '../kit/use-action.tsx';
import { defineWords } from '../kit/words.ts';
import { Findings } from './findings.tsx';
import { ImportBar } from './import-bar.tsx';
import { ImportedCases } from './imported-cases.tsx';

const useWords = defineWords({
  files: [(n: number) => (n === 1 ? '1 flow file' : `${n} flow files`), (n: number) => `${n} 个流程文件`],
});

export interface ChosenFlows extends FlowImportRequest {
  /** Tells one choice of files from the next. */
  turn: number;
}

interface Props {
  flows: ChosenFlows;
  onChooseAgain: () => void;
  onImported: (result: FlowImport) => void;
}

/** What importing the flows would do, and what would not carry over. */
export function FlowPreview({ flows: { files, turn }, onChooseAgain, onImported }: Props): ReactNode {
  const words = useWords();
  const preview = useQuery({
    queryKey: ['flow-preview', turn],
    queryFn: () => farm.previewFlows({ files }),
    staleTime: 'static',
    gcTime: 0,
  });
  const save = useAction(() => farm.importFlows({ files }), { inPlace: true, onDone: onImported });
  const count = preview.data?.cases.length ?? 0;
  return (
    <>
      <ImportBar
        icon={FileCode}
        name={words.files(files.length)}
        cases={count}
        reading={preview.isFetching}
        ready={count > 0}
        save={save}
        onChooseAgain={onChooseAgain}
      />
      <Trouble error={save.error} />
      <Loaded query={preview}>{(result) => <FlowOutcome result={result} />}</Loaded>
    </>
  );
}

export function FlowOutcome({ result, saved }: { result: FlowImport; saved?: boolean }): ReactNode {
  return (
    <>
      <Findings kind="flowProblems" all={result.problems} />
      <Findings kind="notes" all={result.notes} />
      <ImportedCases cases={result.cases} saved={saved} />
    </>
  );
}
