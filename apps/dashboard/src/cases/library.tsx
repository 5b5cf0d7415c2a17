'use client';

import { Box, Button, Checkbox, Group, Paper, Select, Stack, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { FileCheck, GitBranch, Play, Plus, Upload } from 'lucide-react';
import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import { type ReactNode, useState } from 'react';
import type { CaseFilter } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import { SearchField } from '../kit/fields.tsx';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { Empty, Loaded } from '../kit/loaded.tsx';
import { NoMatch } from '../kit/no-match.tsx';
import { Page } from '../kit/page.tsx';
import { usePaged } from '../kit/use-paged.ts';
import { defineWords } from '../kit/words.ts';
import { SheetMenu } from '../sheets/sheet-menu.tsx';
import { CaseTable, runsOn } from './case-table.tsx';
import { ChosenMenu } from './chosen-menu.tsx';
import { FolderTree, useFolderWords } from './folder-tree.tsx';
import { LibraryTabs } from './library-tabs.tsx';
import { useCaseIndex } from './queries.ts';
import { useCaseWords } from './words.ts';

const useWords = defineWords({
  search: ['Search numbers, names and steps', '搜索编号、名称和步骤'],
  tag: ['Tag', '标签'],
  anyTag: ['Any tag', '任意标签'],
  anyBranch: ['Any branch', '任意分支'],
  state: ['State', '状态'],
  inUse: ['In use', '使用中'],
  unreviewed: ['Unreviewed', '未审核'],
  quarantined: ['Quarantined', '已隔离'],
  archived: ['Archived', '已归档'],
  none: ['No cases yet', '还没有用例'],
  noneHint: [
    "Import your team's spreadsheet, write a case, or record one on a device.",
    '可以导入团队的表格、编写用例，或在设备上录制。',
  ],
  noMatch: ['No case matches', '没有符合条件的用例'],
  chooseAll: ['Choose all shown', '全选'],
  chosen: [(n: number) => `${n} chosen`, (n: number) => `已选 ${n} 个`],
  most: ['That is the most. Run a folder or a tag for more', '已达上限，更多用例请按目录或标签运行'],
  runChosen: [(n: number) => `Run ${n} as a batch`, (n: number) => `批量运行 ${n} 个`],
  runAll: ['Run all as a batch', '批量运行全部'],
});

const STATES = ['unreviewed', 'quarantined', 'archived'] as const;
const TEXT = parseAsString.withDefault('');
const FILTERS = { text: TEXT, folder: TEXT, tag: TEXT, branch: TEXT, state: parseAsStringLiteral(STATES) };
/** Their ids have to fit in an address. */
const MAX_CHOSEN = 150;

export function Library(): ReactNode {
  const [own, words, folders] = [useWords(), useCaseWords(), useFolderWords()];
  const tester = useMay('tester');
  const [{ text, folder, tag, branch: typed, state }, set] = useQueryStates(FILTERS);
  const [sought] = useDebouncedValue(text.trim(), 200);
  const [branch] = useDebouncedValue(typed || undefined, 200);
  const archived = state === 'archived';
  // What was ticked among the cases in use is no choice among the archived, or on another branch.
  const among = `${archived} ${branch ?? ''}`;
  const [ticked, setTicked] = useState({ among, ids: [] as string[] });
  const chosen = ticked.among === among ? ticked.ids : [];
  const setChosen = (ids: string[]): void => setTicked({ among, ids });
  const scope = { folder: folder || undefined, tag: tag || undefined };
  const filter: CaseFilter = { ...scope, branch, text: sought || undefined, ...(state && { [state]: true }) };
  const cases = usePaged(['history', 'cases', filter], async (after) => {
    const page = await farm.cases({ ...filter, after, limit: 100 });
    return [page.cases, page.next_after];
  });
  const index = useCaseIndex().data;

  const shown = (cases.data ?? []).filter((row) => runsOn(row, branch)).map(({ id }) => id);
  const full = chosen.length >= MAX_CHOSEN;
  const all = full || (shown.length > 0 && shown.every((id) => chosen.includes(id)));
  const newCase = links.newCase(scope.folder);
  const importButton = (
    <Button component={Link} href="/import/" variant="default" leftSection={<Upload size={16} />}>
      {words.import}
    </Button>
  );
  const empty =
    text || folder || tag || typed || state ? (
      <NoMatch title={own.noMatch} onClear={() => set(null)} />
    ) : (
      <Empty icon={FileCheck} title={own.none} hint={own.noneHint}>
        {tester && importButton}
      </Empty>
    );

  return (
    <Page
      title={words.cases}
      actions={
        <>
          {/* An export has only the main line. */}
          <SheetMenu of={index?.total === 0 || branch ? undefined : scope} />
          {tester && importButton}
          {tester && (
            <Button
              component={Link}
              href={newCase}
              variant={chosen.length > 0 ? 'default' : 'filled'}
              leftSection={<Plus size={16} />}
            >
              {words.newCase}
            </Button>
          )}
        </>
      }
    >
      <LibraryTabs />
      <Group align="flex-start" wrap="nowrap">
        {index && index.folders.length > 0 && (
          <Paper p={6} flex="0 0 230px" miw={0} visibleFrom="md">
            <FolderTree
              index={index}
              value={folder}
              onChange={(next) => void set({ folder: next }, { history: 'push' })}
            />
          </Paper>
        )}
        <Stack gap="sm" flex={1} miw={0}>
          <Group gap="xs">
            <SearchField
              hint={own.search}
              flex="3 1 280px"
              value={text}
              onChange={(next) => set({ text: next })}
            />
            <Select
              hiddenFrom="md"
              aria-label={words.folder}
              placeholder={folders.all}
              flex="1 1 100px"
              searchable
              clearable
              limit={200}
              data={index?.folders.map(({ name }) => name)}
              value={folder || null}
              onChange={(next) => void set({ folder: next })}
            />
            <Select
              aria-label={own.tag}
              placeholder={own.anyTag}
              flex="1 1 100px"
              searchable
              clearable
              limit={200}
              data={[...new Set([...(index?.tags.map(({ name }) => name) ?? []), tag])].filter(Boolean)}
              value={tag || null}
              onChange={(next) => void set({ tag: next })}
            />
            <TextInput
              aria-label={words.branch}
              placeholder={own.anyBranch}
              leftSection={<GitBranch size={16} />}
              maxLength={250}
              flex="1 1 130px"
              value={typed}
              onChange={({ target }) => void set({ branch: target.value.trim() })}
            />
            <Select
              aria-label={own.state}
              placeholder={own.inUse}
              flex="1 1 100px"
              clearable
              data={STATES.map((value) => ({ value, label: own[value] }))}
              value={state}
              onChange={(next) => void set({ state: next })}
            />
          </Group>
          <Paper>
            {tester && (shown.length > 0 || chosen.length > 0) && (
              <Group
                justify="space-between"
                gap="xs"
                p="xs"
                mih={51}
                style={{ borderBottom: '1px solid var(--paper-border-color)' }}
              >
                <Checkbox
                  label={chosen.length > 0 ? own.chosen(chosen.length) : own.chooseAll}
                  description={full && own.most}
                  checked={all}
                  indeterminate={!all && chosen.length > 0}
                  onChange={() =>
                    setChosen(
                      all || shown.length === 0
                        ? []
                        : [...new Set([...chosen, ...shown])].slice(0, MAX_CHOSEN),
                    )
                  }
                />
                {chosen.length > 0 ? (
                  <Group gap="xs">
                    {!archived && (
                      <Button
                        component={Link}
                        href={links.newBatch({ cases: chosen.join(','), branch })}
                        size="xs"
                        leftSection={<Play size={14} />}
                      >
                        {own.runChosen(chosen.length)}
                      </Button>
                    )}
                    <ChosenMenu ids={chosen} archived={archived} onDone={() => setChosen([])} />
                  </Group>
                ) : (
                  !text &&
                  !typed &&
                  !state && (
                    <Button
                      component={Link}
                      href={links.newBatch(scope)}
                      size="xs"
                      variant="default"
                      leftSection={<Play size={14} />}
                    >
                      {own.runAll}
                    </Button>
                  )
                )}
              </Group>
            )}
            <Box p={cases.data ? 0 : 'sm'}>
              <Loaded query={cases}>
                {(rows) => (
                  <CaseTable
                    cases={rows}
                    branch={branch}
                    more={cases.more}
                    empty={empty}
                    choice={tester ? { ids: chosen, full, onChange: setChosen } : undefined}
                  />
                )}
              </Loaded>
            </Box>
          </Paper>
        </Stack>
      </Group>
    </Page>
  );
}
