import { Autocomplete, SegmentedControl, SimpleGrid, Text, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';
import { FarmError } from '#client';
import { type CaseDetail, MAIN_LINE, type SavedCase, type SaveTaskRequest } from '#contracts';
import { Trouble } from '../kit/loaded.tsx';
import { defineWords, useCommonWords } from '../kit/words.ts';
import { CasePicker } from './case-picker.tsx';
import { FolderField } from './filing-fields.tsx';
import { useCase } from './queries.ts';
import { useCaseWords } from './words.ts';

const useWords = defineWords({
  as: ['Save it as', '保存方式'],
  new: ['A new case', '新用例'],
  version: ['A new version of a case', '已有用例的新版本'],
  follows: [
    (version: number, branch: string, by: string) =>
      `It follows version ${version}, saved on ${branch} by ${by}, which stays in the history.`,
    (version: number, branch: string, by: string) =>
      `它接在版本 ${version} 之后（由 ${by} 保存在 ${branch}），该版本仍保留在历史中。`,
  ],
  optional: ['Optional', '可选'],
});

interface Destination {
  /** Missing until the case that is to get a version has been chosen and read. */
  filing: (Omit<SaveTaskRequest, 'exact'> & { name: string }) | undefined;
  /** What that case has now on the chosen line. */
  head: CaseDetail | undefined;
  fields: ReactNode;
}

interface Start {
  name: string;
  branch?: string;
  /** The id of the case that is offered first for a new version. */
  likely?: string;
  /** What a new version does to the rest of the case. */
  effect: string;
}

/** Where in the library something is saved: as a new case or as a version of one, on any line. */
export function useDestination(start: Start): Destination {
  const [own, words, common] = [useWords(), useCaseWords(), useCommonWords()];
  const [as, setAs] = useState<'new' | 'version'>('new');
  const [name, setName] = useInputState(start.name);
  const [folder, setFolder] = useState('');
  const [typed, setBranch] = useState(start.branch === MAIN_LINE ? '' : (start.branch ?? ''));
  const [note, setNote] = useInputState('');
  const likely = useCase(start.likely ?? '', { branch: start.branch }, start.likely !== undefined).data;
  const [chosen = likely, choose] = useState<SavedCase>();

  const branch = typed.trim() || undefined;
  const target = as === 'version' ? chosen : undefined;
  const line = useCase(target?.id ?? '', { branch }, target !== undefined);
  const head = target && line.data;
  const onLine = { branch, note: note.trim() || undefined };
  // A case that is only on other branches has no head here.
  const isRead = head !== undefined || (line.error instanceof FarmError && line.error.status === 404);
  const filing =
    as === 'new'
      ? { ...onLine, name: name.trim(), folder: folder.trim() || undefined }
      : target && isRead
        ? {
            ...onLine,
            name: (head?.case ?? target).name,
            number: (head ?? target).number,
            based_on: head?.version.number,
          }
        : undefined;

  const fields = (
    <>
      <SegmentedControl
        aria-label={own.as}
        value={as}
        onChange={setAs}
        data={(['new', 'version'] as const).map((value) => ({ value, label: own[value] }))}
      />
      {as === 'new' ? (
        <>
          <TextInput
            label={common.name}
            required
            data-autofocus
            maxLength={200}
            value={name}
            onFocus={(event) => event.target.select()}
            onChange={setName}
          />
          <FolderField value={folder} onChange={setFolder} />
        </>
      ) : (
        <CasePicker chosen={chosen} onChoose={choose} />
      )}
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <Autocomplete
          label={words.branch}
          placeholder={MAIN_LINE}
          data={target?.lines.map((each) => each.branch)}
          value={typed}
          onChange={setBranch}
        />
        <TextInput
          label={words.note}
          placeholder={own.optional}
          maxLength={2000}
          value={note}
          onChange={setNote}
        />
      </SimpleGrid>
      {!isRead && <Trouble error={line.error} />}
      {as === 'version' && (
        <Text size="sm" c="dimmed" role="status">
          {start.effect} {head && own.follows(head.version.number, head.version.branch, head.version.by)}
        </Text>
      )}
    </>
  );
  return { filing, head, fields };
}
