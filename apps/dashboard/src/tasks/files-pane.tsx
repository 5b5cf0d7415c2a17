import { ActionIcon, Anchor } from '@mantine/core';
import { Link2, Paperclip } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { fileUrl, type TraceStep } from '#contracts';
import { DataTable } from '../kit/data-table.tsx';
import { Empty } from '../kit/loaded.tsx';
import { ShareDialog, useShareWords } from '../kit/share-dialog.tsx';
import { defineWords } from '../kit/words.ts';
import { useStepWords } from './step-words.ts';
import type { TracedAttempt } from './use-trace.ts';

const useWords = defineWords({
  files: ['Files', '文件'],
  file: ['File', '文件'],
  step: ['Step', '步骤'],
  source: ['Source', '来源'],
  size: ['Bytes', '字节'],
  phone: ['the phone', '手机'],
  chosen: ['the chosen step', '所选步骤'],
  none: ['This attempt has kept no files', '本次尝试没有文件'],
});

interface Row {
  name: string;
  url: string;
  source: string;
  place?: string;
  size?: number;
}

/** What the farm has of this one step, by the name to save it under. */
function evidenceOf({ logcat_url: log, cuts }: TracedAttempt, step: TraceStep): [string, string | null][] {
  const { index, place, screenshot_url: picture, tree_url: tree } = step;
  return [
    [`step-${place}.${picture?.split('.').at(-1)}`, picture],
    [`step-${place}-tree.xml`, tree],
    [`step-${place}-logcat.txt`, log && step.receipt !== 'not_run' ? `${log}?step=${index}` : null],
    [`step-${place}.webm`, cuts.find((cut) => cut.step === index)?.clip_url ?? null],
  ];
}

/** The attempt's files, and then the chosen step's evidence. */
export function FilesPane({
  attempt,
  step,
}: {
  attempt: TracedAttempt;
  step: TraceStep | undefined;
}): ReactNode {
  const [words, stepWords, sharing] = [useWords(), useStepWords(), useShareWords()];
  const [shared, share] = useState<Row>();
  const recordings = Object.entries({ 'logcat.txt': attempt.logcat_url, 'video.webm': attempt.video_url });
  const rows: Row[] = [
    ...attempt.steps.flatMap(({ files = [], place, plugin, source }) =>
      files.map((file) => ({
        ...file,
        url: fileUrl(file),
        place,
        source: plugin && source ? stepWords.source(source, plugin) : words.phone,
      })),
    ),
    ...recordings.flatMap(([name, url]) => (url === null ? [] : [{ name, url, source: words.phone }])),
    ...(step ? evidenceOf(attempt, step) : []).flatMap(([name, url]) =>
      url === null ? [] : [{ name, url, place: step?.place, source: words.chosen }],
    ),
  ];
  return (
    <>
      {shared && <ShareDialog name={shared.name} url={shared.url} onClose={() => share(undefined)} />}
      <DataTable
        label={words.files}
        rows={rows}
        rowKey={(row) => rows.indexOf(row)}
        empty={<Empty icon={Paperclip} title={words.none} />}
        columns={[
          {
            header: words.file,
            cell: ({ name, url }) => (
              <Anchor href={url} download={name} size="sm">
                {name}
              </Anchor>
            ),
          },
          { header: words.source, cell: ({ source }) => source },
          { header: words.step, tight: true, cell: ({ place }) => place },
          { header: words.size, tight: true, align: 'right', cell: ({ size }) => size?.toLocaleString('en') },
        ]}
        actions={(row) => (
          <ActionIcon
            variant="subtle"
            color="gray"
            title={sharing.share}
            aria-label={`${sharing.share}: ${row.name}`}
            onClick={() => share(row)}
          >
            <Link2 size={16} />
          </ActionIcon>
        )}
      />
    </>
  );
}
