'use client';

import { Alert, Anchor, Button, Grid, Group, SimpleGrid, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { ArrowRight } from 'lucide-react';
import { useQueryState } from 'nuqs';
import { type ReactNode, useState } from 'react';
import { type Case, type Change, type Decision, MAIN_LINE, type Patch, type Step } from '#contracts';
import { writeFlow } from '#importers/text';
import { useCaseWords } from '../cases/words.ts';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import { useInbox } from '../farm/queries.ts';
import { ShowMore } from '../kit/data-table.tsx';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { Loaded } from '../kit/loaded.tsx';
import { Page, Section } from '../kit/page.tsx';
import { TextDiff } from '../kit/text-diff.tsx';
import { When } from '../kit/time.tsx';
import { useAction } from '../kit/use-action.tsx';
import { defineWords } from '../kit/words.ts';
import { Decide } from './decide.tsx';
import { FileDialog } from './file-dialog.tsx';
import { CaseLink, ProofBadge, StateBadge } from './patch-parts.tsx';
import { PatchScreen } from './patch-screen.tsx';
import { usePatches } from './patch-table.tsx';
import { usePatchWords } from './words.ts';

const useWords = defineWords({
  onBranch: [
    (branch: string) =>
      `This patch is for ${branch} alone. The main line gets its own when the case heals there.`,
    (branch: string) => `此补丁只作用于 ${branch}。用例在主线上自愈时，主线会得到自己的补丁。`,
  ],
  screens: ['Screens', '屏幕'],
  scrolling: ['Healed by scrolling', '通过滚动自愈'],
  dismissal: ['Healed by closing a dialog', '通过关闭弹窗自愈'],
  relocation: ['Healed by finding the target again', '通过重新定位目标自愈'],
  autopilot: ['Healed by the model', '由模型自愈'],
  runs: [(n: number) => (n === 1 ? 'in 1 run' : `in ${n} runs`), (n: number) => `（共 ${n} 次运行）`],
  renewed: [
    'The step stays as written. Only what it remembers of its screen is renewed.',
    '步骤本身不变，只更新它记下的屏幕信息。',
  ],
  proofHint: [
    'The case is replayed from the start with the new steps, and with healing off.',
    '使用新步骤从头回放用例，且不允许自愈。',
  ],
  prove: ['Prove it again', '重新验证'],
  alike: ['The same change in other cases', '其他用例中的相同改动'],
  alikeHint: [
    'Accepting takes those that are open and proved. Rejecting takes all that are open.',
    '接受会作用于其中待处理且验证通过的；拒绝会作用于所有待处理的。',
  ],
  accepted: [(by: string) => `Accepted by ${by}`, (by: string) => `${by} 已接受`],
  rejected: [(by: string) => `Rejected by ${by}`, (by: string) => `${by} 已拒绝`],
  forced: ['It had no passed proof.', '接受时没有通过的验证。'],
  outdated: [
    'The old step is no longer in the case, so there is nothing to decide.',
    '用例中已没有原步骤，无需处理。',
  ],
  file: [
    "The step is in the case's file, which runs as it is written. Patch that file to make the change last.",
    '该步骤写在用例文件中，运行时以文件为准。要永久生效，请把补丁写入文件。',
  ],
  left: ['Not accepted in these cases', '以下用例未接受'],
  next: ['Next patch', '下一个补丁'],
});

export function PatchPage(): ReactNode {
  const words = usePatchWords();
  const [id] = useQueryState('id', { defaultValue: '0' });
  const patch = useQuery({ queryKey: ['inbox', 'patch', id], queryFn: () => farm.patches.get(id) });
  if (patch.data) return <PatchView key={id} patch={patch.data} />;
  return (
    <Page title={words.patches} back={{ href: '/inbox/', label: words.inbox }}>
      <Loaded query={patch}>{() => null}</Loaded>
    </Page>
  );
}

/** What a person would write of the steps, without what they remember. */
function textOf(steps: Step[], interruptions?: Change['interruptions']): string {
  const bare = (step: Step): Step => ({ ...step, seen: undefined, intent: undefined });
  return writeFlow({
    steps: steps.map(bare),
    interruptions: interruptions?.map((each) => ({ ...each, steps: each.steps.map(bare) })),
  } as Case);
}

function PatchView({ patch }: { patch: Patch }): ReactNode {
  const [own, words, shared, tester] = [useWords(), usePatchWords(), useCaseWords(), useMay('tester')];
  const { state, change, proof } = patch;
  const [left, setLeft] = useState<Decision['left']>([]);
  const [filing, setFiling] = useState(false);
  const prove = useAction(() => farm.patches.prove(patch.id));
  const inbox = useInbox().data;
  const next = inbox?.changes.find(
    (each) => each.patch.key !== patch.key || each.patch.branch !== patch.branch,
  )?.patch;
  const [before, after] = [textOf([change.old]), textOf(change.new, change.interruptions)];
  const provable = tester && state === 'open' && proof?.state !== 'waiting';
  return (
    <Page
      title={words.patch(patch.number)}
      back={{ href: '/inbox/', label: words.inbox }}
      badges={<StateBadge patch={patch} />}
      about={
        <span style={{ overflowWrap: 'anywhere' }}>
          <CaseLink of={patch.case} branch={patch.branch} />
        </span>
      }
      actions={
        <>
          {state !== 'rejected' && (
            <Button variant="default" onClick={() => setFiling(true)}>
              {words.toFile}
            </Button>
          )}
          {tester && <Decide patch={patch} onDone={(decision) => setLeft(decision.left)} />}
          {state !== 'open' && next && (
            <Button component={Link} href={links.patch(next.number)} rightSection={<ArrowRight size={16} />}>
              {own.next}
            </Button>
          )}
        </>
      }
    >
      {filing && <FileDialog patch={patch} onClose={() => setFiling(false)} />}
      <Standing patch={patch} />
      {patch.branch !== MAIN_LINE && <Alert color="gray">{own.onBranch(patch.branch)}</Alert>}
      {left.length > 0 && (
        <Alert color="yellow" title={own.left}>
          {left.map((each) => (
            <div key={each.patch.id}>
              {each.patch.case.number} {each.patch.case.name}: {each.why}
            </div>
          ))}
        </Alert>
      )}
      <Grid>
        <Grid.Col span={{ base: 12, md: 7 }}>
          <Section title={own.screens}>
            <SimpleGrid cols={2} spacing="sm">
              <PatchScreen patch={patch} side="old" />
              <PatchScreen patch={patch} side="new" />
            </SimpleGrid>
          </Section>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 5 }}>
          <Stack style={{ overflowWrap: 'anywhere' }}>
            <Section title={words.change} about={`${own[patch.by]} ${own.runs(patch.runs)}`}>
              <Text size="sm">{patch.reason}</Text>
              {before === after ? (
                <Text size="sm">{own.renewed}</Text>
              ) : (
                <TextDiff before={before} after={after} label={words.change} />
              )}
            </Section>
            <Section title={words.proof} about={own.proofHint}>
              <Group gap="xs">
                <ProofBadge patch={patch} />
                {proof && (
                  <Anchor component={Link} href={links.task(proof.task_id)} size="sm">
                    {shared.task(proof.task_number)}
                  </Anchor>
                )}
                {provable && (
                  <Button
                    size="xs"
                    variant="default"
                    ml="auto"
                    loading={prove.isPending}
                    onClick={() => prove.mutate()}
                  >
                    {own.prove}
                  </Button>
                )}
              </Group>
              {proof?.reason && <Text size="sm">{proof.reason}</Text>}
            </Section>
            <Alike patch={patch} />
          </Stack>
        </Grid.Col>
      </Grid>
    </Page>
  );
}

