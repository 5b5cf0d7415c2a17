'use client';

import {
  Box,
  Button,
  Checkbox,
  SegmentedControl,
  SimpleGrid,
  Stack,
  Textarea,
  TextInput,
} from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { Lock, Play } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { parseAsInteger, parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import { type ReactNode, useState } from 'react';
import {
  DEFAULT_POOL,
  MAIN_LINE,
  needsModel,
  overrideSelector,
  type RunSettings,
  type TaskFiles,
  type TaskRequest,
  withSettings,
} from '#contracts';
import { CaseFiles, filesAfter } from '../cases/case-files.tsx';
import { useCase } from '../cases/queries.ts';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import { useDefaults, useEnrolled } from '../farm/queries.ts';
import { BuildPicker } from '../kit/build-picker.tsx';
import { CaseEditor, requireCase, useCaseText } from '../kit/case-editor.tsx';
import { DevicePicker } from '../kit/device-picker.tsx';
import { links } from '../kit/links.ts';
import { Empty, Trouble } from '../kit/loaded.tsx';
import { Page, Section } from '../kit/page.tsx';
import { PriorityField } from '../kit/priority-field.tsx';
import { useRequestId } from '../kit/request-id.ts';
import { RunSettingsFields } from '../kit/run-settings.tsx';
import { TargetSwitch } from '../kit/target-switch.tsx';
import { useAction } from '../kit/use-action.tsx';
import { defineWords } from '../kit/words.ts';
import { CaseChoiceFields } from './case-choice.tsx';
import { fitting, NoComputer, NoDevice, NoModel, withOnlyPool } from './obstacles.tsx';

const useWords = defineWords({
  title: ['New task', '新建任务'],
  tasks: ['Tasks', '任务'],
  viewer: ['A viewer cannot start tasks', '查看者不能创建任务'],
  viewerHint: ["Ask the project's admin for the role of tester.", '请向项目管理员申请测试员角色。'],
  what: ['What to run', '运行内容'],
  how: ['Where and how', '运行位置与方式'],
  fromGoal: ['A goal in words', '文字目标'],
  fromCase: ['A saved case', '已保存的用例'],
  fromSteps: ['Steps', '编写步骤'],
  case: ['Case', '用例'],
  example: ['name: Go home\nsteps:\n  - key: home\n', 'name: 回到桌面\nsteps:\n  - key: home\n'],
  rare: ['Queue and recording', '排队与录制'],
  tape: ['Keep the exact steps that it runs', '保留实际执行的精确步骤'],
  tapeAbout: ['They can then be saved as a case', '之后可保存为用例'],
  goal: ['Goal', '目标'],
  goalAbout: ['Say what to do, and what should then be so.', '描述要做什么，以及预期结果。'],
  onPhone: ['Open Settings and check that dark mode can be turned on', '打开设置，确认可以开启深色模式'],
  onComputer: [
    'Open https://admin.shop.test/orders and check that the last order is paid',
    '打开 https://admin.shop.test/orders，确认最新订单已支付',
  ],
  app: ['App to restart first', '先重启的应用'],
  noApp: ['None: start from what the phone shows', '不指定：从手机当前画面开始'],
  start: ['Start', '开始运行'],
});

const START = {
  from: parseAsStringLiteral(['goal', 'case', 'steps']),
  case: parseAsString,
  branch: parseAsString,
  version: parseAsInteger,
  row: parseAsInteger,
  device: parseAsString,
  goal: parseAsString,
  build: parseAsString,
};

export function RunPage(): ReactNode {
  const words = useWords();
  return (
    <Box maw={860}>
      <Page title={words.title} back={{ href: links.tasks(), label: words.tasks }}>
        {useMay('tester') ? <RunForm /> : <Empty icon={Lock} title={words.viewer} hint={words.viewerHint} />}
      </Page>
    </Box>
  );
}

function RunForm(): ReactNode {
  const [words, router, requestId] = [useWords(), useRouter(), useRequestId()];
  const [start, setStart] = useQueryStates(START);
  const [goal, setGoal] = useInputState(start.goal ?? '');
  const [app, setApp] = useInputState('');
  const [text, setText] = useState(words.example);
  const [files, setFiles] = useState<TaskFiles>();
  const [rare, setRare] = useState<Pick<TaskRequest, 'priority' | 'tape'>>({});
  const [build, setBuild] = useState(start.build ?? undefined);
  // The address gives a build's branch only until a case is chosen.
  const [buildBranch] = useState((start.build && start.branch) ?? undefined);
  const usualBranch = build === start.build ? buildBranch : undefined;
  const [asked, setAsked] = useState<RunSettings>(start.device ? { device: { id: start.device } } : {});
  const from = start.from ?? (start.case === null ? 'goal' : 'case');
  const [branch, version] = [start.branch ?? undefined, start.version ?? undefined];

  const detail = useCase(start.case ?? '', { branch, version }, start.case !== null);
  const model = useQuery({ queryKey: ['model'], queryFn: () => farm.model.get() }).data;
  const defaults = useDefaults().data?.effective;
  const enrolled = useEnrolled();

  const saved = from === 'case' ? detail.data : undefined;
  const written = useCaseText(from === 'steps' ? text : '').case;
  const content = saved?.case ?? written;
  const target = asked.execution_target ?? content?.execution_target ?? 'android';
  const own = overrideSelector(defaults?.device, content?.device);
  const unnamed =
    own.id === undefined && (own.pool ?? DEFAULT_POOL) === DEFAULT_POOL && !content?.device?.pool;
  const settings = unnamed ? { ...asked, device: withOnlyPool(asked.device, enrolled) } : asked;
  const selector = overrideSelector(own, settings.device);

  const lacksModel =
    model?.settings === null &&
    (from === 'goal' || (content !== undefined && needsModel(withSettings(content, settings))));
  const lacksDevice =
    target === 'android' && enrolled !== undefined && fitting(enrolled, selector).length === 0;
  const submit = useAction(
    () => {
      const onPhone = target === 'android';
      const source = saved
        ? { saved_case: saved.id, branch, version, row: saved.case.data && (start.row ?? 1) }
        : from === 'steps'
          ? { case: { ...requireCase(text), files }, branch: usualBranch }
          : { goal: goal.trim(), app: (onPhone && app.trim()) || undefined };
      const request: TaskRequest = {
        ...source,
        ...settings,
        ...rare,
        ...(onPhone ? { build_id: build } : { device: undefined }),
        interactive: true,
      };
      return farm.submit({ ...request, request_id: requestId(request) });
    },
    { inPlace: true, onDone: ({ id }) => router.push(links.task(id)) },
  );
  const ready = (from === 'goal' ? goal.trim() !== '' : content !== undefined) && !lacksModel && !lacksDevice;

  // No form element: Enter chooses an option or adds a tag here, and must not take a phone.
  return (
    <Stack gap="md">
      <Section
        title={words.what}
        actions={
          <SegmentedControl
            size="xs"
            aria-label={words.what}
            value={from}
            onChange={(next) => void setStart({ from: next })}
            data={[
              { value: 'goal', label: words.fromGoal },
              { value: 'case', label: words.fromCase },
              { value: 'steps', label: words.fromSteps },
            ]}
          />
        }
      >
        {from === 'goal' ? (
          <Textarea
            label={words.goal}
            description={words.goalAbout}
            placeholder={target === 'android' ? words.onPhone : words.onComputer}
            rows={3}
            resize="vertical"
            maxLength={10_000}
            value={goal}
            onChange={setGoal}
          />
        ) : from === 'steps' ? (
          <>
            <CaseEditor label={words.case} minRows={8} value={text} onChange={setText} />
            <CaseFiles
              of={written}
              files={files}
              onChange={(change) => setFiles(filesAfter(files, change))}
            />
          </>
        ) : (
          <>
            <CaseChoiceFields
              value={start}
              chosen={saved}
              usualBranch={usualBranch ?? MAIN_LINE}
              onChange={(next) => void setStart({ ...next, from: 'case' })}
            />
            <Trouble error={detail.error} />
          </>
        )}
        {lacksModel && (
          <NoModel onSaved={from === 'goal' ? (): void => void setStart({ from: 'case' }) : undefined} />
        )}
      </Section>
      <Section
        title={words.how}
        actions={
          <TargetSwitch
            size="xs"
            value={target}
            onChange={(next) => setAsked({ ...asked, execution_target: next })}
          />
        }
      >
        {target === 'android' ? (
          <>
            <DevicePicker value={settings.device} onChange={(device) => setAsked({ ...asked, device })} />
            {enrolled && (
              <NoDevice
                enrolled={enrolled}
                selector={selector}
                onPool={(pool) => setAsked({ ...asked, device: { ...asked.device, id: undefined, pool } })}
              />
            )}
            <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="sm">
              <BuildPicker value={build} onChange={setBuild} />
              {from === 'goal' && (
                <TextInput label={words.app} placeholder={words.noApp} value={app} onChange={setApp} />
              )}
            </SimpleGrid>
          </>
        ) : (
          <NoComputer />
        )}
        <RunSettingsFields
          value={asked}
          onChange={setAsked}
          without={['device', 'execution_target']}
          more={{
            title: words.rare,
            values: rare,
            fields: (
              <>
                <PriorityField
                  value={rare.priority}
                  onChange={(priority) => setRare({ ...rare, priority })}
                />
                {from !== 'goal' && (
                  <Checkbox
                    label={words.tape}
                    description={words.tapeAbout}
                    checked={rare.tape ?? false}
                    onChange={({ target: box }) => setRare({ ...rare, tape: box.checked || undefined })}
                  />
                )}
              </>
            ),
          }}
        />
      </Section>
      <Stack gap="xs" py="xs" pos="sticky" bottom={0} bg="var(--tapfarm-canvas)" style={{ zIndex: 2 }}>
        <Trouble error={submit.error} />
        <Button
          w="fit-content"
          onClick={() => submit.mutate()}
          leftSection={<Play size={16} />}
          disabled={!ready}
          loading={submit.isPending || submit.isSuccess}
        >
          {words.start}
        </Button>
      </Stack>
    </Stack>
  );
}
