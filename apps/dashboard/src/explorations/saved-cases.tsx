import { Anchor, Button, Group, Menu } from '@mantine/core';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { type ExplorationDetail, MAIN_LINE, type RerunRequest } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import { askText } from '../kit/ask-text.tsx';
import { BuildDialog } from '../kit/build-dialog.tsx';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { RowMenu } from '../kit/more-menu.tsx';
import { Section } from '../kit/page.tsx';
import { useRequestId } from '../kit/request-id.ts';
import { useAction } from '../kit/use-action.tsx';
import { defineWords, useCommonWords } from '../kit/words.ts';

const useWords = defineWords({
  title: ['Saved cases', '已保存的用例'],
  gather: ['Make a batch of them', '用它们新建批次'],
  draft: ['Make a draft', '创建草稿'],
  replay: ['Replay it as a task', '作为任务回放'],
  flash: ['Run its words afresh: Flash', '由模型重新执行：Flash'],
  pro: ['Run its words afresh: Pro', '由模型重新执行：Pro'],
  build: ['Replay it on a build', '在指定构建上回放'],
  last: ['Its last run', '最近一次运行'],
});

export function SavedCases({ exploration: { id, saved } }: { exploration: ExplorationDetail }): ReactNode {
  const [words, may, router, requestId] = [useWords(), useMay('tester'), useRouter(), useRequestId()];
  const common = useCommonWords();
  const [forBuild, setForBuild] = useState<string>();
  const rerun = useAction(
    (request: RerunRequest) => farm.explorations.rerun(id, { ...request, request_id: requestId(request) }),
    { onDone: (task) => router.push(links.task(task.id)) },
  );
  const gather = (): void =>
    askText({
      title: words.gather,
      label: common.name,
      optional: true,
      verb: words.draft,
      act: async (name) => {
        const batch = await farm.explorations.gather(id, {
          name: name || undefined,
          request_id: requestId([id, name]),
        });
        router.push(links.batch(batch.id));
      },
    });
  if (saved.length === 0) return null;
  const batchButton = (
    <Button size="xs" variant="default" onClick={gather}>
      {words.gather}
    </Button>
  );
  // A rerun takes a case as it was last saved.
  const cases = new Map(saved.map((each) => [each.case.id, each]));
  return (
    <Section title={words.title} actions={may && batchButton}>
      {[...cases.values()].map(({ case: made, reruns }) => (
        <Group key={made.id} gap="sm" wrap="nowrap" fz="sm">
          <Anchor
            component={Link}
            href={links.case(made.id, {
              version: made.version,
              branch: made.branch === MAIN_LINE ? undefined : made.branch,
            })}
            inherit
            flex={1}
            style={{ overflowWrap: 'anywhere' }}
          >
            {made.number} {made.name}
          </Anchor>
          {reruns.slice(-1).map((task) => (
            <Anchor key={task} component={Link} href={links.task(task)} inherit>
              {words.last}
            </Anchor>
          ))}
          {may && (
            <RowMenu name={made.number}>
              {(['replay', 'flash', 'pro'] as const).map((mode) => (
                <Menu.Item key={mode} onClick={() => rerun.mutate({ case: made.id, mode })}>
                  {words[mode]}
                </Menu.Item>
              ))}
              <Menu.Item onClick={() => setForBuild(made.id)}>{words.build}</Menu.Item>
            </RowMenu>
          )}
        </Group>
      ))}
      {forBuild && (
        <BuildDialog
          title={words.build}
          rerun={(request) => farm.explorations.rerun(id, { ...request, case: forBuild })}
          onClose={() => setForBuild(undefined)}
        />
      )}
    </Section>
  );
}
