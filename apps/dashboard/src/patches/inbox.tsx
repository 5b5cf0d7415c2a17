'use client';

import { Anchor, Paper, Text } from '@mantine/core';
import { Inbox as InboxIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Inbox } from '#contracts';
import { useCaseWords } from '../cases/words.ts';
import { useInbox } from '../farm/queries.ts';
import { type Column, DataTable } from '../kit/data-table.tsx';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { Empty, Loaded } from '../kit/loaded.tsx';
import { Page, Section } from '../kit/page.tsx';
import { When } from '../kit/time.tsx';
import { defineWords } from '../kit/words.ts';
import { CaseLink, ChangeLink, InboxTabs, ProofBadge } from './patch-parts.tsx';
import { usePatchWords } from './words.ts';

const useWords = defineWords({
  clear: ['Nothing waits for you', '没有待处理的事项'],
  clearHint: [
    'Patches from healed runs, stuck tasks and newly kept steps come here.',
    '自愈产生的补丁、卡住的任务和新保留的步骤会出现在这里。',
  ],
  changes: ['Patches to decide', '待决定的补丁'],
  changesHint: [
    'The app changed, and a run found its way. One decision holds for every case with the same change.',
    '应用变了，运行时已自行适应。一次决定对所有含相同改动的用例生效。',
  ],
  unfiled: ['Patches to write into files', '待写入文件的补丁'],
  unfiledHint: [
    'These are accepted, but their cases run from files that still have the old step. Open one, and patch its file.',
    '这些补丁已被接受，但用例所在的文件仍是旧步骤。请打开补丁，将其写入文件。',
  ],
  stuck: ['Stuck tasks', '卡住的任务'],
  stuckHint: [
    'A recorded step could not be placed, or had another effect. Open the task, and give it a verdict.',
    '有录制的步骤无法定位，或效果与录制时不同。请打开任务，人工给出结论。',
  ],
  unreviewed: ['Kept steps to review', '待审核的保留步骤'],
  unreviewedHint: [
    'The model worked out these steps, and runs replay them. Open the case, and approve or forget them.',
    '这些步骤由模型得出，之后的运行会直接回放。请打开用例，批准或清除。',
  ],
  others: [(n: number) => ` and ${n} more`, (n: number) => ` 及另外 ${n} 个`],
  first: [
    (n: number) => `The first ${n} are shown. More come as you deal with these.`,
    (n: number) => `仅显示前 ${n} 项，处理后会显示其余的。`,
  ],
  task: ['Task', '任务'],
  reason: ['Reason', '原因'],
  sets: ['Unreviewed', '未审核'],
  of: [(n: number, all: number) => `${n} of ${all}`, (n: number, all: number) => `${n} / ${all}`],
});

export function InboxPage(): ReactNode {
  const words = usePatchWords();
  const inbox = useInbox();
  return (
    <Page title={words.inbox}>
      <InboxTabs />
      <Loaded query={inbox}>{(data) => <Waiting {...data} />}</Loaded>
    </Page>
  );
}

function Waiting({ changes, unfiled, stuck, unreviewed, totals }: Inbox): ReactNode {
  const [own, words, shared] = [useWords(), usePatchWords(), useCaseWords()];
  if (Object.values(totals).every((count) => count === 0))
    return (
      <Paper>
        <Empty icon={InboxIcon} title={own.clear} hint={own.clearHint} />
      </Paper>
    );
  const section = <Row extends object>(
    kind: keyof typeof totals,
    rows: Row[],
    rowKey: (row: Row) => string,
    columns: Column<Row>[],
  ): ReactNode =>
    rows.length > 0 && (
      <Section title={`${own[kind]} (${totals[kind]})`} about={own[`${kind}Hint`]}>
        <DataTable label={own[kind]} rows={rows} rowKey={rowKey} columns={columns} empty={null} />
        {totals[kind] > rows.length && (
          <Text size="sm" c="dimmed">
            {own.first(rows.length)}
          </Text>
        )}
      </Section>
    );
  return (
    <>
      {section('changes', changes, ({ patch }) => patch.id, [
        { header: words.change, cell: ({ patch }) => <ChangeLink patch={patch} /> },
        {
          header: shared.case,
          from: 'sm',
          cell: ({ patch, cases }) => (
            <>
              <CaseLink of={patch.case} branch={patch.branch} />
              {cases > 1 && (
                <Text span inherit display="block" c="dimmed">
                  {own.others(cases - 1)}
                </Text>
              )}
            </>
          ),
        },
        { header: words.proof, tight: true, cell: ({ patch }) => <ProofBadge patch={patch} /> },
        { header: words.made, tight: true, from: 'md', cell: ({ patch }) => <When at={patch.created_at} /> },
      ])}
      {section('unfiled', unfiled, ({ id }) => id, [
        { header: words.change, cell: (patch) => <ChangeLink patch={patch} /> },
        { header: shared.case, cell: (patch) => <CaseLink of={patch.case} branch={patch.branch} /> },
      ])}
      {section('stuck', stuck, ({ id }) => id, [
        {
          header: own.task,
          cell: ({ id, number, name }) => (
            <Anchor
              component={Link}
              href={links.task(id)}
              inherit
              fw={500}
              display="block"
              miw="min(200px, 30vw)"
            >
              #{number} {name}
            </Anchor>
          ),
        },
        {
          header: own.reason,
          cell: ({ reason }) => (
            <Text inherit c="dimmed" lineClamp={3}>
              {reason}
            </Text>
          ),
        },
        { header: words.made, tight: true, from: 'md', cell: (task) => <When at={task.created_at} /> },
      ])}
      {section('unreviewed', unreviewed, (line) => `${line.case.id}/${line.branch}`, [
        { header: shared.case, cell: (line) => <CaseLink of={line.case} branch={line.branch} /> },
        { header: own.sets, tight: true, align: 'right', cell: (line) => own.of(line.unreviewed, line.kept) },
      ])}
    </>
  );
}
