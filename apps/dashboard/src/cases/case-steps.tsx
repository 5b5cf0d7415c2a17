import { Alert, Anchor, Button, Grid, Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { appOf, type CaseDetail, describeValue, keptIn } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useAskNote } from '../kit/ask-text.tsx';
import { Facts } from '../kit/facts.tsx';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { Section } from '../kit/page.tsx';
import { defineWords } from '../kit/words.ts';
import { Tags } from './case-badges.tsx';
import { ScriptSteps } from './step-list.tsx';
import { useCaseWords } from './words.ts';

const useWords = defineWords({
  about: ['Details', '详情'],
  app: ['App', '应用'],
  priority: ['Priority', '优先级'],
  identity: ['File or id', '文件或 id'],
  setup: ['Set-up case', '前置用例'],
  device: ['Device', '设备'],
  variables: ['Variables', '变量'],
  data: ['Test data', '测试数据'],
  rows: [(n: number) => `Runs once for each of ${n} rows`, (n: number) => `共 ${n} 行，每行运行一次`],
  by: ['Last changed by', '最后修改人'],
  waiting: ['Kept steps wait for review', '有保留步骤等待审核'],
  waitingHint: [
    'A run passed, and the exact steps that it took are kept under the words below. They are replayed with no model. Approve them if they do what the words say.',
    '一次运行已通过，其具体步骤保留在下面的描述之下，之后无需模型即可回放。如果它们与描述一致，请批准。',
  ],
  approve: ['Approve', '批准'],
  approveTitle: [
    (n: number) => `Approve the kept steps of version ${n}?`,
    (n: number) => `批准版本 ${n} 的保留步骤？`,
  ],
  forgetAll: ['Forget all', '全部清除'],
  forget: ['Forget', '清除'],
  forgetTitle: ['Forget kept steps?', '清除保留的步骤？'],
  forgetOne: [
    (text: string) => `The model runs “${text}” afresh next time.`,
    (text: string) => `下次运行时，模型会重新执行“${text}”。`,
  ],
  forgetEvery: [
    'All kept steps of this case go, approved ones too. The model runs its words afresh next time.',
    '此用例保留的全部步骤（包括已批准的）都会清除，下次由模型重新执行。',
  ],
});

interface Props {
  detail: CaseDetail;
  branch: string;
  /** It is its line's head, and the visitor may change it. */
  open: boolean;
}

export function CaseSteps({ detail, branch, open }: Props): ReactNode {
  const [own, words, ask] = [useWords(), useCaseWords(), useAskNote()];
  const { id, case: source, version, folder } = detail;
  const askToApprove = (): void =>
    ask({ title: own.approveTitle(version.number), verb: own.approve }, (note) =>
      farm.approveKept(id, { version: version.number, branch, note }),
    );
  const askToForget = (text?: string): void =>
    ask(
      {
        title: own.forgetTitle,
        hint: text === undefined ? own.forgetEvery : own.forgetOne(text),
        verb: own.forget,
      },
      (note) => farm.forgetKept(id, { words: text, branch, note }),
    );
  const variables = Object.entries(source.variables ?? {}).map(([name, value]) => `${name} = ${value}`);
  return (
    <Stack>
      {open && keptIn(source).some(({ reviewed }) => !reviewed) && (
        <Alert variant="default" title={own.waiting} role="status">
          {own.waitingHint}
          <Group gap="xs" mt="xs">
            <Button size="xs" variant="default" onClick={askToApprove}>
              {own.approve}
            </Button>
            <Button size="xs" variant="default" onClick={() => askToForget()}>
              {own.forgetAll}
            </Button>
          </Group>
        </Alert>
      )}
      <Grid>
        <Grid.Col span={{ base: 12, md: 8 }}>
          <Section title={words.steps}>
            <ScriptSteps script={source} app={appOf(source)} onForget={open ? askToForget : undefined} />
          </Section>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 4 }}>
          <Section title={own.about}>
            <Facts
              stacked
              facts={[
                [own.app, appOf(source)],
                [
                  words.folder,
                  folder && (
                    <Anchor component={Link} href={links.cases({ folder })} inherit>
                      {folder}
                    </Anchor>
                  ),
                ],
                [
                  words.tags,
                  source.tags?.length && (
                    <Group gap={4}>
                      <Tags tags={source.tags} />
                    </Group>
                  ),
                ],
                [own.priority, source.priority],
                [
                  own.setup,
                  source.setup && (
                    <Anchor component={Link} href={links.case(source.setup)} inherit>
                      {source.setup}
                    </Anchor>
                  ),
                ],
                [own.device, source.device && describeValue(source.device)],
                [own.variables, variables.join('\n')],
                [own.data, source.data && own.rows(source.data.length)],
                ...Object.entries(source.fields ?? {}),
                [own.identity, detail.identity],
                [own.by, version.by],
              ]}
            />
          </Section>
        </Grid.Col>
      </Grid>
    </Stack>
  );
}