function Standing({ patch: { state, decision, ...patch } }: { patch: Patch }): ReactNode {
  const [words, shared] = [useWords(), useCaseWords()];
  if (state === 'outdated')
    return (
      <Alert color="gray" role="status">
        {words.outdated}
      </Alert>
    );
  if (state === 'open' || !decision) return null;
  return (
    <Alert
      color="gray"
      role="status"
      title={
        <span>
          {words[state](decision.by)}, <When at={decision.at} />
        </span>
      }
      style={{ overflowWrap: 'anywhere' }}
    >
      {decision.note && <div>{decision.note}</div>}
      {decision.forced && <div>{words.forced}</div>}
      {decision.version !== null && (
        <Anchor
          component={Link}
          href={links.case(patch.case.id, { branch: patch.branch, tab: 'versions', to: decision.version })}
          inherit
          underline="always"
        >
          {shared.version(decision.version)}
        </Anchor>
      )}
      {state === 'accepted' && patch.needs_file && <div>{words.file}</div>}
    </Alert>
  );
}

function Alike({ patch }: { patch: Patch }): ReactNode {
  const words = useWords();
  const { data, more } = usePatches({ key: patch.key, branch: patch.branch });
  const others = data?.filter(({ id }) => id !== patch.id) ?? [];
  if (others.length === 0) return null;
  return (
    <Section title={words.alike} about={words.alikeHint}>
      {others.map((other) => (
        <Group key={other.id} gap="xs" wrap="nowrap">
          <Anchor component={Link} href={links.patch(other.number)} size="sm" flex={1}>
            {other.case.number} {other.case.name}
          </Anchor>
          {other.state === 'open' ? <ProofBadge patch={other} /> : <StateBadge patch={other} />}
        </Group>
      ))}
      <ShowMore more={more} />
    </Section>
  );
}
