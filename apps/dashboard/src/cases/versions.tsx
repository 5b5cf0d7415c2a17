import { Anchor, Button, Grid, Group, NavLink, Paper, Select, Stack, Text } from '@mantine/core';
import { parseAsInteger, useQueryStates } from 'nuqs';
import { type ReactNode, useMemo } from 'react';
import { type CaseDetail, type CaseVersion, MAIN_LINE } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useAskNote } from '../kit/ask-text.tsx';
import { ShowMore } from '../kit/data-table.tsx';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { Loaded } from '../kit/loaded.tsx';
import { Section } from '../kit/page.tsx';
import { TextDiff } from '../kit/text-diff.tsx';
import { When } from '../kit/time.tsx';
import { usePaged } from '../kit/use-paged.ts';
import { defineWords } from '../kit/words.ts';
import { editableText } from './editable-text.ts';
import { useCase, useVersion } from './queries.ts';
import { useCaseWords } from './words.ts';

const useWords = defineWords({
  versions: ['Versions', '版本'],
  written: ['written', '编写'],
  recorded: ['recorded', '录制'],
  kept: ['steps kept', '保留步骤'],
  pruned: ['shortened', '精简'],
  patch: ['patched', '应用补丁'],
  approved: ['approved', '批准'],
  forgotten: ['steps forgotten', '清除步骤'],
  restored: ['restored', '恢复'],
  followed: ['took up the main line', '同步主线'],
  against: ['Compare with', '对比'],
  nothing: ['Nothing before it', '没有更早的版本'],
  changes: ['Changes', '改动'],
  task: ['Its task', '相关任务'],
  restore: ['Restore this version', '恢复此版本'],
  restoring: [(n: number) => `Restore version ${n}?`, (n: number) => `恢复版本 ${n}？`],
  restoreHint: [
    (branch: string) =>
      `It becomes the newest version on ${branch}, with its kept steps. The others stay in the history.`,
    (branch: string) => `它会连同保留步骤成为 ${branch} 上的最新版本，其他版本仍保留在历史中。`,
  ],
  restoreVerb: ['Restore', '恢复'],
});
const CHOICE = { to: parseAsInteger, from: parseAsInteger };

interface Props {
  head: CaseDetail;
  branch: string;
  mayRestore: boolean;
}

export function Versions({ head, branch, mayRestore }: Props): ReactNode {
  const [own, words, ask] = [useWords(), useCaseWords(), useAskNote()];
  const [{ to, from }, choose] = useQueryStates(CHOICE, { history: 'push' });
  const versions = usePaged(['inbox', 'versions', head.id], async (before) => {
    const page = await farm.versions(head.id, { before });
    return [page.versions, page.next_before];
  });
  const chosen = useCase(head.id, { version: to ?? head.version.number });
  const restore = (version: number): void =>
    ask(
      { title: own.restoring(version), hint: own.restoreHint(branch), verb: own.restoreVerb },
      async (note) => {
        await farm.restoreCase(head.id, { version, branch, note });
        await choose(null);
      },
    );
  const title = ({ number, origin, branch: line }: CaseVersion): string =>
    [words.version(number), own[origin], ...(line === MAIN_LINE ? [] : [line])].join(' · ');

  const changes = ({ version }: CaseDetail): ReactNode => {
    const base = from ?? version.parent;
    const others = new Set([...(versions.data ?? []).map(({ number }) => number), ...(base ? [base] : [])]);
    others.delete(version.number);
    return (
      <Section
        title={title(version)}
        about={
          <>
            {version.note}{' '}
            {version.task_id && (
              <Anchor component={Link} href={links.task(version.task_id)} inherit underline="always">
                {own.task}
              </Anchor>
            )}
          </>
        }
        actions={
          mayRestore &&
          version.number !== head.version.number && (
            <Button size="xs" variant="default" onClick={() => restore(version.number)}>
              {own.restore}
            </Button>
          )
        }
      >
        {others.size > 0 && (
          <Group gap="xs">
            <Text size="sm" c="dimmed" aria-hidden>
              {own.against}
            </Text>
            <Select
              size="xs"
              w={150}
              aria-label={own.against}
              placeholder={own.nothing}
              allowDeselect={false}
              data={[...others].map((value) => ({ value, label: words.version(value) }))}
              value={base}
              onChange={(next) => void choose({ from: next })}
            />
          </Group>
        )}
        <VersionDiff id={head.id} from={base} to={version.number} label={own.changes} />
      </Section>
    );
  };
  return (
    <Grid>
      <Grid.Col span={{ base: 12, md: 4 }}>
        <Paper p={6}>
          <Loaded query={versions}>
            {(rows) => (
              <Stack
                component="nav"
                aria-label={own.versions}
                gap={0}
                mah={{ base: 220, md: '70vh' }}
                style={{ overflowY: 'auto' }}
              >
                {rows.map((row) => {
                  const active = row.number === (to ?? head.version.number);
                  return (
                    <NavLink
                      key={row.number}
                      component="button"
                      label={title(row)}
                      description={
                        <>
                          {row.by}, <When at={row.created_at} />
                        </>
                      }
                      active={active}
                      aria-current={active ? 'true' : undefined}
                      bdrs="md"
                      flex="none"
                      onClick={() => void choose({ to: row.number, from: null })}
                    />
                  );
                })}
                <ShowMore more={versions.more} />
              </Stack>
            )}
          </Loaded>
        </Paper>
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 8 }}>
        <Loaded query={chosen}>{changes}</Loaded>
      </Grid.Col>
    </Grid>
  );
}

function VersionDiff({
  id,
  from,
  to,
  label,
}: {
  id: string;
  from: number | null;
  to: number;
  label: string;
}): ReactNode {
  const [older, newer] = [useVersion(id, from), useVersion(id, to)];
  const texts = useMemo(
    () =>
      newer.data && (from === null || older.data)
        ? { before: older.data ? editableText(older.data) : '', after: editableText(newer.data) }
        : undefined,
    [from, older.data, newer.data],
  );
  return (
    <Loaded query={{ data: texts, error: older.error ?? newer.error }}>
      {(both) => <TextDiff {...both} label={label} />}
    </Loaded>
  );
}
