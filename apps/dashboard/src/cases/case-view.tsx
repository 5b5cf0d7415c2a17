import { Alert, Anchor, Badge, Button, Select, Stack, Tabs } from '@mantine/core';
import { useQueryClient } from '@tanstack/react-query';
import { GitBranch, Play } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { parseAsInteger, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { type CaseDetail, MAIN_LINE, type Revision } from '#contracts';
import { useMay } from '../farm/me.ts';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { Page } from '../kit/page.tsx';
import { When } from '../kit/time.tsx';
import { defineWords, useCommonWords } from '../kit/words.ts';
import { PatchTable } from '../patches/patch-table.tsx';
import { CaseBadges } from './case-badges.tsx';
import { CaseMenu } from './case-menu.tsx';
import { CaseRuns } from './case-runs.tsx';
import { CaseSteps } from './case-steps.tsx';
import { EditCase } from './edit-case.tsx';
import { caseKey } from './queries.ts';
import { useDraft } from './use-draft.ts';
import { Versions } from './versions.tsx';
import { useCaseWords } from './words.ts';

const useWords = defineWords({
  versions: ['Versions', '版本'],
  runs: ['Runs', '运行记录'],
  patches: ['Patches', '补丁'],
  unsaved: ['unsaved', '未保存'],
  older: [
    (n: number) => `This is version ${n}, which is not the newest.`,
    (n: number) => `这是版本 ${n}，不是最新版本。`,
  ],
  newest: [(n: number) => `Open version ${n}`, (n: number) => `打开版本 ${n}`],
  quarantined: [(by: string) => `Quarantined by ${by}`, (by: string) => `由 ${by} 隔离`],
});
const TABS = ['steps', 'edit', 'versions', 'runs', 'patches'] as const;
const VIEW = {
  tab: parseAsStringLiteral(TABS).withDefault('steps'),
  version: parseAsInteger,
  to: parseAsInteger,
  from: parseAsInteger,
};

interface Props {
  /** The version that was asked for. */
  shown: CaseDetail;
  head: CaseDetail;
  branch: string;
}

export function CaseView({ shown, head, branch }: Props): ReactNode {
  const [own, words, common, router, queries] = [
    useWords(),
    useCaseWords(),
    useCommonWords(),
    useRouter(),
    useQueryClient(),
  ];
  const [view, setView] = useQueryStates(VIEW, { history: 'push' });
  const { id, quarantine } = head;
  const drafting = useDraft(`${id}/${branch}`);
  const open = useMay('tester') && !head.archived;
  const tab = view.tab === 'edit' && !open ? 'steps' : view.tab;
  const older = shown.version.number !== head.version.number;
  const branches = [...new Set([...head.lines.map((line) => line.branch), branch])];
  const showSaved = (revision: Revision): void => {
    queries.setQueryData(caseKey(id, { branch }), revision);
    void setView({ tab: 'versions', version: null, to: null, from: null });
  };
  return (
    <Page
      title={shown.case.name}
      back={{ href: links.cases(), label: words.cases }}
      badges={<CaseBadges of={{ ...head, lines: head.lines.filter((line) => line.branch === branch) }} />}
      about={
        <>
          {head.number} · {words.version(shown.version.number)} · <When at={shown.version.created_at} />
        </>
      }
      actions={
        <>
          {(branches.length > 1 || branch !== MAIN_LINE) && (
            <Select
              aria-label={words.branch}
              w={190}
              leftSection={<GitBranch size={16} />}
              allowDeselect={false}
              data={branches}
              value={branch}
              onChange={(next) => router.push(links.case(id, { branch: next ?? undefined }))}
            />
          )}
          {open && (
            <Button
              component={Link}
              href={links.run({
                case: id,
                branch: branch === MAIN_LINE ? undefined : branch,
                version: older ? shown.version.number : undefined,
              })}
              variant={tab === 'edit' ? 'default' : 'filled'}
              leftSection={<Play size={16} />}
            >
              {drafting.draft ? words.runSaved : words.run}
            </Button>
          )}
          <CaseMenu detail={shown} branch={branch} />
        </>
      }
    >
      {quarantine && (
        <Alert
          color="gray"
          role="status"
          title={own.quarantined(quarantine.by)}
          style={{ overflowWrap: 'anywhere' }}
        >
          {quarantine.reason}
        </Alert>
      )}
      {older && tab === 'steps' && (
        <Alert color="gray" role="status">
          {own.older(shown.version.number)}{' '}
          <Anchor component={Link} href={links.case(id, { branch })} inherit underline="always">
            {own.newest(head.version.number)}
          </Anchor>
        </Alert>
      )}
      <Tabs
        value={tab}
        onChange={(next) => void setView({ tab: TABS.find((each) => each === next), to: null, from: null })}
        keepMounted={false}
      >
        <Tabs.List mb="md" style={{ flexWrap: 'nowrap', overflowX: 'auto' }}>
          <Tabs.Tab value="steps">{words.steps}</Tabs.Tab>
          {open && (
            <Tabs.Tab
              value="edit"
              rightSection={
                drafting.draft && (
                  <Badge size="sm" color="gray">
                    {own.unsaved}
                  </Badge>
                )
              }
            >
              {common.edit}
            </Tabs.Tab>
          )}
          {(['versions', 'runs', 'patches'] as const).map((name) => (
            <Tabs.Tab key={name} value={name}>
              {own[name]}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value="steps">
          <CaseSteps detail={shown} branch={branch} open={open && !older} />
        </Tabs.Panel>
        <Tabs.Panel value="edit">
          <EditCase head={head} branch={branch} drafting={drafting} onSaved={showSaved} />
        </Tabs.Panel>
        <Tabs.Panel value="versions">
          <Versions head={head} branch={branch} mayRestore={open} />
        </Tabs.Panel>
        <Tabs.Panel value="runs">
          <Stack>
            <CaseRuns id={id} branch={branch} />
          </Stack>
        </Tabs.Panel>
        <Tabs.Panel value="patches">
          <PatchTable filter={{ case: id, branch }} />
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}
